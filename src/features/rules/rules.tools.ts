import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { accountStore } from '../../qq/account-id.ts'
import { groupChat } from '../../qq/chat.ts'
import type { OwnWords } from '../../runtime/asking/own-words.ts'
import { groupId } from '../../runtime/fields/chats.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { Reference } from '../../runtime/reference.ts'
import { creatorOf } from '../../runtime/standing-rights.ts'
import { defineTool } from '../../runtime/tool.ts'
import { spellTime } from '../../time-phrases/wall-clock.ts'
import { ruleInput } from './fields.ts'
import { rowOf } from './listing.ts'
import { polices, type Rule } from './rule.ts'
import { rules } from './store.ts'
import { describeRule } from './wording.ts'

const vetting = () => import('./vetting.ts')
const trial = () => import('./trial.ts')

export const setRule = defineTool({
  name: 'set_rule',
  category: 'admin',
  description:
    '设一条长期自动执行的群规则：有人发言、进群、退群、申请入群、戳机器人或到点时，条件都满足就处理。“发某某的撤了”这类话，眼前没有所指的消息时，就是要设规则',
  effect: 'write',
  role: 'manager',
  traits: ['confirm', 'adds'],
  needs: { host: 'eventually' },
  input: ruleInput,
  async prepare({ group_id, terms }, plan) {
    const { scope, caller } = plan
    const { vetRule, timesOf } = await vetting()
    await accountStore(scope, rules)
    await vetRule(group_id, terms, plan)
    if (!caller.turn) return
    const preview = timesOf(scope, terms) ?? (await (await trial()).tryRule(scope, group_id, terms, caller.message?.id))
    if (preview) plan.note(preview.text)
  },
  summary({ terms }) {
    const sparesManagers = polices(terms) && terms.on !== 'join_request' && terms.on !== 'time'
    return `定条规则：${describeRule(terms, '你')}${sparesManagers ? '，管理员除外' : ''}，可以`
  },
  async run({ group_id, terms }, context) {
    const { scope, caller } = context
    const { timesOf, caveatsOf } = await vetting()
    const { dueAt, repeat, text, fixedEnd } = timesOf(scope, terms) ?? {}
    if (terms.ending) terms.ending.at = fixedEnd
    const note = (await caveatsOf(context, terms)).join('\n') || undefined
    const tried = caller.turn ? undefined : await (await trial()).tryRule(scope, group_id, terms)
    const { id } = scope.use(rules).add({ groupId: group_id, terms, creator: creatorOf(caller), dueAt, repeat })
    return { id, rule: describeRule(terms), when: text, trial: tried?.text, note }
  },
  afterword: ({ when, note }) => [when, note].filter(Boolean).join('\n'),
})

export const listRules = defineTool({
  name: 'list_rules',
  category: 'admin',
  description: '列出群里自动执行的规则，以及各自的状态和命中次数',
  effect: 'read',
  role: 'manager',
  needs: { host: 'eventually' },
  input: z.object({ group_id: groupId }),
  async run({ group_id }, { scope }) {
    const inGroup = (await accountStore(scope, rules)).inGroup(group_id)
    return inGroup.filter(({ status }) => status !== 'cancelled').map((rule) => rowOf(scope, rule))
  },
})

async function findRule(id: number, plan: CallPlan): Promise<Rule> {
  const rule = (await accountStore(plan.scope, rules)).find(id)
  if (!rule) throw new Failure('param', `没有规则 ${id}`, { hint: '用 list_rules 查看' })
  plan.touch(groupChat(rule.groupId))
  return rule
}

const ruleId = z.int().transform((id) => new Reference('chat', (plan) => findRule(id, plan)))

const stillOwed = ({ endsAt, terms }: Rule, zone: string) =>
  endsAt === undefined ? undefined : `到 ${spellTime(endsAt, zone)} 还是会${terms.ending?.label}。`

const namesRule = (words: OwnWords, { id }: Rule) =>
  words.has(new RegExp(`规则\\D{0,2}${id}(?!\\d)|(?<!\\d)${id} ?[号条]规则`))

export const cancelRule = defineTool({
  name: 'cancel_rule',
  category: 'admin',
  description: '删除一条群规则',
  effect: 'write',
  role: 'manager',
  needs: { host: 'eventually' },
  input: z.object({ id: ruleId }),
  summary: ({ id: rule }) => `删除规则 ${rule.id}（${describeRule(rule.terms)}）`,
  isRequested: ({ id: rule }, words) =>
    words.orders({ says: /(?:删[除掉]?|取消|去掉)(?:规则)?/ }).length > 0 && namesRule(words, rule),
  run({ id: rule }, { use, timezone }) {
    use(rules).update(rule, { status: 'cancelled' })
    return { cancelled: rule.id, note: stillOwed(rule, timezone) }
  },
})

export const pauseRule = defineTool({
  name: 'pause_rule',
  category: 'admin',
  description: '暂停或恢复一条群规则',
  effect: 'write',
  role: 'manager',
  needs: { host: 'eventually' },
  input: z.object({ id: ruleId, paused: z.boolean().default(true).describe('false 为恢复') }),
  async prepare({ id: rule, paused }, { scope, caller }) {
    if (rule.status === 'ended') throw new Failure('param', `规则 ${rule.id} 已经执行过了`)
    if (paused) return
    if (caller.firing) throw new Failure('denied', '规则不能恢复规则')
    const { lapse } = await (await import('./rights.ts')).standingOfRule(scope, rule)
    if (lapse) throw new Failure('denied', `规则 ${rule.id} 不能恢复：${lapse}`, { hint: '重新设一条' })
  },
  summary: ({ id: rule, paused }) => `${paused ? '暂停' : '恢复'}规则 ${rule.id}（${describeRule(rule.terms)}）`,
  isRequested: ({ id: rule, paused }, words) =>
    words.isPlain && words.has(paused ? /暂停(?![了过的])/ : /恢复(?![了过的])/) && namesRule(words, rule),
  run({ id: rule, paused }, { use, timezone }) {
    if (paused) use(rules).update(rule, { status: 'paused', remark: undefined })
    else use(rules).update(rule, { status: 'active', remark: undefined, activeSince: Date.now() })
    return { id: rule.id, status: rule.status, note: stillOwed(rule, timezone) }
  },
})
