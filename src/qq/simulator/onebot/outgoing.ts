import type { Chat } from '../../chat.ts'
import { type RawSegment, textSegment, toSegments } from '../../segments.ts'
import { isNode } from '../forwards.ts'
import type { Draft, Message } from '../messages.ts'
import { storeSent } from './attachments.ts'
import type { PerDialect } from './dialect-names.ts'
import { storeForward } from './forwards.ts'
import type { Qq } from './qq.ts'

const EVERYWHERE = 'text at reply face image record video json dice rps forward node'
const SENDABLE: PerDialect<string[]> = {
  default: `${EVERYWHERE} file mface music share location contact xml markdown`.split(' '),
  napcat: `${EVERYWHERE} file mface music location contact markdown`.split(' '),
  llonebot: `${EVERYWHERE} file mface music contact shake`.split(' '),
  lagrange: `${EVERYWHERE} file mface music location xml poke markdown keyboard`.split(' '),
  'go-cqhttp': `${EVERYWHERE} music share xml poke tts`.split(' '),
}
const DROPPED_BY_NAPCAT = ['xml', 'poke']

export const EMPTY_MESSAGE = {
  default: 'message is empty',
  napcat: '消息体无法解析, 请检查是否发送了不支持的消息类型',
  'go-cqhttp': 'EMPTY_MSG_ERROR 消息为空',
}

/** A `message` parameter as segments. */
export function readMessage(qq: Qq, message: unknown, autoEscape = false): RawSegment[] {
  if (typeof message !== 'string') return toSegments(message)
  // SnowLuma does this even to text that it was told to escape.
  if (qq.is('snowluma') && message.startsWith('[')) {
    try {
      const segments = toSegments(JSON.parse(message))
      if (segments.length > 0) return segments
    } catch {}
  }
  return autoEscape && message ? [textSegment(message)] : toSegments(message)
}

/** The bot speaks, if the implementation and QQ let it. */
export function send(qq: Qq, chat: Chat, given: RawSegment[], viaGroupId?: number): Message {
  const segments = sendable(qq, given)
  if (segments.length === 0) qq.refuse(EMPTY_MESSAGE)
  if (segments.some(isNode) && !segments.every(isNode) && qq.is('napcat'))
    qq.refuse('转发消息不能和普通消息混在一起发送')
  const store = (each: RawSegment[]) => sendable(qq, each).map((segment) => storeSent(qq, segment))
  const stored = segments.some(isNode) ? [storeForward(qq, chat, segments.filter(isNode), store)] : store(segments)
  return post(qq, { chat, viaGroupId, segments: stored }, segments)
}

/** QQ's half of sending. `asGiven` is the message before its media was stored. */
export function post(qq: Qq, draft: Omit<Draft, 'userId'>, asGiven: RawSegment[]): Message {
  checkMaySpeak(qq, draft.chat)
  return qq.cause.send(draft, asGiven)
}

function sendable(qq: Qq, segments: RawSegment[]): RawSegment[] {
  return segments.filter(({ type, data }) => {
    if (qq.is('lagrange') && [data.qq, data.id, data.user_id].some((id) => typeof id === 'number')) {
      qq.refuse('an id inside a segment must be a string', 'param')
    }
    if (type === 'json' && typeof data.data !== 'string' && !qq.is('napcat')) qq.refuse('json data must be a string')
    if (type === 'dice' && qq.is('go-cqhttp') && !data.value) return false
    if (qq.pick(SENDABLE).includes(type)) return type !== 'text' || Boolean(String(data.text ?? ''))
    if (qq.is('napcat') && !DROPPED_BY_NAPCAT.includes(type)) qq.refuse(`未知的消息类型：${type}`)
    return false
  })
}

function checkMaySpeak(qq: Qq, chat: Chat): void {
  const reject = (code: number, reason: string, others?: object): never =>
    qq.refuse({
      default: reason,
      snowluma: `send ${chat.type} message rejected: result=${code} err=${reason}`,
      'go-cqhttp': 'SEND_MSG_API_ERROR 请参考 go-cqhttp 端输出',
      ...others,
    })
  if (chat.type === 'private') {
    if (!qq.world.people.has(chat.id)) reject(9002, 'user not found', { napcat: '无法获取用户信息' })
    return
  }
  const group = qq.world.group(chat.id) ?? reject(9002, 'not in group', { 'go-cqhttp': 'GROUP_NOT_FOUND 群聊不存在' })
  if (qq.world.isBotMuted(group)) reject(9003, '机器人已被禁言')
}
