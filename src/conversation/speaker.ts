import { configuration } from '../core/config.ts'
import { Failure } from '../core/failure.ts'
import { accountService, type Disposer, type Scope } from '../core/scope.ts'
import { maskSecrets } from '../core/secrets.ts'
import { HOUR } from '../core/time.ts'
import { qqAccount } from '../qq/account.ts'
import type { Chat } from '../qq/chat.ts'
import { nodeSegment, sendForward } from '../qq/onebot/api/sending.ts'
import { Refusal } from '../qq/onebot/refusal.ts'
import type { QQ } from '../qq/qq.ts'
import { atSegment, replySegment, type Segment, textSegment } from '../qq/segments.ts'
import { conversationSettings } from './settings.ts'
import { splitNaturally } from './split.ts'

const MESSAGE_LENGTH = 300
/** Text that would take more messages than this is folded into a merged forward. */
const MOST_MESSAGES = 3
const FOLDED_PIECE_LENGTH = 1500
const LONGEST_TEXT = 15_000
/** Of a group's hourly messages, so that nobody can silence the bot for everyone else. */
const ONE_PERSONS_SHARE = 0.75

export interface Delivery {
  replyTo?: number
  mention?: number
  /** Shown as the author of a merged forward. */
  author?: string
  /** Keeps the text in one message, however long: a question must be read whole. */
  whole?: boolean
  /** Told when a message leaves the queue. Nobody can have seen it before then. */
  onLeave?(): void
}

/** Sends text the way a person would, and returns the ids of the messages. Whatever it holds, it goes out as text. */
export async function speak(qq: QQ, chat: Chat, text: string, delivery: Delivery = {}): Promise<number[]> {
  const masked = maskSecrets(text)
  if (delivery.whole) return sendEach(qq, chat, [masked], delivery)
  const kept = masked.length > LONGEST_TEXT ? `${masked.slice(0, LONGEST_TEXT)}…（太长，后面略去）` : masked
  const pieces = splitNaturally(kept, MESSAGE_LENGTH)
  if (pieces.length <= MOST_MESSAGES && kept.length <= 2 * MESSAGE_LENGTH) return sendEach(qq, chat, pieces, delivery)
  const longPieces = splitNaturally(kept, FOLDED_PIECE_LENGTH)
  const folded = await fold(qq, chat, longPieces, delivery.author).catch((error: unknown) => {
    if (!(error instanceof Refusal) || error.outcomeUnknown) throw error
  })
  if (folded === undefined) return sendEach(qq, chat, longPieces, delivery)
  if (!delivery.mention || chat.type !== 'group') return [folded]
  // A forward cannot mention anyone. The text has arrived, whatever becomes of the mention.
  return [folded, ...(await sendEach(qq, chat, ['见上面的消息。'], delivery).catch(() => []))]
}

async function sendEach(
  qq: QQ,
  chat: Chat,
  pieces: string[],
  { replyTo, mention, onLeave }: Delivery,
): Promise<number[]> {
  const lead: Segment[] = [
    ...(replyTo ? [replySegment(replyTo)] : []),
    ...(mention && chat.type === 'group' ? [atSegment(mention), textSegment(' ')] : []),
  ]
  const ids: number[] = []
  for (const piece of pieces) ids.push(await qq.send(chat, [...lead.splice(0), textSegment(piece)], onLeave))
  return ids
}

async function fold(qq: QQ, chat: Chat, pieces: string[], author = '百宝'): Promise<number> {
  const userId = await qq.selfId()
  const nodes = pieces.map((piece) => nodeSegment({ userId, name: author }, [textSegment(piece)]))
  return sendForward(qq, chat, nodes, {}, [textSegment(pieces.join('\n'))])
}

/** Counts what the account has sent to each group in the past hour, by whatever route, and at whose request. */
export class HourlyCap {
  readonly #scope: Scope
  readonly #sent = new Map<number, { time: number; askedBy: number | undefined }[]>()

  constructor(scope: Scope) {
    this.#scope = scope
    scope.onClose(scope.use(qqAccount).sent.on(({ chat, askedBy }) => void this.count(chat, askedBy)))
  }

  /** Counts one message. For one that is still to come, dispose of the count once it has been sent. */
  count(chat: Chat, askedBy: number | undefined): Disposer {
    if (chat.type !== 'group') return () => {}
    const message = { time: Date.now(), askedBy }
    this.#sent.set(chat.id, [...this.#recent(chat.id), message])
    return () => {
      message.time = 0
    }
  }

  /** Whether the group has had `share` of its messages for the hour. */
  isReached(chat: Chat, share = 1): boolean {
    return chat.type === 'group' && this.#recent(chat.id).length >= this.#limit(chat.id) * share
  }

  /** Whether one person has had as many of them as anyone may. */
  hasHadShare(chat: Chat, userId: number | undefined): boolean {
    if (chat.type !== 'group' || userId === undefined) return false
    const own = this.#recent(chat.id).filter(({ askedBy }) => askedBy === userId)
    return own.length >= this.#limit(chat.id) * ONE_PERSONS_SHARE
  }

  allows(chat: Chat, userId: number | undefined): boolean {
    return !this.isReached(chat) && !this.hasHadShare(chat, userId)
  }

  /** For a tool that is about to speak. */
  enforce(chat: Chat, userId: number | undefined): void {
    if (!this.allows(chat, userId)) throw new Failure('limit', '这一小时在本群说得够多了', { hint: '结束本轮' })
  }

  #limit(groupId: number): number {
    return this.#scope.use(configuration).readGroup(conversationSettings, groupId).hourly_messages
  }

  #recent(groupId: number) {
    const oldest = Date.now() - HOUR
    return this.#sent.get(groupId)?.filter(({ time }) => time > oldest) ?? []
  }
}

export const hourlyCap = accountService('hourly cap', (scope) => new HourlyCap(scope))
