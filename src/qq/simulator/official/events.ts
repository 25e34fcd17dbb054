import { randomUUID } from 'node:crypto'
import { type Chat, groupChat, privateChat } from '../../chat.ts'
import { faceName } from '../../faces.ts'
import type { RawSegment } from '../../segments.ts'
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

function textOf({ type, data }: RawSegment): string {
  if (type === 'at') return `<@${data.qq === 'all' ? 'all' : simulatedOpenId(Number(data.qq))}>`
  if (type !== 'face') return type === 'text' ? asText(data.text) : ''
  const ext = Buffer.from(JSON.stringify({ text: faceName(asText(data.id)) })).toString('base64')
  return `<faceType=1,faceId="${data.id}",ext="${ext}">`
}

function contentOf({ world: { media } }: Platform, segments: RawSegment[]): Fields {
  const attachments = segments.flatMap(({ type, data }) => {
    const [content_type, file] = [CONTENT_TYPES[type], asText(data.file)]
    const url = media.link(file).replace(/^https:\/\//, '')
    const asr_refer_text = type === 'record' ? media.texts.get(file) : undefined
    return content_type ? { content_type, url, filename: data.name, size: media.get(file)?.size, asr_refer_text } : []
  })
  return { content: segments.map(textOf).join(''), attachments: attachments.length > 0 ? attachments : undefined }
}

function elementsOf(platform: Platform, { segments, chat }: Message): { type: number; ext: string[]; of?: Fields[] } {
  const { messages } = platform.world
  const idOf = (kind: string) => segments.find(({ type }) => type === kind)?.data.id
  const [quoted, items] = [messages.get(Number(idOf('reply'))), messages.forwards.get(String(idOf('forward')))]
  const element = ({ segments, userId, nickname }: Message) => ({
    ...contentOf(platform, segments),
    author: { username: nickname ?? personOf(platform, userId, chat).username },
  })
  if (quoted) return { type: 103, ext: [`ref_msg_idx=${indexOf(quoted.id)}`], of: [element(quoted)] }
  return { type: items ? 102 : 0, ext: [], of: items?.map(element) }
}

function messageEvents(platform: Platform, message: Message): Event[] {
  const { id, chat, userId, segments, time } = message
  const self = platform.world.self.userId
  const isBot = ({ type, data }: RawSegment) => type === 'at' && Number(data.qq) === self
  const elements = elementsOf(platform, message)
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
      message_type: elements.type,
      message_scene: { ext: [`msg_idx=${indexOf(id)}`, ...elements.ext, 'auth_token=simulated-credential'] },
      msg_elements: elements.of,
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
