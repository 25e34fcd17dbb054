import { Failure } from '../../core/failure.ts'
import { history } from '../../history/history.ts'
import { quotedId, transcriber } from '../../history/transcript.ts'
import { linkOf, nameOf } from '../../media/received.ts'
import { isSameChat } from '../../qq/chat.ts'
import type { Message } from '../../qq/events.ts'
import type { Received } from '../../qq/operations/media.ts'
import { resourceIdsOf } from '../../qq/resources.ts'
import type { Segment } from '../../qq/segments.ts'
import { isSticker } from '../../qq/segments.ts'
import { asNumber } from '../../qq/values.ts'
import { locateMessage, messageNumber } from '../../runtime/fields/messages.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { Reference } from '../../runtime/reference.ts'

/** How far back "that picture" may be. */
const RECENT_MESSAGES = 30

/** People send a picture or a video as a file, to spare it QQ's compression. */
const isFileNamed = (segment: Segment, name: RegExp) => segment.type === 'file' && name.test(nameOf({ segment }))

const KINDS = {
  图片: (segment: Segment) =>
    ['image', 'mface'].includes(segment.type) ||
    isFileNamed(segment, /\.(jpe?g|png|gif|webp|avif|hei[cf]|bmp|tiff?)$/i),
  语音: ({ type }: Segment) => type === 'record',
  视频: (segment: Segment) => segment.type === 'video' || isFileNamed(segment, /\.(mp4|mov|mkv|webm|avi|flv|wmv)$/i),
  表情包: isSticker,
  文件: ({ type }: Segment) => type === 'file',
}

export type Kind = keyof typeof KINDS

/** A message's attachments of one kind. There is at least one. */
export class Carrier {
  readonly messageId: number
  readonly items: Received[]
  readonly #kind: Kind

  constructor({ id, chat, segments }: Message, kind: Kind) {
    this.messageId = id
    this.items = segments.filter(KINDS[kind]).map((segment) => ({ segment, chat }))
    this.#kind = kind
    if (this.items.length === 0) throw new Failure('param', `消息 ${id} 里没有${kind}`)
  }

  /** Counted from 1. */
  item(number: number): Received {
    const item = this.items[number - 1]
    if (!item) throw new Failure('param', `消息 ${this.messageId} 里只有 ${this.items.length} 个${this.#kind}`)
    return item
  }

  toJSON(): number {
    return this.messageId
  }
}

export function attachmentRow(received: Received) {
  const { segment } = received
  return {
    file: resourceIdsOf([segment])[0] ?? '',
    size: asNumber(segment.data.file_size) || undefined,
    url: linkOf(received),
  }
}

const isOwn = (plan: CallPlan, { sender }: Message) => sender.userId === plan.qq.account.knownSelfId

/** The message with that id. Without one: the caller's own, else what it quotes, else the latest in the chat. */
export async function locateCarrier(plan: CallPlan, kind: Kind, id: number | undefined): Promise<Carrier> {
  const message = id === undefined ? await messageAtHand(plan, kind) : await locateMessage(plan, id)
  const carrier = new Carrier(message, kind)
  if (!isOwn(plan, message) || carrier.items.every(linkOf)) return carrier
  // What the bot sent is stored without its bytes, and only the implementation knows where QQ keeps them.
  const fetched = await plan.qq.api.getMessage(message.id)
  const isSame = isOwn(plan, fetched) && (!fetched.chat || isSameChat(fetched.chat, message.chat))
  if (isSame) return new Carrier({ ...message, segments: fetched.segments }, kind)
  throw new Failure('onebot', `协议端已经找不到消息 ${message.id} 里的${kind}`)
}

async function messageAtHand(plan: CallPlan, kind: Kind): Promise<Message> {
  const { chat, message, userId } = plan.caller
  if (!chat) throw new Failure('param', `现在不在聊天里，需要指明${kind}所在的消息`)
  const carries = (each: Message) => each.segments.some(KINDS[kind])
  const recent = plan.scope.use(history).recent(chat, RECENT_MESSAGES).filter(carries)
  if (message && carries(message)) {
    // The caller's burst comes as one message under the first one's id.
    const own = recent.findLast(({ sender, time }) => sender.userId === userId && +time >= +message.time)
    return own ?? locateMessage(plan, message.id)
  }
  const quoting = message && quotedId(message)
  const quoted = quoting ? await plan.scope.use(transcriber).quoted(chat, quoting) : undefined
  // The sticker with which the bot answered a picture is not "that picture".
  const latest = recent.findLast((each) => !(kind === '图片' && isOwn(plan, each) && each.segments.some(KINDS.表情包)))
  const found = quoted && !quoted.isRecalled && carries(quoted) ? quoted : latest
  if (!found) throw new Failure('param', `最近的消息里没有${kind}`, { hint: '指明它所在的消息' })
  return found
}

/** A field for the message that holds an attachment. It may be left out in a chat. */
export const carrierOf = (kind: Kind) =>
  messageNumber
    .optional()
    .describe('默认是当前、被引用或最近的一条')
    .transform((id) => new Reference('content', (plan) => locateCarrier(plan, kind, id)))
