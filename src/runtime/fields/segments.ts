import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { jsonIn } from '../../core/json.ts'
import { isRecord } from '../../core/json-schema.ts'
import type { MediaContext } from '../../media/context.ts'
import { forQQ } from '../../media/images.ts'
import { MediaSource } from '../../media/source.ts'
import { isSameChat } from '../../qq/chat.ts'
import { inline } from '../../qq/payload.ts'
import type { QQ } from '../../qq/qq.ts'
import { MAX_FORWARD_DEPTH } from '../../qq/resources.ts'
import type { RawSegment, SegmentData } from '../../qq/segments.ts'
import { atSegment, nodeSegment, replySegment, type Segment, textSegment, toSegments } from '../../qq/segments.ts'
import { asNumber, asText, type Fields } from '../../qq/values.ts'
import { type CallPlan, noTarget } from '../plan.ts'
import { Reference } from '../reference.ts'
import { declareMentionOfAll, declareMentions } from './disturbance.ts'
import { mediaSource, videoSource, voiceSource } from './media.ts'
import { fold, identifyMember } from './members.ts'
import { locateMessage, locateResource } from './messages.ts'
import { authorOf, nodeOfMessage } from './nodes.ts'

// Segments that a caller wrote. Each is rebuilt from the fields known to be safe, so nothing else reaches the wire.

const MOST_SEGMENTS = 500
const MOST_MEDIA = 20
const MOST_CHARS = 200_000
const MEDIA_FIELDS = { image: mediaSource, record: voiceSource, video: videoSource }
const BETTER_TOOLS: Record<string, string> = {
  file: 'send_file_message',
  music: 'send_music',
  share: 'send_share',
  location: 'send_location',
  markdown: 'send_markdown',
  keyboard: 'send_button',
  poke: 'poke_user',
  tts: 'send_tts',
}

/** What remains of one call's allowance, and how deep in forwards the segment sits. */
interface Room {
  left: { segments: number; media: number; chars: number }
  depth: number
}

/** A checked segment, whose attachment has yet to be read by `withMedia`. */
export type CheckedSegment =
  | Segment
  | { type: keyof typeof MEDIA_FIELDS; data: { file: MediaSource } }
  | { type: 'node'; data: Omit<SegmentData['node'], 'content'> & { content: readonly CheckedSegment[] } }

type Check = (data: Fields, plan: CallPlan, room: Room) => CheckedSegment | Promise<CheckedSegment>

function required(type: string, key: string, value: unknown): string {
  if (asText(value)) return asText(value)
  throw new Failure('param', `${type} 消息段缺少 data.${key}`)
}

function spend({ left }: Room, what: keyof Room['left'], amount = 1): void {
  left[what] -= amount
  if (left[what] >= 0) return
  throw new Failure('limit', `一次最多 ${MOST_SEGMENTS} 个消息段、${MOST_MEDIA} 个媒体、${MOST_CHARS} 字`)
}

const media =
  (type: keyof typeof MEDIA_FIELDS): Check =>
  async (data, plan, room) => {
    if (data.type === 'flash') throw new Failure('unsupported', '这里不能发闪照', { hint: '用 send_flash_image' })
    spend(room, 'media')
    const source = MEDIA_FIELDS[type].safeParse(required(type, 'file', data.file || data.url))
    if (!source.success) throw new Failure('param', `${type} 消息段的 file 不是网址、base64 或收到的媒体`)
    return { type, data: { file: await source.data.resolve(plan) } }
  }

/** A card can draw a forward's preview with any names and words, or open one that another chat holds. */
const declareForgeableCard = (plan: CallPlan, what: string) => plan.require('admin', `发送${what}`)

function cardJson(given: unknown): string {
  const card = typeof given === 'string' ? jsonIn(given) : given
  // Serialised again, so that JSON escapes cannot hide anything from the check.
  if (isRecord(card)) return JSON.stringify(card)
  throw new Failure('param', 'JSON 卡片的 data 不是 JSON 对象')
}

const CHECKS: Record<string, Check> = {
  text({ text }, _plan, room) {
    spend(room, 'chars', asText(text).length)
    return textSegment(asText(text))
  },
  async at({ qq }, plan) {
    const who = required('at', 'qq', qq)
    if (/^@?(all|全体成员)$/.test(fold(who))) {
      declareMentionOfAll(plan)
      return atSegment('all')
    }
    declareMentions(plan, 1)
    return atSegment(await identifyMember(plan, who === 'sender' ? (plan.caller.userId ?? who) : who))
  },
  async reply({ id }, plan) {
    const { target } = plan
    const messageId = asNumber(id)
    if (!messageId) throw new Failure('param', 'reply 消息段的 data.id 应为消息 ID')
    if (!plan.isUnconfined && !isSameChat((await locateMessage(plan, messageId)).chat, target)) {
      throw new Failure('param', `只能引用同一个会话里的消息，${messageId} 不是`)
    }
    return replySegment(messageId)
  },
  face: ({ id }) => ({ type: 'face', data: { id: required('face', 'id', id) } }),
  dice: () => ({ type: 'dice', data: {} }),
  rps: () => ({ type: 'rps', data: {} }),
  mface: ({ emoji_id, emoji_package_id, key, summary }) => ({
    type: 'mface',
    data: {
      emoji_id: required('mface', 'emoji_id', emoji_id),
      emoji_package_id: asNumber(emoji_package_id),
      key: asText(key),
      summary: asText(summary),
    },
  }),
  image: media('image'),
  record: media('record'),
  video: media('video'),
  json({ data }, plan, room) {
    const json = cardJson(data)
    spend(room, 'chars', json.length)
    if (/multimsg|resid/i.test(json)) declareForgeableCard(plan, '合并转发样式的卡片')
    // Whoever sees the card fetches the pictures that it names.
    plan.sendsOut = true
    return { type: 'json', data: { data: json } }
  },
  xml({ data }, plan, room) {
    declareForgeableCard(plan, ' XML 卡片')
    spend(room, 'chars', asText(data).length)
    plan.sendsOut = true
    return { type: 'xml', data: { data: required('xml', 'data', data) } }
  },
  async forward({ id }, plan) {
    await locateResource(plan, required('forward', 'id', id))
    return { type: 'forward', data: { id: asText(id) } }
  },
  async node(data, plan, { left, depth }) {
    if (asNumber(data.id)) return nodeOfMessage(plan, asNumber(data.id))
    if (depth >= MAX_FORWARD_DEPTH) throw new Failure('limit', `合并转发最多嵌套 ${MAX_FORWARD_DEPTH} 层`)
    const author = await authorOf(plan, data)
    const { content = data.message } = data
    const inner = typeof content === 'string' ? [textSegment(content)] : toSegments(content)
    return nodeSegment(author, await checkMessage(inner, plan, { left, depth: depth + 1 }))
  },
}

async function checkMessage(segments: readonly RawSegment[], plan: CallPlan, room: Room): Promise<CheckedSegment[]> {
  const nodes = segments.filter(({ type }) => type === 'node').length
  if (nodes > 0 && nodes < segments.length) throw new Failure('param', 'node 不能和别的消息段放在同一条消息里')
  if (segments.every(({ type, data }) => type === 'text' && !asText(data.text)))
    throw new Failure('param', '消息是空的')
  spend(room, 'segments', segments.length)
  const checked: CheckedSegment[] = []
  for (const { type, data } of segments) {
    const check = Object.hasOwn(CHECKS, type) ? CHECKS[type] : undefined
    if (!check) {
      const better = Object.hasOwn(BETTER_TOOLS, type) && `改用 ${BETTER_TOOLS[type]}`
      throw new Failure('unsupported', `这里不能发 ${type} 消息段`, {
        hint: better || `可用的有 ${Object.keys(CHECKS).join('、')}`,
      })
    }
    checked.push(await check(data, plan, room))
    await requireSendable(plan.qq, type)
  }
  return checked
}

/** Messages to the call's target, with every mention, reply, forward and attachment in them authorised. */
export function messagesReference(messages: readonly (readonly RawSegment[])[]): Reference<CheckedSegment[][]> {
  return new Reference('content', async (plan) => {
    if (!plan.target) throw noTarget()
    const room = { left: { segments: MOST_SEGMENTS, media: MOST_MEDIA, chars: MOST_CHARS }, depth: 0 }
    const checked: CheckedSegment[][] = []
    for (const segments of messages) checked.push(await checkMessage(segments, plan, room))
    return checked
  })
}

/** Segments as a caller writes them, not yet checked: pass them through `messagesReference`. */
export const rawSegments = z
  .array(z.object({ type: z.string().max(30), data: z.record(z.string(), z.unknown()).optional() }))
  .min(1)
  .transform((given): RawSegment[] => toSegments(given))

/** A picture as the `base64://` that actions take. */
export async function inlineImage(source: MediaSource, context: MediaContext): Promise<string> {
  return inline(await forQQ(await source.load(context, 'image')))
}

const isUnread = (segment: CheckedSegment): segment is Extract<CheckedSegment, { data: { file: MediaSource } }> =>
  'file' in segment.data && segment.data.file instanceof MediaSource

/** Checked segments, with the content of their attachments read. */
export async function withMedia(segments: readonly CheckedSegment[], context: MediaContext): Promise<Segment[]> {
  const loaded: Segment[] = []
  for (const segment of segments) {
    if (isUnread(segment)) {
      const { type, data } = segment
      const kind = type === 'record' ? 'audio' : 'video'
      const file =
        type === 'image' ? await inlineImage(data.file, context) : inline((await data.file.load(context, kind)).bytes)
      loaded.push({ type, data: { file } })
    } else if (segment.type !== 'node') loaded.push(segment)
    else {
      const { content, ...data } = segment.data
      loaded.push({ type: 'node', data: content ? { ...data, content: await withMedia(content, context) } : data })
    }
  }
  return loaded
}

/** Some implementations drop these without a word, and send the rest of the message. */
export async function requireSendable(qq: QQ, type: string): Promise<void> {
  if ((type !== 'xml' && type !== 'mface') || (await qq.has(`${type} segment`))) return
  const { label } = await qq.implementation()
  throw new Failure('unsupported', `${label} 不能发送 ${type} 消息段`, { hint: '改用文字、图片或 JSON 卡片' })
}
