import { isDirect, type WakeReason, type WakeRequest } from '../../conversation/wake.ts'
import type { GroupRole } from '../../qq/chat.ts'
import type { MessageEvent } from '../../qq/events.ts'
import type { CallerRequest } from './asking/question.ts'

/** Whether a turn has been counted against its caller's turns for the day. One that starts over is counted once. */
export interface TurnTally {
  isCounted: boolean
}

/** Why a turn runs and for whom. Every field comes from QQ or the host, and none from a model. */
export interface TurnCause {
  reason: WakeReason
  /** The turn's one caller. Absent when nobody asked. */
  userId?: number
  groupRole?: GroupRole
  /** What the caller said. */
  messages?: MessageEvent[]
  /** When the first of those messages arrived. */
  openedAt?: number
  tally?: TurnTally
  request?: WakeRequest
  /** What features woke it for. */
  cues?: string[]
}

export function requestOf({ reason, messages = [], openedAt }: TurnCause): CallerRequest | undefined {
  const time = messages.at(-1)?.time
  if (!time || openedAt === undefined) return undefined
  return { time, receivedAt: openedAt, isAddressed: isDirect(reason) || reason === 'name' }
}

/** A burst as one message, so that tools see every mention, quote and picture in it. */
export function asOneMessage(messages: MessageEvent[] = []): MessageEvent | undefined {
  const [first] = messages
  return first && { ...first, segments: messages.flatMap(({ segments }) => segments) }
}
