import type { RawSegment } from '../../../qq/segments.ts'
import { currentCall } from '../../custom/guest/calls.ts'
import { reply } from '../chatai/api.ts'
import { bot, getMessage, pickGroup, pickMember, pickUser } from './bot.ts'
import { flatten, segment } from './messages.ts'

export const isMaster = () => currentCall()?.facts.role === 'owner'

/** The message that the call came from, as Yunzai shapes it. Null outside a chat. */
export function getEvent() {
  const { chat, userId: user_id, message, groupRole: role } = currentCall()?.facts ?? {}
  if (!chat) return null
  const group_id = chat.type === 'group' ? chat.id : undefined
  const segments: RawSegment[] = message?.segments ?? []
  const dataOf = (wanted: string) => segments.flatMap(({ type, data }) => (type === wanted ? [data] : []))
  const quoted = dataOf('reply')[0]?.id
  const mentioned = dataOf('at').map(({ qq }) => Number(qq))
  const pictures = dataOf('image').map(({ url, file }) => url ?? file)
  return {
    ...{ user_id, group_id, self_id: bot.uin, message_id: message?.id, time: message?.time, message_type: chat.type },
    message: segments.map(flatten),
    raw_message: message?.cq ?? '',
    msg: segments
      .map(({ type, data }) => (type === 'text' ? data.text : ''))
      .join('')
      .trim(),
    at: mentioned.findLast((id) => id && id !== bot.uin),
    atBot: mentioned.some((id) => id === bot.uin),
    img: pictures.length > 0 ? pictures : undefined,
    sender: { user_id, nickname: message?.nickname, card: message?.card, role },
    ...{ isGroup: chat.type === 'group', isPrivate: chat.type === 'private', isMaster: isMaster(), bot },
    group: group_id && pickGroup(group_id),
    member: group_id && user_id && pickMember(group_id, user_id),
    friend: group_id ? undefined : pickUser(chat.id),
    source: quoted ? { message_id: quoted } : undefined,
    reply: (content: unknown, quote?: boolean, options?: { at?: boolean }) =>
      reply(options?.at && group_id && user_id ? [segment.at(user_id), ' ', content].flat() : content, quote),
    async getReply() {
      const found = quoted ? await getMessage(quoted) : null
      return found && { ...found, message: found.message.map(flatten) }
    },
  }
}
