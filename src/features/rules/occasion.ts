import { SECOND } from '../../core/time.ts'
import type { MessageEvent, QQEvent } from '../../qq/events.ts'
import { displayName, type Roster } from '../../qq/roster.ts'
import { answerIn, type Content, contentOf, textContent } from './content.ts'
import type { Trigger } from './rule.ts'

/** QQ gives times in whole seconds. */
const PROMPT = 2 * SECOND

/** An event as rules see it. */
export interface Occasion {
  on: Trigger
  /** The same for every report of one event. */
  key: string
  groupId: number
  time: number
  /** By QQ's clock, and so the same for every account that hears of it. */
  second?: number
  userId?: number
  name: string
  content: Content
  message?: MessageEvent
  /** Answers a join request. */
  flag?: string
  /** What rules have done about it, so that none does it again. */
  dealt: Set<string>
}

export const timedOccasion = (groupId: number, time: number): Occasion => ({
  ...{ on: 'time', key: `time ${time}`, groupId, time },
  ...{ name: '', content: textContent(''), dealt: new Set() },
})

/** Undefined for an event that no rule can be about. */
export function occasionOf(
  groupId: number,
  event: QQEvent,
  roster: Roster,
): (Occasion & { userId: number }) | undefined {
  const now = Date.now()
  const reported = Number(event.time) || now
  // A backlog arrives all at once, and must not look like a flood.
  const time = Math.abs(now - reported) < PROMPT ? now : reported
  const second = Math.floor(reported / SECOND)
  const nameOf = (userId: number) => displayName(roster.peek(groupId, userId) ?? { card: '', nickname: '' })
  const about = (on: Trigger, userId: number, identity: string | number) => ({
    ...{ on, groupId, userId, time, second, key: `${on} ${identity} ${second}` },
    ...{ name: nameOf(userId), content: textContent(''), dealt: new Set<string>() },
  })

  if (event.type === 'message') {
    const { id, sender, segments } = event
    const content = contentOf(segments, nameOf)
    return { ...about('message', sender.userId, id), name: displayName(sender), content, message: event }
  }
  const { kind, userId } = event
  if (event.type === 'request') {
    const { flag, comment } = event
    const content = textContent(answerIn(comment))
    return kind === 'join' ? { ...about('join_request', userId, `${userId} ${flag}`), content, flag } : undefined
  }
  if (event.kind === 'poke') return event.targetId === event.selfId ? about('poke', userId, userId) : undefined
  // The bot's own kick is no leaving, or one rule would set off the next.
  if (event.kind === 'leave') return event.operatorId === event.selfId ? undefined : about('leave', userId, userId)
  return kind === 'join' ? about('join', userId, userId) : undefined
}
