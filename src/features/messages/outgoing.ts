import { setTimeout as sleep } from 'node:timers/promises'
import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { isSameChat } from '../../qq/chat.ts'
import type { Cover } from '../../qq/operations/messages.ts'
import type { RawSegment } from '../../qq/segments.ts'
import { type Segment, textSegment } from '../../qq/segments.ts'
import { asText } from '../../qq/values.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { declareMessages } from '../../runtime/fields/disturbance.ts'
import type { CheckedSegment } from '../../runtime/fields/segments.ts'
import { withMedia } from '../../runtime/fields/segments.ts'
import type { CallPlan } from '../../runtime/plan.ts'

export const messageText = z.string().max(10_000)
export const interval = z.int().min(0).max(5000).optional().describe('间隔毫秒')

/** What every sending tool's arguments come to. */
export interface Outgoing {
  messages: CheckedSegment[][]
  cover?: Cover
  interval?: number
}

/** The parts of an ordinary message, those that were given. */
export function compose(parts: { at?: string | number; text?: string; image?: string }): RawSegment[] {
  const { at, text, image } = parts
  return [
    ...(at ? [{ type: 'at', data: { qq: at } }] : []),
    ...(text ? [textSegment(at ? ` ${text}` : text)] : []),
    ...(image ? [{ type: 'image', data: { file: image } }] : []),
  ]
}

export function countMessages({ messages }: Outgoing, plan: CallPlan): void {
  declareMessages(plan, messages.length)
}

const mentionAsText = (segment: Segment) =>
  segment.type === 'at' ? textSegment(`@${asText(segment.data.qq)}`) : segment

/** Sends checked messages to the call's target, in order. All media is read first, so a bad link sends nothing. */
export async function deliver({ messages, cover, interval }: Outgoing, context: ToolContext) {
  const { qq, target, caller, signal } = context
  const loaded: Segment[][] = []
  for (const segments of messages) loaded.push(await withMedia(segments, context))

  const ids: number[] = []
  try {
    for (const segments of loaded) {
      if (interval && ids.length > 0) await sleep(interval, undefined, { signal })
      if (segments[0]?.type === 'node') ids.push(await qq.sendForward(target, segments, cover))
      else ids.push(await qq.send(target, target.type === 'private' ? segments.map(mentionAsText) : segments))
    }
  } catch (error) {
    if (!(error instanceof Failure) || ids.length === 0) throw error
    throw new Failure(
      error.kind,
      `前 ${ids.length} 条已发出，不要重发；第 ${ids.length + 1} 条：${error.message}`,
      error,
    )
  }
  const isElsewhere = caller.chat && !isSameChat(target, caller.chat)
  return {
    ...(ids.length === 1 ? { message_id: ids[0] } : { message_ids: ids }),
    ...(isElsewhere && { [target.type === 'group' ? 'group_id' : 'user_id']: target.id }),
  }
}
