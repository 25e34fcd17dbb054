import { createHash } from 'node:crypto'
import { atSegment, nodeSegment, type Segment, textSegment } from '../segments.ts'
import { asFields, asNumber, asRows, asText, type Fields } from '../values.ts'
import { parseFields } from './client.ts'

export interface Reading {
  /** Whom a mention's OpenID names. */
  mentioned(openId: string): Segment
  /** A link as QQ gave it, which may lack its scheme. */
  link(url: string): string
}

const TAG =
  /<@!?(?<old>\w+)>|<qqbot-at-user id="(?<user>\w+)" ?\/>|<qqbot-at-everyone ?\/>|<faceType=\d+,faceId="(?<face>[^"]*)",ext="(?<ext>[^"]*)">/g
const DEEPEST_RECORD = 3

/** The text, attachments and card of a message, or of one of its `msg_elements`. */
export function readContent(fields: Fields, reading: Reading): Segment[] {
  return [
    ...readText(asText(fields.content).trim(), reading),
    ...asRows(fields.attachments).map((attachment) => readAttachment(attachment, reading)),
    ...readCard(asFields(fields.ark_data)),
  ]
}

/** A chat record, as a merged forward that holds its items. Their authors are not vouched for, so they get no ids. */
export function readRecord(elements: Fields[], reading: Reading, depth = 1): Segment[] {
  if (elements.length === 0 || depth > DEEPEST_RECORD) return []
  const content = elements.map((element) =>
    nodeSegment({ userId: 0, name: asText(asFields(element.author).username) }, [
      ...readContent(element, reading),
      ...readRecord(asRows(element.msg_elements), reading, depth + 1),
    ]),
  )
  return [{ type: 'forward', data: { id: '', content } }]
}

function readText(text: string, reading: Reading): Segment[] {
  const segments: Segment[] = []
  let position = 0
  for (const { 0: tag, index, groups = {} } of text.matchAll(TAG)) {
    if (index > position) segments.push(textSegment(text.slice(position, index)))
    position = index + tag.length
    const who = groups.old ?? groups.user ?? 'all'
    if (groups.face !== undefined) segments.push(readFace(groups.face, groups.ext ?? ''))
    else segments.push(who === 'all' ? atSegment('all') : reading.mentioned(who))
  }
  return position < text.length ? [...segments, textSegment(text.slice(position))] : segments
}

function readFace(id: string, ext: string): Segment {
  const name = asText(parseFields(Buffer.from(ext, 'base64').toString()).text)
  return { type: 'face', data: { id, name: name.slice(0, 30) || undefined } }
}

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

function readCard({ fields, prompt, ark_name }: Fields): Segment[] {
  const { title, desc, jump_url } = asFields(fields)
  const shown = asText(title) || asText(prompt) || asText(ark_name)
  return shown ? [{ type: 'share', data: { title: shown, content: asText(desc), url: asText(jump_url) } }] : []
}
