import { quiet } from '../../../conversation/quiet.ts'
import { conversationSettings } from '../../../conversation/settings.ts'
import { isDirect, type SkipReason, type WakeReason } from '../../../conversation/wake.ts'
import { configuration } from '../../../core/config.ts'
import type { Scope } from '../../../core/scope.ts'
import { SECOND } from '../../../core/time.ts'
import { models } from '../../../llm/models.ts'
import { qqAccount } from '../../../qq/account.ts'
import type { MessageEvent } from '../../../qq/events.ts'
import { isOwner } from '../../../runtime/admission.ts'
import { type Cue, chatParts } from '../../../runtime/chat-parts.ts'
import { type Addressing, callsByName, directReason, hasSubstance, isForSomeone } from '../addressing.ts'
import type { TurnCause } from '../cause.ts'
import { type ChatState, characterIn, exclusion } from '../chat-state.ts'
import type { Burst } from './bursts.ts'
import { deliveryObstacle, isInCharge } from './delivery.ts'

/** Remarks that nobody asked for may use this share of the hourly cap, so that they never crowd out answers. */
const UNASKED_SHARE = 0.5
/** People waiting for a turn in one chat. Those in charge always get a place. */
const LONGEST_QUEUE = 30

export type WakeDecision =
  /** A turn for the sender, which the message starts or joins. */
  | { action: 'answer'; reason: WakeReason }
  /** A turn that nobody asked for, and that has no caller. */
  | { action: 'volunteer'; cue?: Cue }
  | { action: 'skip'; reason: SkipReason }

const skip = (reason: SkipReason): WakeDecision => ({ action: 'skip', reason })

/**
 * What a message calls for as it arrives. Ask once per message: deciding uses up the sender's follow-up, a feature's
 * cue or an ambient attempt.
 */
export function decideWake(state: ChatState, message: MessageEvent, addressing: Addressing): WakeDecision {
  const { scope, bursts } = state
  const { userId, role } = message.sender
  if (isFromBot(state, message)) return skip(directReason(message, addressing) ? 'from a bot' : 'not addressed')
  const reason = reasonToAnswer(state, message, addressing)
  const intercepted = reason && scope.use(chatParts).first((part) => part.intercept?.(message))
  if (intercepted) return skip(intercepted)
  const holdsBack = reason && !isDirect(reason) && !burstToJoin(state, userId) ? reasonToHoldBack(state) : undefined
  if (reason && !holdsBack) {
    const hasPlace = bursts.people.length < LONGEST_QUEUE || isInCharge(state, userId, role) || bursts.peek(userId)
    return hasPlace ? { action: 'answer', reason } : skip('queue full')
  }
  const cue = scope.use(chatParts).first((part) => part.cueIn?.(message))
  if (cue) return { action: 'volunteer', cue }
  const { ambient } = wakeSettings(state)
  const invitesRemark = ambient !== 'off' && !isForSomeone(message, addressing) && hasSubstance(message)
  if (invitesRemark && !reasonNotToVolunteer(state) && state.ambient.take(ambient)) return { action: 'volunteer' }
  return skip(holdsBack ?? 'not addressed')
}

/** Why a turn must not run after all. Ask when it reaches the head of the queue, so that earlier answers have counted. */
export function reasonToSkip(state: ChatState, { userId, groupRole, request }: TurnCause): SkipReason | undefined {
  const { scope, chat } = state
  const excluded = exclusion(state, userId)
  if (excluded) return excluded
  const obstacle = deliveryObstacle(state, userId, groupRole)
  // The scheduler holds its tasks to the cap itself, and a background task's result is owed.
  if (obstacle && !(request && obstacle === 'hourly cap')) return obstacle
  if (userId === undefined) return reasonNotToVolunteer(state)
  if (request) return scope.use(quiet).spell(chat) && 'quiet'
  if (isOwner(scope, userId)) return undefined
  const verdict = state.answers.judge(userId)
  if (verdict === 'answer') return undefined
  return verdict === 'stop' ? 'too rapid' : 'cooling down'
}

function reasonToAnswer(state: ChatState, message: MessageEvent, addressing: Addressing): WakeReason | undefined {
  const { userId } = message.sender
  const { follow_up_seconds } = wakeSettings(state)
  const wasJustAnswered = state.answers.takeFollowUp(userId, follow_up_seconds * SECOND)
  const certain = directReason(message, addressing) ?? burstToJoin(state, userId)?.reason
  if (certain) return certain
  if (isCalledByName(state.scope, message)) return 'name'
  const isInConversation = wasJustAnswered || (follow_up_seconds > 0 && state.running?.userId === userId)
  return isInConversation && !isForSomeone(message, addressing) ? 'follow-up' : undefined
}

export function isCalledByName(scope: Scope, message: MessageEvent): boolean {
  const { chat } = message
  const { by_name, names } = wakeSettings({ scope, chat })
  return by_name && callsByName(message, [...names, ...characterIn(scope, chat).names])
}

/** The waiting burst that this person's next message would join, whatever it says. */
function burstToJoin({ scope, chat, bursts }: ChatState, userId: number): Burst | undefined {
  const burst = bursts.peek(userId)
  // A quiet spell can hold a request for days. If the sender's later chatter joined it, the request would be pushed out.
  return burst && (bursts.isGathering(userId) || !scope.use(quiet).spell(chat)) ? burst : undefined
}

function reasonNotToVolunteer(state: ChatState): SkipReason | undefined {
  return (
    reasonToHoldBack(state) ??
    (state.scope.use(qqAccount).outbox.cap.usage(state.chat) >= UNASKED_SHARE ? 'hourly cap' : undefined)
  )
}

/** Why only a direct address can wake the chat now. */
function reasonToHoldBack({ scope, chat }: ChatState): SkipReason | undefined {
  if (!scope.use(models).has('chat')) return 'no model'
  return scope.use(quiet).isQuietHour(chat) || scope.use(quiet).spell(chat) ? 'quiet' : undefined
}

function isFromBot({ scope, chat }: ChatState, { sender }: MessageEvent): boolean {
  if (sender.isRobot) return true
  if (scope.use(configuration).read(conversationSettings).chat.bots.includes(sender.userId)) return true
  return chat.type === 'group' && scope.use(qqAccount).roster.peek(chat.id, sender.userId)?.isRobot === true
}

const wakeSettings = ({ scope, chat }: Pick<ChatState, 'scope' | 'chat'>) =>
  scope.use(configuration).readGroup(conversationSettings, chat.type === 'group' ? chat.id : undefined).wake
