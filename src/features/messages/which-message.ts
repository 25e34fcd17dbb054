import { Failure } from '../../core/failure.ts'
import type { Caller } from '../../runtime/caller.ts'
import { messageReference } from '../../runtime/fields/messages.ts'
import { Reference } from '../../runtime/reference.ts'

/** What a missing id stands for: the message that woke the turn, the one that it quotes, or the latter if any. */
export type Fallback = 'current' | 'quoted' | 'quoted or current'

export async function fallbackId({ message }: Caller, fallback: Fallback): Promise<number> {
  // Imported late: it brings SQLite, which the `onebot` set never needs.
  const quoted = message && fallback !== 'current' && (await import('../../history/transcript.ts')).quotedId(message)
  const id = quoted || (fallback !== 'quoted' && message?.id)
  if (id) return id
  throw new Failure('param', 'message_id：缺少这一必填项', { hint: '填上消息 ID，或请对方引用那条消息' })
}

/** An id that the tool goes on to locate. */
export const messageOr = (fallback: Fallback) => (id: number | undefined) =>
  new Reference('content', (plan) => id ?? fallbackId(plan.caller, fallback))

/** The same, located and authorised. */
export const locatedMessageOr = (fallback: Fallback) => (id: number | undefined) =>
  new Reference('content', async (plan) => messageReference(await messageOr(fallback)(id).resolve(plan)).resolve(plan))
