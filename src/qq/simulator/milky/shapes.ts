import type { Place, Scene } from '../../milky/apis.ts'
import { plainText, type RawSegment } from '../../segments.ts'
import type { Message } from '../messages.ts'
import { type Group, inSeconds, type Member, type Person } from '../world.ts'
import type { Account } from './account.ts'

const GROUP_CAPACITY = 500
const FILE_HASH = '0'.repeat(32)
const DROPPED_BY_LAGRANGE = ['face', 'file', 'mface']

export const sceneOf = ({ chat, viaGroupId }: Message): Scene =>
  chat.type === 'group' ? 'group' : viaGroupId ? 'temp' : 'friend'

export const placeOf = (message: Message): Place => ({
  message_scene: sceneOf(message),
  peer_id: message.chat.id,
  message_seq: message.seq,
})

export const friendEntity = (qq: Account, { userId, nickname }: Person) => ({
  user_id: userId,
  nickname,
  sex: 'unknown',
  qid: '',
  remark: qq.world.friends.get(userId)?.remark ?? '',
  category: { category_id: 0, category_name: '我的好友' },
})

export const groupEntity = ({ id, name, members }: Group) => ({
  group_id: id,
  group_name: name,
  member_count: members.size,
  max_member_count: GROUP_CAPACITY,
  ...{ remark: '', created_time: 0, description: '', question: '', announcement: '' },
})

export const memberEntity = (groupId: number, member: Member) => ({
  user_id: member.userId,
  nickname: member.nickname,
  sex: 'unknown',
  group_id: groupId,
  card: member.card,
  title: member.title,
  level: 1,
  role: member.role,
  join_time: inSeconds(member.joinTime),
  last_sent_time: inSeconds(member.lastSentTime),
  shut_up_end_time: inSeconds(member.mutedUntil) || undefined,
})

export function fileOf(qq: Account, { data }: RawSegment) {
  const size = qq.world.media.get(String(data.file))?.size ?? 0
  return { file_id: data.file_id ?? data.file, file_name: data.name, file_size: size, file_hash: FILE_HASH }
}

export function messageEntity(qq: Account, message: Message): object {
  const { chat, userId, viaGroupId, seat } = message
  const common = {
    ...placeOf(message),
    sender_id: userId,
    time: inSeconds(message.time),
    segments: segmentsOf(qq, message),
  }
  const group = qq.world.group(chat.type === 'group' ? chat.id : (viaGroupId ?? 0))
  if (sceneOf(message) === 'friend') {
    return { ...common, friend: friendEntity(qq, qq.world.person(qq.is('llbot') ? userId : chat.id)) }
  }
  if (chat.type === 'private') return { ...common, group: group && groupEntity(group) }
  const member = group?.members.get(userId)
  // What LLBot gives for someone of whom it has no record.
  const unknown = { sex: 'unknown', group_id: chat.id, role: 'member' }
  const group_member = member ? memberEntity(chat.id, { ...member, ...seat }) : unknown
  return { ...common, group: group && groupEntity(group), group_member }
}

export function segmentsOf(qq: Account, message: Message, withQuoted = true): object[] {
  const markdown = qq.is('llbot') && message.segments.find(({ type }) => type === 'markdown')
  return (markdown ? [markdown] : message.segments).flatMap((segment) => {
    if (qq.is('lagrange') && DROPPED_BY_LAGRANGE.includes(segment.type)) return []
    const [type, data] = shapeOf(qq, segment, message, withQuoted) ?? []
    return type ? { type, data } : []
  })
}

function shapeOf(
  qq: Account,
  segment: RawSegment,
  { chat }: Message,
  withQuoted: boolean,
): [string, object] | undefined {
  const { world } = qq
  const { type, data } = segment
  const resource = () => ({ resource_id: data.file, temp_url: world.media.link(String(data.file)) })
  switch (type) {
    case 'text':
    case 'markdown':
      return [type, data]
    case 'at':
      if (data.qq === 'all') return ['mention_all', {}]
      return ['mention', { user_id: Number(data.qq), name: world.people.get(Number(data.qq))?.nickname ?? '' }]
    case 'face':
      return [type, { face_id: String(data.id), is_large: false }]
    case 'reply': {
      const quoted = world.messages.get(Number(data.id))
      if (!quoted)
        return qq.is('napuketto') ? [type, { message_seq: 0, sender_id: qq.selfId, time: 0, segments: [] }] : undefined
      const segments = withQuoted ? segmentsOf(qq, quoted, false) : []
      return [type, { message_seq: quoted.seq, sender_id: quoted.userId, time: inSeconds(quoted.time), segments }]
    }
    case 'image': {
      const sub_type = Number(data.sub_type) > 0 ? 'sticker' : 'normal'
      return [type, { ...resource(), width: 1, height: 1, summary: data.summary || '[图片]', sub_type }]
    }
    case 'record':
      return [type, { ...resource(), duration: 1 }]
    case 'video':
      return [type, { ...resource(), width: 1, height: 1, duration: 1 }]
    case 'file': {
      const { file_hash, ...file } = fileOf(qq, segment)
      return [type, chat.type === 'private' && !qq.is('llbot') ? { ...file, file_hash } : file]
    }
    case 'forward': {
      const items = world.messages.forwards.get(String(data.id)) ?? []
      const preview = items.slice(0, 4).map((item) => `${authorOf(qq, item)}: ${plainText(item.segments)}`)
      return [type, { forward_id: data.id, title: '群聊的聊天记录', preview, summary: `查看${items.length}条转发消息` }]
    }
    case 'mface': {
      const { emoji_id, emoji_package_id, key = '', summary = '', url = world.media.link(`${emoji_id}.gif`) } = data
      return ['market_face', { emoji_package_id: Number(emoji_package_id), emoji_id, key, summary, url }]
    }
    case 'json':
      return [
        'light_app',
        { app_name: /"app"\s*:\s*"([^"]*)"/.exec(String(data.data))?.[1] ?? '', json_payload: data.data },
      ]
    case 'xml':
      return [type, { service_id: 1, xml_payload: data.data }]
    default:
      return undefined
  }
}

export const authorOf = (qq: Account, { nickname, userId }: Message): string =>
  nickname ?? qq.world.person(userId).nickname
