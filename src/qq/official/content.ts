import { createHash } from 'node:crypto'
import { MAX_FORWARD_DEPTH } from '../resources.ts'
import { atSegment, nodeSegment, type Segment, textSegment } from '../segments.ts'
import { asFields, asNumber, asRows, asText, type Fields, parseFields } from '../values.ts'
import { readTranscript } from './transcript.ts'

export interface Reading {
  /** Whom a mention's tag names. Undefined for one that names nobody, and so was typed. */
  mentioned(openId: string): Segment | undefined
  /** A link as QQ gave it, which may lack its scheme. */
  link(url: string): string
}

export const MESSAGE_TYPE = { card: 3, parallel: 101, record: 102, quote: 103 }

const TAG =
  /<@!?(?<old>\w+)>|<qqbot-at-user id="(?<user>\w+)" ?\/>|<qqbot-at-everyone ?\/>|<faceType=(?<faceType>\d+),faceId="(?<face>[^"]*)",ext="(?<ext>[^"]*)"\/?>|\[<face,id=(?<oldFace>\d+)\/?>\]/g
/** Its `faceId` is no face, but the place of its picture among the attachments. */
const STICKER = '6'
/** A quote may well end in fewer of the same characters by chance. */
const SHORTEST_JOINED = 4

/**
 * A message, or one of its `msg_elements`, without what it quotes. Only what its sender typed becomes text, since text
 * can give orders: the `content` of a card or a chat record is other people's words, as QQ has written them out.
 */
export function readContent(fields: Fields, reading: Reading, depth = 0): Segment[] {
  const [type, content] = [asNumber(fields.message_type), asText(fields.content).trim()]
  const elements = type === MESSAGE_TYPE.quote ? [] : asRows(fields.msg_elements)
  const attachments = asRows(fields.attachments).map((attachment) => readAttachment(attachment, reading))
  const card = asFields(fields.ark_data)
  if (type === MESSAGE_TYPE.card || card.ark_type || card.fields) return [...attachments, readCard(card, content)]
  if (type === MESSAGE_TYPE.record || type === MESSAGE_TYPE.parallel)
    return [...attachments, ...readRecord(elements.length > 0 ? elements : [{ content }], reading, depth)]
  return [...readText(content, attachments, reading), ...attachments, ...readRecord(elements, reading, depth)]
}

/** What a message quotes, from its `msg_elements`. QQ sometimes joins the quoting message's own words to the end. */
export function readQuoted(element: Fields, quoting: Fields, reading: Reading): Segment[] {
  const ownWords = asText(quoting.content).replace(TAG, '').trim()
  const given = asText(element.content).trim()
  const isJoined = ownWords.length >= SHORTEST_JOINED && given !== ownWords && given.endsWith(ownWords)
  const messages = unflatten({ ...element, content: isJoined ? given.slice(0, -ownWords.length) : given })
  const [first = {}] = messages
  return messages.length === 1 ? readContent(first, reading) : readRecord(messages, reading, 0)
}

function unflatten(element: Fields): Fields[] {
  const messages = readTranscript(asText(element.content))
  return messages.length > 0 ? messages : [element]
}

/** As a merged forward that holds its items. Their authors are not vouched for, so they get no ids. */
function readRecord(elements: Fields[], reading: Reading, depth: number): Segment[] {
  if (elements.length === 0 || depth >= MAX_FORWARD_DEPTH) return []
  const content = elements
    .flatMap(unflatten)
    .map((item) =>
      nodeSegment({ userId: 0, name: asText(asFields(item.author).username) }, readContent(item, reading, depth + 1)),
    )
  return [{ type: 'forward', data: { id: '', content } }]
}

/** A sticker's tag marks its picture among `attachments`. */
function readText(text: string, attachments: Segment[], reading: Reading): Segment[] {
  if (!text.includes('<')) return text ? [textSegment(text)] : []
  const segments: Segment[] = []
  let position = 0
  for (const { 0: tag, index, groups = {} } of text.matchAll(TAG)) {
    const { old, user, faceType, oldFace, face = oldFace, ext = '' } = groups
    const who = old ?? user ?? 'all'
    const segment = face !== undefined ? readFace(face, ext) : who === 'all' ? atSegment(who) : reading.mentioned(who)
    if (!segment) continue
    if (index > position) segments.push(textSegment(text.slice(position, index)))
    position = index + tag.length
    const picture = faceType === STICKER ? attachments[Number(face)] : undefined
    if (picture?.type === 'image') Object.assign(picture.data, { sub_type: 1, summary: faceNameIn(ext) })
    else segments.push(faceType === STICKER ? readFace('', ext) : segment)
  }
  return position < text.length ? [...segments, textSegment(text.slice(position))] : segments
}

const faceNameIn = (ext: string) =>
  asText(parseFields(Buffer.from(ext, 'base64').toString()).text).slice(0, 30) || undefined

const readFace = (id: string, ext: string): Segment => ({ type: 'face', data: { id, name: faceNameIn(ext) } })

function readAttachment(attachment: Fields, { link }: Reading): Segment {
  const kind = asText(attachment.content_type)
  const url = link(asText(attachment.voice_wav_url) || asText(attachment.url))
  const name = asText(attachment.filename)
  // QQ gives attachments no id, and the sender chooses the name.
  const id = createHash('sha256').update(url).digest('hex').slice(0, 20)
  const data = { file: id, url, file_size: asNumber(attachment.size) || undefined }
  if (kind.startsWith('image')) return { type: 'image', data }
  if (kind.startsWith('video')) return { type: 'video', data }
  if (kind !== 'voice') return { type: 'file', data: { ...data, file: name, name, file_id: id } }
  return { type: 'record', data: { ...data, transcript: asText(attachment.asr_refer_text) || undefined } }
}

function readCard({ fields, prompt }: Fields, summary: string): Segment {
  const { title, desc, address, nickname, jump_url } = asFields(fields)
  const shown = asText(title) || asText(prompt) || summary
  return { type: 'share', data: { title: shown, content: asText(desc ?? address ?? nickname), url: asText(jump_url) } }
}
