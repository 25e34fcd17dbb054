import { quiet } from '../../../conversation/quiet.ts'
import { conversationSettings } from '../../../conversation/settings.ts'
import type { WakeReason } from '../../../conversation/traces.ts'
import { configuration } from '../../../core/config.ts'
import { logger } from '../../../core/log.ts'
import { SECOND } from '../../../core/time.ts'
import { intents } from '../../../features/attention/intents.ts'
import { personas } from '../../../features/personas/personas.ts'
import { models } from '../../../llm/models.ts'
import { qqAccount } from '../../../qq/account.ts'
import { describeChat } from '../../../qq/chat.ts'
import type { MessageEvent } from '../../../qq/events.ts'
import { isOwner } from '../../../runtime/admission.ts'
import { type Addressing, callsByName, directReason, hasSubstance, isForSomeone } from '../addressing.ts'
import type { Room } from '../room.ts'
import { type Burst, isDirect } from './bursts.ts'

/** Remarks that nobody asked for may use this share of the hourly cap, so that they never crowd out answers. */
const UNASKED_SHARE = 0.5
/** People waiting for a turn in one chat. */
const LONGEST_QUEUE = 30

/** Decides whether a message starts a turn, joins one that is coming, or is only context. */
export function consider(room: Room, message: MessageEvent, addressing: Addressing): void {
  if (isFromBot(room, message)) return
  const reason = reasonToAnswer(room, message, addressing)
  if (reason) {
    const hasRoom = room.bursts.people.length < LONGEST_QUEUE || isOwner(room.scope, message.sender.userId)
    if (hasRoom || room.bursts.peek(message.sender.userId)) room.gather(message, reason)
    return
  }
  const intent = room.scope.use(intents).trigger(message)
  const { ambient } = wakeSettings(room)
  if (intent) room.volunteer('attention', intent)
  else if (ambient !== 'off' && !isForSomeone(message, addressing) && hasSubstance(message)) {
    if (mayVolunteer(room) && room.ambient.take(ambient)) room.volunteer('ambient')
  }
}

export function mayVolunteer(room: Room): boolean {
  return isListening(room) && room.scope.use(qqAccount).outbox.cap.usage(room.chat) < UNASKED_SHARE
}

function reasonToAnswer(room: Room, message: MessageEvent, addressing: Addressing): WakeReason | undefined {
  const { userId } = message.sender
  const { follow_up_seconds, by_name, names } = wakeSettings(room)
  const wasJustAnswered = room.answers.takeFollowUp(userId, follow_up_seconds * SECOND)
  const burst = room.bursts.peek(userId)
  // A request that waits out a quiet spell must not collect, and be pushed out by, days of talk with others.
  const isHeld = burst && !room.bursts.isGathering(userId) && room.scope.use(quiet).spell(room.chat)
  const certain = directReason(message, addressing) ?? (isHeld ? undefined : burst?.reason)
  if (certain) return certain
  if (by_name && callsByName(message, [...names, ...room.scope.use(personas).of(room.chat).names])) {
    return isListening(room) ? 'name' : undefined
  }
  const isInConversation = wasJustAnswered || (follow_up_seconds > 0 && room.running?.userId === userId)
  return isInConversation && !isForSomeone(message, addressing) && isListening(room) ? 'follow-up' : undefined
}

/** Asked when a burst's turn has come, so that every earlier answer has been counted. */
export function mayAnswer(room: Room, { userId, reason }: Burst): boolean {
  const { scope, chat } = room
  if (room.bar(userId)) return false
  if (isOwner(scope, userId)) return true
  const decline = (why: string) => {
    if (isDirect(reason)) scope.use(logger).info(`${describeChat(chat)}：没有回应 ${userId}，${why}`)
    return false
  }
  if (scope.use(qqAccount).outbox.cap.refusal(chat, { askedBy: userId }))
    return decline('这一小时的发言已到 hourly_messages 的上限')
  const verdict = room.answers.judge(userId)
  if (verdict === 'stop' && isDirect(reason)) void room.notify('聊得有点太快了，我歇一分钟。')
  return verdict === 'answer' || decline('来回太快，像是另一个机器人')
}

/** Whether anything short of a direct address can wake the chat now. */
function isListening({ scope, chat }: Room): boolean {
  const silence = scope.use(quiet)
  return scope.use(models).has('chat') && !silence.isQuietHour(chat) && !silence.spell(chat)
}

function isFromBot({ scope, chat }: Room, { sender }: MessageEvent): boolean {
  if (scope.use(configuration).read(conversationSettings).chat.bots.includes(sender.userId)) return true
  return chat.type === 'group' && scope.use(qqAccount).roster.peek(chat.id, sender.userId)?.isRobot === true
}

const wakeSettings = ({ scope, chat }: Room) =>
  scope.use(configuration).readGroup(conversationSettings, chat.type === 'group' ? chat.id : undefined).wake
