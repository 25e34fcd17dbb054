import type { LoopResult } from '../agent/loop.ts'
import { Emitter } from '../core/emitter.ts'
import type { FailureKind } from '../core/failure.ts'
import type { Privacy } from '../core/privacy.ts'
import { accountService } from '../core/scope.ts'
import type { TokenCount } from '../llm/messages.ts'
import type { Chat } from '../qq/chat.ts'

export const WAKE_REASONS = {
  mention: '被 @',
  reply: '被回复',
  private: '私聊',
  name: '被叫到名字',
  'follow-up': '接着刚才的话',
  attention: '留意的事有了动静',
  ambient: '主动搭话',
  schedule: '定时任务',
  task: '后台任务',
}

export type WakeReason = keyof typeof WAKE_REASONS

export interface CallTrace {
  /** The tool that ran, also when it was reached through `call_tool`. */
  name: string
  arguments: Record<string, unknown>
  /** `unknown` is a write that may or may not have taken effect. */
  outcome: 'ok' | 'unknown' | FailureKind
  /** As the model saw it. */
  result: string
  milliseconds: number
}

export interface TurnTrace extends Privacy {
  chat: Chat
  userId: number | undefined
  /** The message that woke the turn. */
  messageId: number | undefined
  reason: WakeReason
  /** Tools whose signatures were offered along with the message. */
  offered: string[]
  calls: CallTrace[]
  model: string | undefined
  steps: number
  tokens: TokenCount
  end: LoopResult['end']
  failure: string | undefined
  milliseconds: number
  modelMilliseconds: number
}

/** Fires once for each finished turn. */
export const turnTraces = accountService('turn traces', () => new Emitter<TurnTrace>())
