import { foldWidthAndCase } from '../../../core/text.ts'
import type { RuleRow } from '../../../features/rules/listing.ts'
import { STATUS_LABELS } from '../../../features/rules/wording.ts'
import { pipeline } from '../../../runtime/pipeline.ts'
import type { Command } from './command.ts'

function lineOf({ id, rule, status, remark, fired }: RuleRow): string {
  const state =
    status === 'active' ? fired > 0 && `命中 ${fired} 次` : [STATUS_LABELS[status], remark ?? []].flat().join('：')
  return `${id}. ${rule}${state ? `（${state}）` : ''}`
}

export const rulesCommand: Command = {
  name: '规则',
  usage: '[暂停|恢复|删除 <编号>]',
  summary: '看本群自动执行的规则',
  async run({ scope, room, caller, rest }) {
    const tools = scope.use(pipeline)
    const run = (name: string, args: object) => tools.run(name, args, caller, room.inFlight.signal)
    if (caller.chat.type !== 'group') return '规则是各个群的，请在群里发 #规则。'
    if (!tools.allows('list_rules', caller)) return '只有群管理员能查看和修改规则。'
    const [, verb, id] = /^(暂停|恢复|删除)\s*(\d+)/.exec(foldWidthAndCase(rest)) ?? []
    if (verb) {
      const changing = verb === '删除' ? run('cancel_rule', { id }) : run('pause_rule', { id, paused: verb === '暂停' })
      const { note } = (await changing) as { note?: string }
      return `已${verb}规则 ${id}。${note ?? ''}`
    }
    if (/[\p{L}\p{N}]/u.test(rest)) return '照这样写：#规则，或者 #规则 暂停 3、#规则 恢复 3、#规则 删除 3'
    const rows = (await run('list_rules', {})) as RuleRow[]
    return rows.map(lineOf).join('\n') || '本群还没有规则。想加一条，直接告诉我，比如“新人进群就欢迎一下”。'
  },
}
