import { formatCq, type RawSegment, toSegments } from '../../segments.ts'
import type { Message } from '../messages.ts'
import { inSeconds } from '../world.ts'
import type { Qq } from './qq.ts'
import { Refusal } from './refusal.ts'
import { reportedSegments } from './segment-shapes.ts'

const REPORTED = ['text', 'at', 'reply', 'face', 'image', 'record', 'video', 'json', 'xml']

function segmentsOf(qq: Qq, message: Message): RawSegment[] {
  const segments = message.recalled ? [] : reportedSegments(qq, message).filter(({ type }) => REPORTED.includes(type))
  return segments.map(({ type, data }) => {
    if (type === 'at') return { type, data: { ...data, name: qq.world.people.get(Number(data.qq))?.nickname } }
    if (type !== 'reply') return { type, data }
    // QQ's own id, for a message that it has not seen.
    return { type, data: { id: String(qq.counted.find(Number(data.id)) ?? `73${String(data.id).padStart(17, '0')}`) } }
  })
}

/** A message as Napuketto reports it: everyone is a `member`, and there is neither a sequence number nor a receiver. */
export function napukettoRecord(qq: Qq, message: Message) {
  const { chat, userId } = message
  const segments = segmentsOf(qq, message)
  const sender = { user_id: userId, nickname: message.nickname ?? qq.world.people.get(userId)?.nickname ?? '' }
  return {
    message_id: qq.counted.issue(message.id),
    message_type: chat.type,
    time: inSeconds(message.time),
    message: segments,
    raw_message: formatCq(segments),
    ...(chat.type === 'group'
      ? { group_id: chat.id, sender: { ...sender, role: 'member', card: message.seat?.card ?? '' } }
      : { user_id: userId, sender }),
  }
}

/** Its parameters with the world's ids in place of its own, once it has refused what it would. */
export function readAsNapuketto(qq: Qq, action: string, params: Record<string, unknown>): Record<string, unknown> {
  const meant = (id: unknown) => qq.counted.meant(Number(id)) ?? qq.refuse(`消息 ${id} 不存在`)
  if (action === 'mark_msg_as_read' && !params.group_id && !params.user_id) qq.refuse('', 'param')
  if (action === 'get_forward_msg') return { [params.id ? 'id' : 'message_id']: meant(params.id ?? params.message_id) }
  if (action.endsWith('_history')) return { ...params, message_seq: params.message_seq && meant(params.message_seq) }
  if (action.endsWith('_forward_msg')) return { ...params, messages: realNodes(qq, toSegments(params.messages)) }
  if (params.message) return { ...params, message: toSegments(params.message).map((each) => sendable(qq, each)) }
  return params.message_id === undefined ? params : { ...params, message_id: meant(params.message_id) }
}

function realNodes(qq: Qq, nodes: RawSegment[]): RawSegment[] {
  const ids = nodes.flatMap(({ data }) => qq.counted.meant(Number(data.id)) ?? [])
  if (ids.length === 0) throw new Refusal('failed', '合并转发需要至少一条可解析的源消息（node.id）', 105)
  return ids.map((id) => ({ type: 'node', data: { id } }))
}

function sendable(qq: Qq, { type, data }: RawSegment): RawSegment {
  if (!REPORTED.includes(type) || type === 'xml')
    throw new Refusal('failed', '发送元素 xml 暂不支持（P2-2 探测后补）', 105)
  if (String(data.file).startsWith('base64://')) throw new Refusal('failed', `图片文件不存在: ${data.file}`, 105)
  return type === 'reply' ? { type, data: { id: String(qq.counted.meant(Number(data.id)) ?? 0) } } : { type, data }
}
