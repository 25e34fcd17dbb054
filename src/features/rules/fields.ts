import * as z from 'zod'
import { groupId } from '../../runtime/fields/chats.ts'
import { muteSeconds, THIRTY_DAYS } from '../moderation/targets.ts'
import { type Terms, TRIGGERS, type Trigger } from './rule.ts'

const flag = z.boolean().optional()
const text = (longest: number) => z.string().trim().min(1).max(longest)
const mute = muteSeconds.min(1).max(THIRTY_DAYS).optional()
const reject = z.union([z.string().trim().max(200), z.boolean()]).optional()

export const termFields = {
  on: z.enum(TRIGGERS),
  words: z.array(text(100)).min(1).max(5000).optional().describe('含任一个'),
  pattern: text(500).optional().describe('正则'),
  link: flag,
  flood: z.object({ count: z.int().min(2).max(100), seconds: z.int().min(1).max(3600) }).optional(),
  judge: text(300).optional().describe('问模型，如 这是广告吗'),
  strikes: z.int().min(1).optional().describe('一天内第几次起才处理'),
  say: text(2000).optional().describe('{user} 是 @他，{name} 是名字'),
  recall: flag,
  mute: mute.describe('秒'),
  kick: flag,
  escalate: z
    .object({ strikes: z.int().min(2), mute, kick: flag })
    .optional()
    .describe('每次都处理，第几次起再加罚'),
  approve: flag,
  reject: reject.describe('理由'),
  notify: flag.describe('私聊告诉我'),
  otherwise: z.object({ reject, notify: flag }).optional().describe('其余的申请'),
  at: text(100).optional().describe('如 每天0点'),
  run: z
    .object({ name: text(100), arguments: z.record(z.string(), z.unknown()).optional() })
    .optional()
    .describe('调用工具，如全员禁言 set_group_whole_ban'),
  until: text(100).optional().describe('到这时解除 run，如 早上6点'),
}

const WITH_TEXT: Trigger[] = ['message', 'join_request']
const WITH_MEMBER: Trigger[] = ['message', 'join', 'poke']

/** The fields that only some events have a use for. */
const ONLY_ON: { [Field in keyof Terms]?: Trigger[] } = {
  words: WITH_TEXT,
  pattern: WITH_TEXT,
  link: WITH_TEXT,
  judge: WITH_TEXT,
  flood: ['message', 'poke'],
  strikes: [...WITH_MEMBER, 'leave', 'join_request'],
  recall: ['message'],
  mute: WITH_MEMBER,
  kick: WITH_MEMBER,
  escalate: WITH_MEMBER,
  approve: ['join_request'],
  reject: ['join_request'],
  otherwise: ['join_request'],
  at: ['time'],
  until: ['time'],
}

export const fieldsFor = (trigger: Trigger): string[] =>
  Object.keys(termFields).filter((field) => ONLY_ON[field as keyof Terms]?.includes(trigger) ?? true)

const ACTIONS = ['say', 'recall', 'mute', 'kick', 'approve', 'reject', 'notify', 'run'] as const

function problemsWith(terms: Terms): string[] {
  const { on, at, until, run, say, approve, reject, escalate, otherwise, strikes = 1 } = terms
  const misplaced = Object.entries(ONLY_ON).filter(([field, triggers]) => field in terms && !triggers.includes(on))
  const acts = escalate || otherwise || ACTIONS.some((field) => terms[field])
  const hasCondition = terms.words || terms.pattern || terms.link || terms.judge
  return [
    ...misplaced.map(([field, triggers]) => `${field} 只能用于 on 为 ${triggers.join('、')} 的规则`),
    !acts && `没有说要做什么：${ACTIONS.join('、')} 至少要填一个`,
    on === 'time' && !at && 'on 为 time 时要填 at',
    on === 'time' && /\{(user|name)\}/.test(say ?? '') && '定时的规则不针对某个人，say 里不能有 {user} 或 {name}',
    until && !run && 'until 解除的是 run 打开的开关，要和 run 一起填',
    approve && reject && 'approve 和 reject 只能填一个；要拒绝其余的申请，用 otherwise',
    otherwise && !hasCondition && 'otherwise 是不符合条件时的做法，要先有 words、pattern、link 或 judge',
    escalate && !escalate.mute && !escalate.kick && 'escalate 里要有 mute 或 kick',
    escalate && escalate.strikes <= strikes && 'escalate.strikes 要大于 strikes',
  ].filter((problem) => typeof problem === 'string' && problem !== '') as string[]
}

/** `false` and "" mean the same as leaving a field out. */
function withoutUnset(given: Terms): Terms {
  const otherwise = given.otherwise?.reject || given.otherwise?.notify ? given.otherwise : undefined
  return Object.fromEntries(Object.entries({ ...given, otherwise }).filter(([, value]) => value)) as unknown as Terms
}

export const ruleInput = z.object({ group_id: groupId, ...termFields }).transform(({ group_id, ...given }, context) => {
  const terms = withoutUnset(given)
  for (const message of problemsWith(terms)) context.addIssue({ code: 'custom', message })
  return { group_id, terms }
})
