import { isRecord } from '../core/json-schema.ts'
import { faultOf, isCutOff } from './ending.ts'
import type { Attachment } from './messages.ts'
import { callEndpoint, records } from './openai-endpoint.ts'
import type { Connection } from './protocol.ts'
import { ModelFailure, missingFrom } from './refusal.ts'

/** What a model made. A link is the model's word, so only the guarded client may follow it. */
export type Made = { bytes: Uint8Array } | { url: string }

const DATA_URL = /data:(?:image|video)\/[\w.+-]+;base64,[\w+/=-]+/g
const LINK = /https?:\/\/[^\s<>"'`()[\]，。；！）】]+/g
const EMBEDDED = /!\[[^\]\n]{0,200}\]\(<?(https?:\/\/[^\s)>]+)/g
const VIDEO_FILE = /\.(mp4|webm|mov)(\?|$)/i

const dataUrl = ({ bytes, mediaType }: Attachment) =>
  `data:${mediaType};base64,${Buffer.from(bytes).toString('base64')}`

export const madeFrom = (link: string): Made =>
  /^https?:/i.test(link) ? { url: link } : { bytes: Buffer.from(link.slice(link.indexOf(',') + 1), 'base64') }

/** One question through `chat/completions`, with the links that the answer carries beside its text. */
export async function askWithMedia(connection: Connection, send: typeof fetch, text: string, media: Attachment[]) {
  const parts = media.map((each) => {
    const type = each.mediaType.startsWith('video/') ? 'video_url' : 'image_url'
    return { type, [type]: { url: dataUrl(each) } }
  })
  const messages = [{ role: 'user', content: parts.length > 0 ? [{ type: 'text', text }, ...parts] : text }]
  const response = await callEndpoint(connection, send, 'chat/completions', { model: connection.model, messages })
  const body: unknown = await response.json()
  const { message, finish_reason } = records(isRecord(body) && body.choices)[0] ?? {}
  if (!isRecord(message)) throw missingFrom(body, '消息', 'rejected')
  const answer = [...records(message.images), ...records(message.content)]
  const attached = answer.map((part) => part.image_url ?? part.video_url).map((it) => (isRecord(it) ? it.url : it))
  const said = typeof message.content === 'string' ? message.content : answer.map((part) => part.text ?? '').join('')
  const ending = typeof finish_reason === 'string' ? finish_reason : 'stop'
  const links = attached.filter((link) => typeof link === 'string')
  const fault = faultOf(ending, !said && links.length === 0, body)
  if (fault) throw fault
  return { text: said, attached: links, ending }
}

/** Has a chat-shaped model make a picture or a video. Gateways put it beside the text or anywhere within it. */
export async function makeByChat(
  kind: 'image' | 'video',
  connection: Connection,
  send: typeof fetch,
  { prompt, images }: { prompt: string; images: Attachment[] },
): Promise<Made[]> {
  const { text, attached, ending } = await askWithMedia(connection, send, prompt, images)
  // Half of a picture's base64 still begins like a picture.
  if (isCutOff(ending) && attached.length === 0)
    throw new ModelFailure('rejected', `回复没写完就到了长度上限（${ending}）`)
  const links = (text.match(LINK) ?? []).map((link) => link.replace(/[.,;!*]+$/, ''))
  // A reply may also link to a progress page or a cover, which come first.
  const marked =
    kind === 'image'
      ? [...text.matchAll(EMBEDDED)].flatMap(([, link]) => link ?? [])
      : links.filter((link) => VIDEO_FILE.test(link))
  const found = [attached, text.match(DATA_URL) ?? [], marked, links.slice(-1)].find(({ length }) => length > 0)
  if (found) return [...new Set(found)].map(madeFrom)
  throw new ModelFailure('rejected', `模型没有给出${kind === 'image' ? '图片' : '视频'}，它说：${text.slice(0, 300)}`)
}
