import type { Privacy } from '../core/privacy.ts'
import type { Source } from '../core/provenance.ts'
import { accountService, type Disposer } from '../core/scope.ts'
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

/** Unmistakably meant for the bot. */
export const isDirect = (reason: WakeReason): boolean => ['mention', 'reply', 'private'].includes(reason)

/** Why no turn starts, or why one is stopped, and how that is put to an operator. */
export const SKIP_REASONS = {
  'not addressed': '这条消息不是对机器人说的',
  'from a bot': '发言的是另一个机器人',
  blocked: '这个人已被屏蔽',
  'left the group': '这个人已不在群里',
  'group not listed': '这个群没有启用：请主人在群里发 #启用，或把群号写进 config.yaml 的 groups',
  'private chat not served': '按 private_chats 的设置，不回应这个人的私聊',
  'sign-up entry': '这是对报名或投票的回复，不必经过模型',
  command: '这是 # 命令，不经过模型；它调用的工具见调用记录',
  'too many codes': '这个人输错绑定码的次数太多，不再理会',
  'no model': '还没有配置聊天模型',
  quiet: '这个会话正处在安静时段',
  deferred: '这个会话被要求安静一阵，等安静结束再回应',
  'another account': '这条消息交给了同在群里的另一个账号',
  'queue full': '这个会话里等着回应的人太多',
  'hourly cap': '这一小时的发言已到 hourly_messages 的上限',
  muted: '机器人在这个群里被禁言了',
  'cannot send': '现在发不出消息',
  stale: '这条消息送到时已经过了太久，只保存，不照办；如果它是刚发的，请校准本机的时钟',
  recalled: '消息已被撤回',
  'too rapid': '来回太快，像是另一个机器人，接下来一分钟不回应',
  'cooling down': '来回太快，像是另一个机器人，还在一分钟的冷却里',
}

export type SkipReason = keyof typeof SKIP_REASONS

/** A turn that the host starts on someone's behalf. Nobody is there to confirm anything in it. */
export interface WakeRequest {
  chat: Chat
  via: 'schedule' | 'task'
  /** Whose rights the turn has, as they stand when it runs. */
  userId: number
  /** What happened and what the model should do about it. */
  text: string
  /** Whom the answer mentions, in a group. */
  mention?: number
  /** The privacy of `text`. If it is private, the answer goes to `userId` in private. */
  privacy?: Privacy
  /** What `text` was made from. */
  sources?: Source[]
  /** The tools that its creator approved in advance. Given these, the turn writes with no other. */
  approved?: readonly string[]
}

/**
 * `spoke`: something was sent, or may have been. `silent`: the model chose to say nothing.
 * `unavailable`: no model answered, or the chat is quiet, so a message that must arrive is the caller's to send.
 * `refused`: the person is blocked or has left the group, or the chat is no longer served.
 */
export type WakeOutcome = 'spoke' | 'silent' | 'unavailable' | 'refused'

export function outcomeOfSkip(reason: SkipReason): WakeOutcome {
  if (reason === 'recalled') return 'silent'
  return reason === 'blocked' || reason === 'left the group' || reason === 'group not listed'
    ? 'refused'
    : 'unavailable'
}

type WakeHandler = (request: WakeRequest) => Promise<WakeOutcome>

/** Lets a feature start a turn without importing the chat door. */
export class ChatWaker {
  #handler: WakeHandler | undefined

  /** For the chat door, while it is open. */
  handle(handler: WakeHandler): Disposer {
    this.#handler = handler
    return () => (this.#handler = undefined)
  }

  /** Resolves when the turn is over, and never throws. With no chat door open, it is `unavailable`. */
  async wake(request: WakeRequest): Promise<WakeOutcome> {
    return this.#handler?.(request) ?? 'unavailable'
  }
}

export const chatWaker = accountService('chat waker', () => new ChatWaker())
