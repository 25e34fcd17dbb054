import type { Scope } from '../../core/scope.ts'
import { foldWidthAndCase } from '../../core/text.ts'
import { qqAccount } from '../../qq/account.ts'
import { type Command, chatParts } from '../../runtime/chat-parts.ts'
import { accountsOnDuty } from './accounts.ts'
import type { RuleRow } from './listing.ts'
import { rules } from './store.ts'
import { STATUS_LABELS } from './wording.ts'

function lineOf({ id, rule, status, remark, fired }: RuleRow): string {
  const state =
    status === 'active' ? fired > 0 && `命中 ${fired} 次` : [STATUS_LABELS[status], remark ?? []].flat().join('：')
  return `${id}. ${rule}${state ? `（${state}）` : ''}`
}

/** A manager sees several bots in the group, and cannot know which of them keeps a rule. */
function keptByOthers(account: Scope, groupId: number): string[] {
  return [...account.use(accountsOnDuty)].flatMap((other) => {
    const count =
      other === account
        ? 0
        : other
            .use(rules)
            .inGroup(groupId)
            .filter(({ status }) => status !== 'cancelled').length
    return count > 0 ? `本群有 ${count} 条规则由 ${other.use(qqAccount).knownSelfId} 执行，@ 它发 #规则 可以查看。` : []
  })
}

const command: Command = {
  name: '规则',
  usage: '[暂停|恢复|删除 <编号>]',
  summary: '看或改本群自动执行的规则，限群管理',
  groupOnly: true,
  async run({ scope, caller, call, rest }) {
    const [, verb, id] = /^(暂停|恢复|删除)\s*(\d{1,9})(?!\d)/.exec(foldWidthAndCase(rest)) ?? []
    if (verb) {
      const changing =
        verb === '删除' ? call('cancel_rule', { id }) : call('pause_rule', { id, paused: verb === '暂停' })
      const { note } = (await changing).value as { note?: string }
      return `已${verb}规则 ${id}。${note ?? ''}`
    }
    if (/[\p{L}\p{N}]/u.test(rest)) return '照这样写：#规则，或者 #规则 暂停 3、#规则 恢复 3、#规则 删除 3'
    const rows = (await call('list_rules', {})).value as RuleRow[]
    return (
      [...rows.map(lineOf), ...keptByOthers(scope, caller.chat.id)].join('\n') ||
      '本群还没有规则。想加一条，直接告诉我，比如“新人进群就欢迎一下”。'
    )
  },
}

export const joinChat = (account: Scope): void => account.use(chatParts).add({ commands: [command] })
