import type { LoopResult } from '../../../agent/loop.ts'
import { isWorthQuoting } from '../../../conversation/quoting.ts'
import { callsIn } from '../../../conversation/turn-events.ts'
import { isDirect, type WakeOutcome } from '../../../conversation/wake.ts'
import { logger } from '../../../core/log.ts'
import { isRejection } from '../../../llm/refusal.ts'
import { describeChat } from '../../../qq/chat.ts'
import { characterIn } from '../chat-state.ts'
import { apologyFor, asWritten, closingWords, isSpeech } from './ending.ts'
import type { TurnWork } from './work.ts'

/** Says the model's last words, or why there are none, and adds the turn to what the chat remembers. */
export async function conclude(turn: TurnWork, result: LoopResult): Promise<WakeOutcome> {
  const { state, cause, audience } = turn
  const { scope, chat } = state
  const { userId, reason, request, openedAt } = cause
  const calls = callsIn(turn.events)
  const words = userId === undefined ? '' : closingWords(result, calls, reason)
  if (result.failure) scope.use(logger).warn(`${describeChat(chat)}：这一轮没有完成`, result.failure)

  const isDelivered = words !== '' && (await audience.answer(words, deliveryOf(turn, result)))
  try {
    remember(turn, result, isDelivered)
  } catch (error) {
    scope.use(logger).warn(`${describeChat(chat)}的这一轮没能记住`, error)
  }
  const hasSpoken = isDelivered || calls.some((call) => isSpeech(scope, call))
  const apology = apologyFor(scope, result, calls)
  // An indirect message gets an apology too if the model called a tool, as it evidently took the message to be for it.
  const apologises = apology && (isDirect(reason) || (cause.messages && calls.length > 0))
  if (apologises) await audience.notify(apology)
  else if (audience.isDiverted && !request && (words ? isDelivered : audience.hasSentInPrivate))
    await audience.notify('已私聊你。')

  if (userId && openedAt && (hasSpoken || apologises)) {
    const usedTools = calls.some((call) => call.outcome === 'ok' && call.name !== 'wait' && !isSpeech(scope, call))
    state.answers.answered(userId, openedAt, { usedTools })
  }
  if (hasSpoken) return 'spoke'
  return apology || words ? 'unavailable' : 'silent'
}

function deliveryOf({ state: { scope, chat }, cause, caller }: TurnWork, result: LoopResult) {
  const asked = caller.message?.id
  return {
    replyTo: asked && isWorthQuoting(scope, chat, asked) ? asked : undefined,
    mention: cause.request?.mention,
    author: characterIn(scope, chat).names[0],
    markdown: asWritten(result),
  }
}

function remember({ cause, audience, memory, cursor }: TurnWork, result: LoopResult, wasSpoken: boolean): void {
  // Whatever a provider refused must not come back, as history or as unread messages.
  if (isRejection(result.failure)) return void cursor.commit()
  const hasFailedOutright = result.end !== 'answered' && result.messages.length === 1
  // The apology asks the caller to try again. They may then send only 再试一次, so their request is kept.
  const mayBeRetried = isDirect(cause.reason) && result.failure?.kind !== 'limit'
  if (audience.isDiverted || memory.wasCleared || (hasFailedOutright && !mayBeRetried)) return
  memory.keep(result, audience.privacy, wasSpoken)
  cursor.commit()
}
