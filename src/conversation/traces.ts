import { Emitter } from '../core/emitter.ts'
import type { Privacy } from '../core/privacy.ts'
import { accountService } from '../core/scope.ts'
import { type CallTrace, callsIn, type TurnEnded, type TurnEvent, type TurnInfo } from './turn-events.ts'

/** A finished turn in brief, as debug mode shows it. */
export interface TurnTrace
  extends Pick<TurnInfo, 'chat' | 'userId' | 'messageId' | 'reason'>,
    Privacy,
    Omit<TurnEnded, 'type' | 'failure'> {
  offered: string[]
  calls: CallTrace[]
  model: string | undefined
  failure: string | undefined
  modelMilliseconds: number
}

export function traceOf(turn: TurnInfo, events: TurnEvent[], ended: TurnEnded): TurnTrace {
  const { chat, userId, messageId, reason, privacy } = turn
  const { type: _, failure, ...totals } = ended
  const responses = events.filter((event) => event.type === 'response')
  return {
    ...{ chat, userId, messageId, reason },
    ...totals,
    isPrivate: privacy.isPrivate,
    offered: events.find((event) => event.type === 'request')?.offered ?? [],
    calls: callsIn(events),
    model: responses.findLast(({ reply }) => reply)?.reply?.message.model,
    failure: failure?.kind,
    modelMilliseconds: responses.reduce((sum, { milliseconds }) => sum + milliseconds, 0),
  }
}

/** Fires once for each finished turn. */
export const turnTraces = accountService('turn traces', () => new Emitter<TurnTrace>())
