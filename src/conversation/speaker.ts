import { maskSecrets } from '../core/secrets.ts'
import type { Chat } from '../qq/chat.ts'
import type { QQ } from '../qq/qq.ts'
import { Refusal } from '../qq/refusal.ts'
import { atSegment, nodeSegment, replySegment, type Segment, textSegment } from '../qq/segments.ts'
import { splitNaturally } from './split.ts'

const MESSAGE_LENGTH = 300
/** Text that would take more messages than this is folded into a merged forward. */
const MOST_MESSAGES = 3
const FOLDED_PIECE_LENGTH = 1500
const MARKDOWN_PIECE_LENGTH = 4500
const CALLBACK_BUTTON = 1
const LONGEST_TEXT = 15_000

export interface Delivery {
  replyTo?: number
  mention?: number
  /** Shown as the author of a merged forward. */
  author?: string
  /** Keeps the text in one message, however long: a question must be read whole. */
  whole?: boolean
  /** The text as it was written, for where QQ shows Markdown. */
  markdown?: string
  /** Answers that the person mentioned may give by a button, where QQ has those. */
  choices?: string[]
  /** Told when a message leaves the queue. Nobody can have seen it before then. */
  onLeave?(): void
}

/** Sends text the way a person would, and returns the ids of the messages. Whatever it holds, it goes out as text. */
export async function speak(qq: QQ, chat: Chat, text: string, delivery: Delivery = {}): Promise<number[]> {
  // Before it is split, which could cut a secret into parts that the outbox would not know.
  const masked = maskSecrets(text)
  if (delivery.whole) return sendEach(qq, chat, [masked], delivery)
  const kept = shortened(masked)
  if (showsMarkdown(qq)) {
    // Replies are rationed there, so a text goes in as few messages as it can.
    const source = masked.length > MESSAGE_LENGTH && delivery.markdown && shortened(maskSecrets(delivery.markdown))
    const pieces = splitNaturally(source || kept, MARKDOWN_PIECE_LENGTH)
    return sendEach(qq, chat, pieces, delivery, source ? markdownSegment : textSegment)
  }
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

const showsMarkdown = (qq: QQ) => qq.account.connection.protocol.showsMarkdown

const shortened = (text: string) =>
  text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…（太长，后面略去）` : text

const markdownSegment = (content: string): Segment => ({ type: 'markdown', data: { content } })

function buttonsFor(userId: number, choices: string[]): Segment {
  const permission = { type: 0, specify_user_ids: [userId] }
  const buttons = choices.map((label) => ({
    render_data: { label, visited_label: label, style: 1 },
    action: { type: CALLBACK_BUTTON, permission, data: label, unsupport_tips: `请回复“${label}”` },
  }))
  return { type: 'keyboard', data: { content: { rows: [{ buttons }] } } }
}

async function sendEach(
  qq: QQ,
  chat: Chat,
  pieces: string[],
  { replyTo, mention, choices, onLeave }: Delivery,
  segmentOf = textSegment,
): Promise<number[]> {
  const lead: Segment[] = [
    ...(replyTo ? [replySegment(replyTo)] : []),
    ...(mention && chat.type === 'group' ? [atSegment(mention), textSegment(' ')] : []),
  ]
  const ids: number[] = []
  const buttons = choices && mention && showsMarkdown(qq) ? [buttonsFor(mention, choices)] : []
  for (const piece of pieces)
    ids.push(await qq.send(chat, [...lead.splice(0), segmentOf(piece), ...buttons.splice(0)], { onLeave }))
  return ids
}

async function fold(qq: QQ, chat: Chat, pieces: string[], author = '百宝'): Promise<number> {
  const userId = await qq.selfId()
  const nodes = pieces.map((piece) => nodeSegment({ userId, name: author }, [textSegment(piece)]))
  return qq.sendForward(chat, nodes, {}, [textSegment(pieces.join('\n'))])
}
