import type { OutgoingSegment } from '@saltify/milky-types'
import { Failure } from '../../../core/failure.ts'
import { StorageFailure } from '../../../store/database.ts'
import type { Chat } from '../../chat.ts'
import type { Cover } from '../../operations/messages.ts'
import type { SendNow } from '../../outbox/outbox.ts'
import type { Segment } from '../../segments.ts'
import { asNumber } from '../../values.ts'
import type { Milky } from '../calls.ts'
import { type Destination, toForward, toOutgoing } from '../outgoing.ts'
import { getImage } from './files.ts'
import { getMessage } from './messages.ts'
import { sceneOf } from './scene.ts'

const countMedia = (segments: readonly { type: string }[]) =>
  segments.filter(({ type }) => ['image', 'record', 'video'].includes(type)).length

async function destinationOf(bot: Milky, chat: Chat): Promise<Destination> {
  const [ids, dialect, message_scene] = await Promise.all([bot.ids(), bot.dialect(), sceneOf(bot, chat)])
  return {
    message_scene,
    peer_id: chat.id,
    selfId: ids.selfId,
    dialect,
    placeOf: (messageId) => ids.placeOf(messageId),
    linkTo: async (file) => (await getImage(bot, { file })).url,
  }
}

export async function prepareMessage(bot: Milky, chat: Chat, segments: readonly Segment[]): Promise<SendNow> {
  const to = await destinationOf(bot, chat)
  const message = await toOutgoing(segments, to)
  return () => send(bot, to, message)
}

export async function prepareForward(bot: Milky, chat: Chat, nodes: readonly Segment[], cover: Cover = {}) {
  const to = await destinationOf(bot, chat)
  const forward = await toForward(nodes, cover, to)
  return () => send(bot, to, [forward])
}

async function send(bot: Milky, to: Destination, message: OutgoingSegment[]): Promise<number | undefined> {
  const { message_scene, peer_id } = to
  const bytes = JSON.stringify(message).length
  const sent = await (message_scene === 'group'
    ? bot.write('send_group_message', { group_id: peer_id, message }, bytes)
    : bot.write('send_private_message', { user_id: peer_id, message }, bytes))
  const message_seq = asNumber(sent.message_seq)
  if (!message_seq) return undefined
  const stamp = { senderId: to.selfId, time: asNumber(sent.time) }
  let id: number
  try {
    id = bot.heard.idsOf(to.selfId).idOfNew({ message_scene, peer_id, message_seq }, stamp)
  } catch (error) {
    // The message has gone, so a full disk costs it only its id.
    if (error instanceof StorageFailure) return undefined
    throw error
  }
  if (to.dialect.dropsMedia && countMedia(message) > 0) await checkMediaArrived(bot, id, countMedia(message))
  return id
}

async function checkMediaArrived(bot: Milky, messageId: number, expected: number): Promise<void> {
  // The message has left, so failing to read it back is no reason to call the send a failure.
  const arrived = await getMessage(bot, messageId).catch(() => undefined)
  const lost = arrived ? expected - countMedia(arrived.segments) : 0
  if (lost <= 0) return
  throw new Failure('onebot', `消息 ${messageId} 已发出，但协议端漏掉了其中 ${lost} 个图片、语音或视频`, {
    hint: '不要整条重发；查看协议端的日志，语音和视频需要它装好 FFmpeg',
    outcomeUnknown: true,
  })
}
