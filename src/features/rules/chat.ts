import type { Scope } from '../../core/scope.ts'
import { foldWidthAndCase } from '../../core/text.ts'
import { type Command, chatParts } from '../../runtime/chat-parts.ts'
import type { RuleRow } from './listing.ts'
import { STATUS_LABELS } from './wording.ts'

function lineOf({ id, rule, status, remark, fired }: RuleRow): string {
  const state =
    status === 'active' ? fired > 0 && `命中 ${fired} 次` : [STATUS_LABELS[status], remark ?? []].flat().join('：')
  return `${id}. ${rule}${state ? `（${state}）` : ''}`
}

const command: Command = {
  name: '规则',
  usage: '[暂停|恢复|删除 <编号>]',
  summary: '看本群自动执行的规则',
  groupOnly: true,
  async run({ call, rest }) {
    const [, verb, id] = /^(暂停|恢复|删除)\s*(\d{1,9})(?!\d)/.exec(foldWidthAndCase(rest)) ?? []
    if (verb) {
      const changing =
        verb === '删除' ? call('cancel_rule', { id }) : call('pause_rule', { id, paused: verb === '暂停' })
      const { note } = (await changing).value as { note?: string }
      return `已${verb}规则 ${id}。${note ?? ''}`
    }
    if (/[\p{L}\p{N}]/u.test(rest)) return '照这样写：#规则，或者 #规则 暂停 3、#规则 恢复 3、#规则 删除 3'
    const rows = (await call('list_rules', {})).value as RuleRow[]
    return rows.map(lineOf).join('\n') || '本群还没有规则。想加一条，直接告诉我，比如“新人进群就欢迎一下”。'
  },
}

export const joinChat = (account: Scope): void => account.use(chatParts).add({ commands: [command] })
