import { configuration } from '../../core/config.ts'
import { Failure } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import { coreSettings } from '../../core/settings.ts'
import { MINUTE } from '../../core/time.ts'
import { modelSettings } from '../../llm/settings.ts'
import { groupChat } from '../../qq/chat.ts'
import type { Member } from '../../qq/roster.ts'
import { isServed } from '../../runtime/admission.ts'
import { phraseOf } from '../../runtime/asking/question.ts'
import type { Caller } from '../../runtime/caller.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { deployment } from '../../runtime/policy.ts'
import { isBeyondRules } from '../../runtime/ranks.ts'
import { isAtLeast } from '../../runtime/roles.ts'
import { approveInAdvance } from '../../runtime/standing-rights.ts'
import { parseWhen } from '../../time-phrases/parse.ts'
import { calendarCaveat, nextOccurrence, shortestGap } from '../../time-phrases/recurrence.ts'
import { spellTime } from '../../time-phrases/wall-clock.ts'
import { Matcher } from './matcher.ts'
import { argumentsFor, type Terms, type ToolCall, toolsOf } from './rule.ts'
import { rules } from './store.ts'
import { countsFromToday, endAfter } from './until.ts'

const MOST_RULES = 200
/** Stands for `{user}` while a call is checked, in a group with no plain member to do that. */
const SOMEONE = 10_000

/** Refuses a rule that could not be carried out, before anyone is asked to confirm it. It completes `terms.run`. */
export async function vetRule(groupId: number, terms: Terms, plan: CallPlan): Promise<void> {
  const { scope, caller } = plan
  const config = scope.use(configuration)
  if (caller.firing) throw new Failure('denied', '规则不能再设规则')
  if (caller.chat && caller.userId === undefined) throw new Failure('denied', '这一轮没有人提出请求，不能设规则')
  if (!isServed(scope, groupChat(groupId)))
    throw new Failure('config', `群 ${groupId} 没有启用，规则不会生效`, { hint: '先把它写进配置的 groups' })
  if (scope.use(rules).inGroup(groupId).length >= MOST_RULES)
    throw new Failure('limit', `一个群最多 ${MOST_RULES} 条规则`, { hint: '先用 cancel_rule 删掉一些' })
  if (terms.judge && config.read(modelSettings).models.chat.length === 0)
    throw new Failure('config', 'judge 要用模型，而 models.chat 还没有配置')
  const notifies = terms.notify || terms.otherwise?.notify
  if (notifies && caller.userId === undefined && config.read(coreSettings).owners.length === 0)
    throw new Failure('config', 'notify 会私聊第一位主人，而 owners 还没有配置')
  await Matcher.of([terms])
  timesOf(scope, terms)

  const implementation = await plan.qq.implementation()
  if (terms.on === 'poke' && !implementation.has('poke notices'))
    throw new Failure('unsupported', `poke 做不到：${implementation.label}收不到戳一戳`)
  const { registry, policy } = scope.use(pipeline)
  const actor: Caller = { ...caller, chat: groupChat(groupId), consent: undefined, firing: { ruleId: 0 } }
  for (const { field, tool: name } of toolsOf(terms)) {
    const tool = registry.find(name)
    const obstacle = tool && policy.obstacle(tool, actor)
    if (obstacle) throw new Failure(obstacle.kind, `${field} 做不到：${obstacle.message}`, obstacle)
    if (field !== 'say' && field !== 'run') plan.botRole = 'admin'
  }
  const names = toolsOf(terms).map(({ tool }) => tool)
  approveInAdvance(plan, names, { isDescribed: true })
  plan.actsLater = true
  if (terms.run) terms.run = await vetCall(terms.run, terms, plan, actor)
  if (terms.run && terms.until) terms.ending = await vetCall(reverseOf(terms.run, scope), terms, plan, actor)
}

/** Puts a call through the pipeline's checks without making it, and gives it its tool's own name and its words. */
async function vetCall(call: ToolCall, { on }: Terms, plan: CallPlan, actor: Caller): Promise<ToolCall> {
  const tools = plan.scope.use(pipeline)
  const tool = tools.registry.find(call.name)
  if (!tool) throw new Failure('param', `run：没有叫 ${call.name} 的工具`)
  const isPersonal = JSON.stringify(call.arguments ?? {}).includes('{user}')
  if (isPersonal && on === 'time') throw new Failure('param', 'run：定时的规则不针对某个人，不能用 {user}')
  const plain = `使用“${tool.form.description.split(/[，。；：\n]/)[0]}”这项功能`
  const someone = isPersonal ? await standInFor(plan) : SOMEONE
  const preview = await tools.preview(tool, argumentsFor(call, someone), actor).catch((error: unknown) => {
    if (!(error instanceof Failure)) throw error
    if (isPersonal && error.kind === 'onebot') return undefined
    throw new Failure(error.kind, `run 做不到：${error.message}`, error)
  })
  const proposal = preview?.describe()
  const people = proposal?.people.map((person) => (isPersonal && person.includes(`${someone}`) ? '对方' : person)) ?? []
  const phrase = proposal && phraseOf({ ...proposal, people })
  const whole = isPersonal ? phrase?.replaceAll(`${someone}`, '对方') : phrase
  // Any manager can list the rule, so its words hold no more than a manager could have asked for.
  const isOpen = whole && tool.entry.source === 'builtin' && !isAtLeast(preview?.role ?? 'owner', 'admin')
  if (!isOpen && Object.keys(call.arguments ?? {}).length > 0) {
    const values = Object.entries(call.arguments ?? {}).map(([key, value]) => `${key} 为 ${JSON.stringify(value)}`)
    plan.details.push(`具体是：${whole ?? values.join('，').replaceAll('{user}', '对方')}`)
  }
  return { ...call, label: isOpen ? whole.replace(/^在本群/, '') : plain }
}

async function standInFor({ scope, qq, groupId, caller }: CallPlan): Promise<number> {
  const [members, selfId] = await Promise.all([qq.api.listMembers(groupId), qq.selfId()])
  const isPlain = (member: Member) => !isBeyondRules(scope, member) && ![selfId, caller.userId].includes(member.userId)
  return members.find(isPlain)?.userId ?? SOMEONE
}

function reverseOf({ name, arguments: given = {} }: ToolCall, scope: Scope): ToolCall {
  const enable = scope.use(pipeline).registry.find(name)?.form.schema.properties?.enable
  if (!enable) throw new Failure('param', `until 只能解除带 enable 开关的工具，${name} 不是`, { hint: '分成两条规则' })
  return { name, arguments: { ...given, enable: /^(false|0)$/.test(String(given.enable ?? enable.default)) } }
}

/** When a rule with `at` first acts, and in words, so that whoever set it can see a misreading at once. */
export function timesOf(scope: Scope, { at, until }: Terms) {
  if (!at) return undefined
  const { timezone } = scope.use(configuration).read(coreSettings)
  const { dueAt, repeat } = parseWhen(at, Date.now(), timezone)
  if (repeat && shortestGap(repeat, dueAt) < MINUTE) throw new Failure('param', 'at：两次之间至少要隔 1 分钟')
  const fixedEnd = until && !repeat && countsFromToday(until) ? parseWhen(until, Date.now(), timezone).dueAt : undefined
  const end = fixedEnd ?? (until ? endAfter(dueAt, until, timezone) : undefined)
  if (end !== undefined && end <= dueAt) throw new Failure('param', 'until 要晚于 at')
  const next = repeat && nextOccurrence(repeat, dueAt, timezone)
  if (until && end !== undefined && next !== undefined) {
    if (end >= next)
      throw new Failure('param', 'until 不早于下一次 at，这样永远不会解除', { hint: '只写钟点，如 早上6点' })
    // A date is past by the second time.
    endAfter(next, until, timezone)
  }
  const ending = end === undefined ? '' : `，到 ${spellTime(end, timezone)}`
  const text = `${repeat ? '第一次' : '时间'}是 ${spellTime(dueAt, timezone)}${ending}。`
  return { dueAt, repeat, fixedEnd, text, caveat: calendarCaveat(repeat, dueAt, timezone) }
}

/** What its creator should know about a rule that will work only in part, or not yet. */
export async function caveatsOf({ scope, qq }: Pick<CallPlan, 'scope' | 'qq'>, terms: Terms): Promise<string[]> {
  const isLimited = !(await qq.has('unprompted messages'))
  const speaksFirst = terms.notify || terms.otherwise?.notify || (terms.say && terms.on !== 'message')
  return [
    timesOf(scope, terms)?.caveat,
    isLimited && terms.on === 'message' && '需要群主允许我接收全部消息，否则规则只看得到 @ 我的。',
    isLimited && speaksFirst && '需要在 QQ 里允许我主动发消息，否则这些话发不出去。',
    !scope.use(deployment).host && '现在 baibao start 没有运行，启动后才会生效。',
  ].filter((caveat) => typeof caveat === 'string')
}
