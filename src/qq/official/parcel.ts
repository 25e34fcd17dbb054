import { Failure } from '../../core/failure.ts'
import type { Source } from '../../core/provenance.ts'
import type { Chat } from '../chat.ts'
import { describeSegments } from '../describe.ts'
import type { Segment } from '../segments.ts'
import { asNumber, asText } from '../values.ts'
import { type Keyboard, labelsOf } from './buttons.ts'

/** QQ publishes no limit. Tencent's own plugin splits at 5,000 characters. */
const LONGEST_TEXT = 4800

export type MediaKind = 'image' | 'video' | 'record' | 'file'

export interface Attachment {
  kind: MediaKind
  /** `base64://`, a URL, or what `takeContent` gave. */
  file: string
  name?: string
  /** QQ's handle on it, once it is uploaded. */
  info?: string
}

/** `text` must show as it is written. */
export type Piece = { text: string } | { markdown: string } | { mention: number | 'all' }

/** What one message of QQ's can hold. It is plain data, since one that has to wait is stored. */
export interface Parcel {
  pieces: Piece[]
  attachment?: Attachment
  keyboard?: Keyboard
  quotes?: number
  /** What its words may repeat. If it has to wait, it is erased with any of these. */
  madeFrom?: readonly Source[]
}

/** A message as one or more of QQ's: each holds one attachment at most, and only a picture goes with words. */
export function pack(segments: readonly Segment[], chat: Chat): Parcel[] {
  const words: Parcel = { pieces: [] }
  const attachments: Attachment[] = []
  for (const segment of segments) {
    const { type, data } = segment
    if (type === 'text') words.pieces.push({ text: asText(data.text) })
    else if (type === 'markdown') words.pieces.push({ markdown: asText(data.content) })
    else if (type === 'face' || type === 'share' || (type === 'at' && chat.type === 'private'))
      words.pieces.push({ text: describeSegments([segment]) })
    else if (type === 'at') words.pieces.push({ mention: data.qq === 'all' ? 'all' : asNumber(data.qq) })
    else if (type === 'reply') words.quotes = asNumber(data.id)
    else if (type === 'keyboard') words.keyboard = data
    else if (type === 'image' || type === 'video' || type === 'record')
      attachments.push({ kind: type, file: asText(data.file ?? data.url) })
    else throw new Failure('unsupported', `QQ 官方机器人不能发送 ${type} 消息段`, { hint: '改用文字、图片或文件' })
  }
  const isBlank = words.pieces.every((piece) => !('mention' in piece) && !wordsOf(piece).trim())
  const parcels = [...(isBlank ? [] : split(words)), ...attachments.map((attachment) => ({ pieces: [], attachment }))]
  const [first, second, ...rest] = parcels as Parcel[]
  if (!first) throw new Failure('param', '消息是空的')
  const isCaption = !first.attachment && second?.attachment?.kind === 'image' && !needsMarkdown(first)
  return isCaption ? [{ ...first, attachment: second.attachment }, ...rest] : parcels
}

const wordsOf = (piece: Piece) => ('text' in piece ? piece.text : 'markdown' in piece ? piece.markdown : '')

export const lengthOf = ({ pieces }: Parcel): number => pieces.reduce((sum, piece) => sum + wordsOf(piece).length, 0)

/** Mentions of a person and buttons work only under Markdown. */
export const needsMarkdown = ({ pieces, keyboard }: Parcel): boolean =>
  keyboard !== undefined ||
  pieces.some((piece) => 'markdown' in piece || ('mention' in piece && piece.mention !== 'all'))

export function withWords(parcel: Parcel, change: (words: string) => string): Parcel {
  const pieces = parcel.pieces.map((piece) =>
    'text' in piece ? { text: change(piece.text) } : 'markdown' in piece ? { markdown: change(piece.markdown) } : piece,
  )
  return { ...parcel, pieces }
}

/** Parcels of at most `longest` characters, cut at a line's end where there is one. */
export function split(parcel: Parcel, longest = LONGEST_TEXT): Parcel[] {
  if (lengthOf(parcel) <= longest) return [parcel]
  const head: Piece[] = []
  const tail = [...parcel.pieces]
  let room = longest
  for (let piece = tail.shift(); piece; piece = tail.shift()) {
    const words = wordsOf(piece)
    if (words.length <= room) {
      head.push(piece)
      room -= words.length
      continue
    }
    const lineEnd = words.lastIndexOf('\n', room - 1) + 1
    const cut = lineEnd > room / 2 ? lineEnd : room - Number(/[\udc00-\udfff]/.test(words.charAt(room)))
    const like = (part: string) => ('text' in piece ? { text: part } : { markdown: part })
    head.push(like(words.slice(0, cut)))
    tail.unshift(like(words.slice(cut)))
    break
  }
  return [
    { pieces: head, quotes: parcel.quotes, madeFrom: parcel.madeFrom },
    ...split({ ...parcel, pieces: tail, quotes: undefined }, longest),
  ]
}

/** As much as one message can hold: the words before any attachment, and then what is left. */
export function merge(parcels: Parcel[]): Parcel[] {
  const madeFrom = [...new Set(parcels.flatMap((parcel) => parcel.madeFrom ?? []))]
  return join(parcels).map((parcel) => ({ ...parcel, madeFrom }))
}

function join(parcels: Parcel[]): Parcel[] {
  const said = parcels.filter(({ pieces }) => pieces.length > 0)
  const attached = parcels.flatMap(({ attachment }): Parcel[] => (attachment ? [{ pieces: [], attachment }] : []))
  if (parcels.length < 2 || said.length === 0) return parcels
  const pieces = said.flatMap((parcel, index) => [...(index > 0 ? [{ text: '\n\n' }] : []), ...parcel.pieces])
  const words = { pieces, keyboard: said.findLast(({ keyboard }) => keyboard)?.keyboard }
  const [picture] = attached
  if (picture?.attachment?.kind !== 'image' || words.keyboard || lengthOf(words) > LONGEST_TEXT)
    return [...split(words), ...attached]
  return [{ ...words, attachment: picture.attachment }, ...attached.slice(1)]
}

/** The same without its buttons, whose labels join the text unless it names them already. */
export function withoutKeyboard({ keyboard, ...parcel }: Parcel): Parcel {
  const text = parcel.pieces.map(wordsOf).join('')
  const unnamed = keyboard ? labelsOf(keyboard).filter((label) => !text.includes(label)) : []
  return unnamed.length > 0 ? { ...parcel, pieces: [...parcel.pieces, { text: `\n${unnamed.join(' / ')}` }] } : parcel
}
