import QuickLRU from 'quick-lru'
import { exchanges } from '../../conversation/exchanges.ts'
import { untraced } from '../../core/provenance.ts'
import type { Scope } from '../../core/scope.ts'
import { DAY, SECOND } from '../../core/time.ts'
import { gaps } from '../../history/gaps.ts'
import { history } from '../../history/history.ts'
import { transcriber } from '../../history/transcript.ts'
import { accountId } from '../../qq/account-id.ts'
import type { Chat } from '../../qq/chat.ts'
import type { MessageEvent } from '../../qq/events.ts'
import { isBlocked } from '../../runtime/admission.ts'

/** How much background a turn is shown. The model can read more with `recall_chat`. */
const BACKGROUND_MESSAGES = 15
const BACKGROUND_CHARS = 300
const REQUEST_CHARS = 5000
const LOOKED_AT = 3 * BACKGROUND_MESSAGES
const MOST_COUNTED = 1000
const MOST_RECALLED = 100
const FILL_PATIENCE = 2 * SECOND
const REMEMBERED_CLAIMS = 200

/** One turn's progress through the chat. */
export interface FeedCursor {
  /** Writes out the caller's messages, and whatever else has been said since the last look. */
  next(own: MessageEvent[]): Promise<{ background: string; said: string }>
  /** Whether anyone has spoken since the last look. */
  hasNews(): boolean
  /** Later turns will not be shown the same background again. */
  commit(): void
}

/** Gives each message of a chat to the model once: as a request in its sender's turn, or else as background. */
export class ChatFeed {
  readonly #scope: Scope
  readonly #chat: Chat
  readonly #claimed = new QuickLRU<number, true>({ maxSize: REMEMBERED_CLAIMS })

  constructor(scope: Scope, chat: Chat) {
    this.#scope = scope
    this.#chat = chat
  }

  /** Keeps a message out of the background: it is a request, a command, or a turn's own words. */
  claim(messageId: number): void {
    if (messageId !== 0) this.#claimed.set(messageId, true)
  }

  isClaimed(messageId: number): boolean {
    return this.#claimed.has(messageId)
  }

  skipAll(): void {
    const [latest] = untraced(() => this.#scope.use(history).recent(this.#chat, 1))
    if (latest) this.#scope.use(exchanges).markRead(this.#chat, latest.record)
  }

  open(): FeedCursor {
    const scope = this.#scope
    const chat = this.#chat
    let read = scope.use(exchanges).readUpTo(chat)
    return {
      next: async (own) => {
        await scope.use(gaps).fill(chat, FILL_PATIENCE)
        const latest = untraced(() => scope.use(history).recent(chat, LOOKED_AT, undefined, read))
        const unread = latest
          .filter(({ id, sender }) => this.#isBackground(id, sender.userId))
          .slice(-BACKGROUND_MESSAGES)
        const [first = latest[0]] = unread
        const marks = first ? [this.#outageMark(read), this.#omissionMark(first.record, read)] : []
        // Messages fetched after an outage may have been stored after the first new ones.
        unread.sort((a, b) => +a.time - +b.time)
        read = latest.at(-1)?.record ?? read
        const writer = scope.use(transcriber)
        return {
          background: [...marks, writer.write(unread, { maxChars: BACKGROUND_CHARS, timed: true, namesOnce: true })]
            .filter(Boolean)
            .join('\n'),
          said: await writer.writeWithQuotes(chat, own, { maxChars: REQUEST_CHARS }),
        }
      },
      hasNews: () =>
        untraced(() => scope.use(history).following(chat, LOOKED_AT, read)).some(
          ({ sender }) => sender.userId !== scope.use(accountId).known,
        ),
      commit: () => scope.use(exchanges).markRead(chat, read),
    }
  }

  #isBackground(messageId: number, userId: number): boolean {
    return !this.#claimed.has(messageId) && !isBlocked(this.#scope, userId)
  }

  /** Says how many unread messages come before the first that is shown, and how to read them. */
  #omissionMark(firstShown: number, read: number): string | undefined {
    const earlier = this.#scope.use(history).senders(this.#chat, MOST_COUNTED, firstShown, read)
    const count = earlier.filter(({ id, userId }) => this.#isBackground(id, userId)).length
    if (count === 0) return undefined
    const page = JSON.stringify({
      action: 'recent',
      snapshot: firstShown - 1,
      limit: Math.min(earlier.length, MOST_RECALLED),
    })
    return `【前面${earlier.length === MOST_COUNTED ? '至少' : ''}还有 ${count} 条消息没有列出；要统计、总结或用到它们，先 recall_chat ${page}】`
  }

  /** Names the outages since the model's last look, if their messages could not be fetched. */
  #outageMark(read: number): string | undefined {
    if (!this.#scope.use(gaps).describe(this.#chat)) return undefined
    const [lastRead] = untraced(() => this.#scope.use(history).recent(this.#chat, 1, read + 1))
    // QQ's times are whole seconds, so the last message read may bear a time just before the outage's end.
    const since = new Date(lastRead ? +lastRead.time + SECOND : Date.now() - DAY)
    const gap = this.#scope.use(gaps).describe(this.#chat, { since })
    return gap && `【${gap}】`
  }
}
