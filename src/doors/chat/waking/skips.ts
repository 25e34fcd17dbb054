import { type TurnSkip, turnSkips } from '../../../conversation/turn-events.ts'
import { SKIP_REASONS, type SkipReason } from '../../../conversation/wake.ts'
import { logger } from '../../../core/log.ts'
import type { Scope } from '../../../core/scope.ts'
import { describeChat } from '../../../qq/chat.ts'
import type { MessageEvent } from '../../../qq/events.ts'

/** The operator chose these, and strangers could fill the log with them. */
const EXPECTED: SkipReason[] = [
  'blocked',
  'from a bot',
  'another account',
  'deferred',
  'private chat not served',
  'sign-up entry',
  'too many codes',
]

export function recordSkip(scope: Scope, skip: TurnSkip): void {
  const { chat, userId, reason } = skip
  const line = `${describeChat(chat)}：没有回应 ${userId}，${SKIP_REASONS[reason]}`
  scope.use(logger)[EXPECTED.includes(reason) ? 'debug' : 'info'](line)
  scope.use(turnSkips).emit(skip)
}

export function skipMessage(scope: Scope, message: MessageEvent, reason: SkipReason): void {
  recordSkip(scope, { chat: message.chat, userId: message.sender.userId, message, reason })
}
