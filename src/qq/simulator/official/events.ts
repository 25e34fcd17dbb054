import { randomUUID } from 'node:crypto'
import { type Chat, groupChat, privateChat } from '../../chat.ts'
import { faceName } from '../../faces.ts'
import { isSticker, type RawSegment } from '../../segments.ts'
import { asText, type Fields } from '../../values.ts'
import type { PendingRequest, Reporters } from '../happenings.ts'
import type { Message } from '../messages.ts'
import { inBeijing, indexOf, type Platform, simulatedOpenId, wireIdOf } from './platform.ts'

/** A frame before it has a number. */
export interface Event {
  t: string
  id: string
  d: Fields
}

const CONTENT_TYPES: Record<string, string> = { image: 'image/jpeg', video: 'video/mp4', record: 'voice', file: 'file' }

const RECORD_TITLE = '[群聊的聊天记录]'

/** With `repliable`, the bot may answer it there by its `event_id`. */
export function eventOf(platform: Platform, t: string, d: Fields, repliable?: Chat): Event {
  const id = `${t}:${randomUUID()}`
  if (repliable) platform.allow(id, repliable)
  return { t, id, d: { timestamp: Math.floor(Date.now() / 1000), ...d } }
}

function personOf({ world }: Platform, userId: number, chat: Chat): Fields {
  const id = simulatedOpenId(userId)
  const bot = userId === world.self.userId
  if (chat.type === 'private') return { id, user_openid: id, username: '', bot }
  const member_role = world.member(chat.id, userId)?.role ?? 'member'
  return { id, member_openid: id, username: world.person(userId).nickname, member_role, bot }
}

const faceTag = (type: number, id: unknown, text = '') =>
  `<faceType=${type},faceId="${id}",ext="${Buffer.from(JSON.stringify({ text })).toString('base64')}">`

function contentOf(
  { world: { media } }: Platform,
  segments: RawSegment[],
): { content: string; attachments?: Fields[] } {
  const attached = segments.filter(({ type }) => CONTENT_TYPES[type])
  const textOf = (segment: RawSegment) => {
    const { type, data } = segment
    if (type === 'at') return `<@${data.qq === 'all' ? 'all' : simulatedOpenId(Number(data.qq))}>`
    if (type === 'face') return faceTag(1, data.id, faceName(asText(data.id)))
    if (type === 'image' && isSticker(segment)) return faceTag(6, attached.indexOf(segment))
    return type === 'text' ? asText(data.text) : ''
  }
  const attachments = attached.map(({ type, data }) => {
    const file = asText(data.file)
    const url = media.link(file).replace(/^https:\/\//, '')
    const asr_refer_text = type === 'record' ? media.texts.get(file) : undefined
    return { content_type: CONTENT_TYPES[type], url, filename: data.name, size: media.get(file)?.size, asr_refer_text }
  })
  return { content: segments.map(textOf).join(''), attachments: attachments.length > 0 ? attachments : undefined }
}

const idIn = ({ segments }: Message, kind: string) => segments.find(({ type }) => type === kind)?.data.id
const quotedBy = ({ world }: Platform, message: Message) => world.messages.get(Number(idIn(message, 'reply')))
const itemsOf = ({ world }: Platform, message: Message) => world.messages.forwards.get(String(idIn(message, 'forward')))

/** One message as QQ writes it out in a chat record, with what it forwards or quotes below it. */
function entryOf(platform: Platform, message: Message, isNamed = true): string {
  const { content, attachments = [] } = contentOf(platform, message.segments)
  const [items, quoted] = [itemsOf(platform, message), quotedBy(platform, message)]
  const related =
    items ?? (quoted ? [{ ...quoted, segments: quoted.segments.filter(({ type }) => type !== 'reply') }] : [])
  return [
    (items || content) && `[消息内容] ${items ? RECORD_TITLE : content}`,
    isNamed && `[发送者] ${message.nickname ?? platform.world.person(message.userId).nickname}`,
    ...attachments.map(
      ({ content_type, filename, url }, at) =>
        `[附件${at + 1}] 类型:${content_type === 'image/jpeg' ? '图片' : '文件'} 文件名:${filename} 大小:1.0KB URL:${url}`,
    ),
    related.length > 0 && '[关联消息]',
    ...related.map((item, at) => `--- 第${at + 1}条 ---\n${entryOf(platform, item).replace(/^/gm, '    ')}`),
  ]
    .filter(Boolean)
    .join('\n')
}

/** The fields by which a record, a card or a quote differs from a plain message. A quote names no author. */
function particularsOf(platform: Platform, message: Message): { fields: Fields; ext?: string } {
  const [items, quoted] = [itemsOf(platform, message), quotedBy(platform, message)]
  const card = message.segments.find(({ type }) => type === 'share')?.data
  if (items) {
    const entries = items.map((item, at) => `=== 消息 ${at + 1} ===\n${entryOf(platform, item)}\n`)
    return { fields: { message_type: 102, content: [RECORD_TITLE, ...entries].join('\n') } }
  }
  if (card) {
    const fields = { title: card.title, desc: card.content, jump_url: card.url }
    const ark_data = { ark_type: 'tuwen', ark_name: '图文H5', prompt: card.title, fields }
    return { fields: { message_type: 3, content: `[卡片消息] 图文H5\n摘要: ${card.title}`, ark_data } }
  }
  if (!quoted) return { fields: { message_type: 0 } }
  const isNested = Boolean(itemsOf(platform, quoted) ?? quotedBy(platform, quoted))
  const element = isNested
    ? { content: `=== 消息 1 ===\n${entryOf(platform, quoted, false)}` }
    : { msg_idx: indexOf(quoted.id), message_type: 103, ...contentOf(platform, quoted.segments) }
  const ext = `ref_msg_idx=${isNested ? `TMP_${randomUUID()}` : indexOf(quoted.id)}`
  return { fields: { message_type: 103, msg_elements: [element] }, ext }
}

function messageEvents(platform: Platform, message: Message): Event[] {
  const { id, chat, userId, segments, time } = message
  const self = platform.world.self.userId
  const isBot = ({ type, data }: RawSegment) => type === 'at' && Number(data.qq) === self
  const { fields, ext = [] } = particularsOf(platform, message)
  const event = (name: string, shown: RawSegment[]) => {
    const mentions = shown.flatMap(({ type, data: { qq } }): Fields | [] => {
      if (type !== 'at') return []
      if (qq === 'all') return { scope: 'all', is_you: true, username: '全体成员' }
      return { ...personOf(platform, Number(qq), chat), scope: 'single', is_you: Number(qq) === self }
    })
    platform.allow(wireIdOf(id), chat)
    return eventOf(platform, name, {
      id: wireIdOf(id),
      timestamp: inBeijing(time),
      author: personOf(platform, userId, chat),
      ...(chat.type === 'group' && { group_openid: simulatedOpenId(chat.id), group_id: simulatedOpenId(chat.id) }),
      ...contentOf(platform, shown),
      mentions: mentions.length > 0 ? mentions : undefined,
      message_scene: { ext: [`msg_idx=${indexOf(id)}`, ext, 'auth_token=simulated-credential'].flat() },
      ...fields,
    })
  }
  if (chat.type === 'private') return [event('C2C_MESSAGE_CREATE', segments)]
  const { hears, duplicates } = platform.switches
  const withoutBot = segments.map((segment) => (isBot(segment) ? { type: 'text', data: { text: ' ' } } : segment))
  return [
    ...(hears === 'all' ? [event('GROUP_MESSAGE_CREATE', segments)] : []),
    ...(segments.some(isBot) && (hears !== 'all' || duplicates) ? [event('GROUP_AT_MESSAGE_CREATE', withoutBot)] : []),
  ]
}

export const joinRequestOf = ({ world }: Platform, { id, groupId, userId, comment, time }: PendingRequest): Fields => ({
  group_openid: simulatedOpenId(groupId),
  join_request_id: String(id),
  member_openid: simulatedOpenId(userId),
  username: world.person(userId).nickname,
  apply_at: inBeijing(time),
  apply_source: 'self_apply',
  verify_info: { verify_message: comment },
})

function seatEvents(platform: Platform, change: 'ADD' | 'REMOVE', groupId: number, userId: number, operatorId: number) {
  const group_openid = simulatedOpenId(groupId)
  if (userId !== platform.world.self.userId)
    return [eventOf(platform, `GROUP_MEMBER_${change}`, { group_openid, member_openid: simulatedOpenId(userId) })]
  const d = { group_openid, op_member_openid: simulatedOpenId(operatorId) }
  if (change === 'REMOVE') return [eventOf(platform, 'GROUP_DEL_ROBOT', d)]
  return [eventOf(platform, 'GROUP_ADD_ROBOT', d, groupChat(groupId))]
}

/** A bot hears of no recall, mute, poke or change of role. */
export const EVENTS: Reporters<Platform, Event[]> = {
  message: ({ message }, platform) => messageEvents(platform, message),
  join: ({ groupId, userId, operatorId }, platform) => seatEvents(platform, 'ADD', groupId, userId, operatorId),
  leave: ({ groupId, userId, operatorId }, platform) => seatEvents(platform, 'REMOVE', groupId, userId, operatorId),
  disband: ({ groupId, operatorId }, platform) =>
    seatEvents(platform, 'REMOVE', groupId, platform.world.self.userId, operatorId),
  friend: ({ userId }, platform) => [
    eventOf(platform, 'FRIEND_ADD', { openid: simulatedOpenId(userId) }, privateChat(userId)),
  ],
  request({ request }, platform) {
    const group = request.type === 'add' && platform.world.group(request.groupId)
    if (!group || !platform.world.botOutranks(group)) return []
    return [eventOf(platform, 'GROUP_JOIN_REQUEST', joinRequestOf(platform, request))]
  },
}

export function intentOf({ t }: Event): number {
  if (t === 'INTERACTION_CREATE') return 1 << 26
  return /^GROUP_(MEMBER|JOIN)_/.test(t) ? 1 << 24 : 1 << 25
}
