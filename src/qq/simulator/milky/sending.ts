import type { OutgoingSegment } from '@saltify/milky-types'
import { type Chat, groupChat, privateChat } from '../../chat.ts'
import type { RawSegment } from '../../segments.ts'
import { EXTENSIONS, findSource, holding } from '../attachments.ts'
import { isNode, mergeNodes } from '../forwards.ts'
import type { MediaFile } from '../media.ts'
import type { Message } from '../messages.ts'
import { inSeconds } from '../world.ts'
import type { Account, Handlers } from './account.ts'

/** No picture is smaller. */
const SMALLEST_IMAGE = 14

/** The content that a `uri` means. */
export function open(qq: Account, uri: string, extension = ''): MediaFile {
  const content = /^(base64|https?):\/\//.test(uri) && findSource(qq.world.media, uri, extension)
  return content || qq.crash(`cannot open ${uri.slice(0, 200)}`)
}

/** A segment in the world's form, its media still as it came. LLBot leaves out what it cannot process. */
function read(qq: Account, chat: Chat, segment: OutgoingSegment): RawSegment[] {
  const one = (type: string, data: RawSegment['data']) => [{ type, data }]
  const unusable = (why: string) => (qq.is('llbot') ? [] : qq.crash(why))
  switch (segment.type) {
    case 'text':
      return one('text', segment.data)
    case 'mention':
    case 'mention_all':
      if (chat.type === 'private') return unusable('a mention outside a group')
      return one('at', { qq: segment.type === 'mention' ? String(segment.data.user_id) : 'all' })
    case 'face':
      return qq.dialect.cannotSendFaces ? qq.crash('unknown segment') : one('face', { id: segment.data.face_id })
    case 'reply': {
      const quoted = qq.world.messages.find(chat, segment.data.message_seq)
      return quoted ? one('reply', { id: String(quoted.id) }) : unusable('the quoted message was not found')
    }
    case 'image': {
      const { uri, sub_type, summary } = segment.data
      const isBroken = uri.startsWith('base64://') && Buffer.from(uri.slice(9), 'base64').length < SMALLEST_IMAGE
      return isBroken
        ? unusable('not an image')
        : one('image', { file: uri, sub_type: Number(sub_type === 'sticker'), summary })
    }
    case 'record':
    case 'video':
      return one(segment.type, { file: segment.data.uri })
    case 'light_app':
      return one('json', { data: segment.data.json_payload })
    case 'forward':
      return segment.data.messages.flatMap(({ user_id, sender_name, segments }) => {
        const content = (segments as OutgoingSegment[]).flatMap((inner) => read(qq, chat, inner))
        if (qq.dialect.postsForwardItems && content.some(isNode)) qq.refuse('nested forwards are not supported')
        return one('node', { user_id, nickname: sender_name, content })
      })
  }
}

/** QQ's half of sending. */
export function post(qq: Account, chat: Chat, segments: RawSegment[], asGiven = segments): Message {
  const { world } = qq
  if (chat.type === 'group' && world.isBotMuted(qq.group(chat.id))) qq.refuse('机器人已被禁言')
  const isStranger = chat.type === 'private' && !world.friends.has(qq.person(chat.id).userId)
  if (isStranger && qq.is('yogurt', 'lagrange')) qq.missing('Friend not found')
  const viaGroupId = isStranger ? [...world.groups.values()].find(({ members }) => members.has(chat.id))?.id : undefined
  return qq.cause.send({ chat, viaGroupId, segments }, asGiven)
}

function send(qq: Account, chat: Chat, message: OutgoingSegment[]) {
  const store = (segments: RawSegment[]) =>
    segments.map((segment) => {
      const extension = EXTENSIONS.get(segment.type)
      return extension ? holding(qq.world.media, segment, open(qq, String(segment.data.file), extension)) : segment
    })
  const given = message.flatMap((segment) => read(qq, chat, segment))
  if (given.length === 0) qq.crash('the message is empty')
  const nodes = given.filter(isNode)
  if (qq.dialect.postsForwardItems) {
    for (const { data } of nodes) qq.cause.recall({ messageId: post(qq, chat, store(data.content as RawSegment[])).id })
  }
  const { seq, time } = post(
    qq,
    chat,
    nodes.length > 0 ? [mergeNodes(qq.world, chat, nodes, store)] : store(given),
    given,
  )
  return { message_seq: seq, time: inSeconds(time) }
}

export const sendingHandlers: Handlers = {
  send_group_message: ({ group_id, message }, qq) => send(qq, groupChat(group_id), message),
  send_private_message: ({ user_id, message }, qq) => send(qq, privateChat(user_id), message),
}
