import type { Creator } from '../../runtime/standing-rights.ts'
import type { Recurrence } from '../../time-phrases/recurrence.ts'

export const TRIGGERS = ['message', 'join', 'leave', 'join_request', 'poke', 'time'] as const
export type Trigger = (typeof TRIGGERS)[number]

/** The breaker: a rule that punishes so many people in so many minutes pauses itself. */
export const BREAKER = { people: 20, minutes: 10 }

export interface ToolCall {
  name: string
  arguments?: Record<string, unknown>
  /** What it does, in words that the rule's group may read. */
  label?: string
}

export interface Actions {
  say?: string
  recall?: boolean
  mute?: number
  kick?: boolean
  approve?: boolean
  reject?: string | boolean
  notify?: boolean
  run?: ToolCall
}

/** A rule as `set_rule` takes it. */
export interface Terms extends Actions {
  on: Trigger
  at?: string
  until?: string
  words?: string[]
  pattern?: string
  link?: boolean
  flood?: { count: number; seconds: number }
  judge?: string
  strikes?: number
  escalate?: { strikes: number; mute?: number; kick?: boolean }
  otherwise?: Pick<Actions, 'reject' | 'notify'>
  /** What `until` runs, worked out from `run`. It has `at` if `until` named a day, which counts from when that was said. */
  ending?: ToolCall & { at?: number }
}

export interface Rule {
  id: number
  groupId: number
  terms: Terms
  creator: Creator
  /** `lapsed`: its creator lost the right. `ended`: its only time has passed. */
  status: 'active' | 'paused' | 'lapsed' | 'ended' | 'cancelled'
  /** Why it is not active. */
  remark?: string
  /** When it was created or last resumed. */
  activeSince: number
  repeat?: Recurrence
  dueAt?: number
  /** When its `ending` is owed. That holds whatever becomes of the rule, so that no group is left muted. */
  endsAt?: number
}

const PUNISHING_TOOLS = ['mute_member', 'kick_member']

export const punishes = ({ recall, mute, kick, escalate, run }: Actions & Pick<Terms, 'escalate'>): boolean =>
  Boolean(recall || mute || kick || escalate || PUNISHING_TOOLS.includes(run?.name ?? ''))

/** Such a rule leaves managers, owners and its creator alone altogether. Any other may still answer them. */
export const polices = (terms: Terms): boolean => punishes(terms) || Boolean(terms.flood || terms.reject)

export const testsText = ({ words, pattern, link }: Terms): boolean => Boolean(words || pattern || link)

/** The tools that a rule acts through, each with the field that asks for it. */
export function toolsOf({ say, recall, mute, kick, approve, reject, escalate, otherwise, run }: Terms) {
  const uses: [isUsed: unknown, field: string, tool: string][] = [
    [say, 'say', 'send_raw_message'],
    [recall, 'recall', 'recall_message'],
    [mute || escalate?.mute, 'mute', 'mute_member'],
    [kick || escalate?.kick, 'kick', 'kick_member'],
    [approve || reject || otherwise?.reject, approve ? 'approve' : 'reject', 'set_group_add_request'],
    [run, 'run', run?.name ?? ''],
  ]
  return uses.flatMap(([isUsed, field, tool]) => (isUsed ? { field, tool } : []))
}

/** A call's arguments with the person's number for `{user}`. Nothing that a person can write is ever put in. */
export function argumentsFor({ arguments: given = {} }: ToolCall, userId: number | undefined): unknown {
  return userId === undefined ? given : JSON.parse(JSON.stringify(given).replaceAll('{user}', String(userId)))
}
