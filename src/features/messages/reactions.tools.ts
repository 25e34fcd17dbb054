import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { faceName } from '../../qq/faces.ts'
import { namedGroupId } from '../../runtime/fields/chats.ts'
import { messageId, messageNumber, storeOf } from '../../runtime/fields/messages.ts'
import { defineTool } from '../../runtime/tool.ts'
import { sample } from '../members/random-members.ts'
import { locatedMessageOr } from './which-message.ts'

const MEMBERS_REACTIONS = 5
/** Friendly faces that QQ offers as reactions. */
const FOR_ANY_MESSAGE = '4 14 21 49 63 66 76 78 79 99 124 144 147 175 179 182 201 271 277 319'.split(' ')
const FIRST_EMOJI = 0x2000

/** One of QQ's face ids, or an emoji as itself or as its code point. */
const emojiId = z
  .string()
  .trim()
  .regex(/^(\d{1,7}|\p{Extended_Pictographic}\ufe0f?)$/u, '应为表情 ID 或一个 emoji')
  .describe('76 赞、66 爱心，或一个 emoji')
  .transform((given) => (/^\d/.test(given) ? given : String(given.codePointAt(0))))

const nameOf = (id: string) =>
  Number(id) >= FIRST_EMOJI && Number(id) <= 0x10ffff ? String.fromCodePoint(Number(id)) : faceName(id)

const targetMessage = messageNumber.optional().describe('默认当前消息').transform(locatedMessageOr('current'))

export const setMsgEmojiLike = defineTool({
  name: 'set_msg_emoji_like',
  category: 'message',
  description: '给一条消息贴表情回应，或取消',
  effect: 'write',
  role: 'member',
  needs: { qq: 'react' },
  input: z
    .object({ message_id: targetMessage, emoji_id: emojiId, set: z.boolean().default(true) })
    .transform(({ emoji_id, ...rest }) => ({ ...rest, emoji: emoji_id as string | { random: number } })),
  aliases: {
    message_reaction: {
      description: '给一条消息贴表情回应',
      input: z
        .object({
          message: messageId,
          emoji_id: emojiId,
          end_turn: z.boolean().default(true).describe('贴完就结束本轮'),
        })
        .transform(({ message, emoji_id }) => ({ message_id: message, emoji: emoji_id, set: true })),
    },
    set_msg_reaction: {
      category: 'bltools',
      description: '给一条消息随机贴几个表情',
      input: z
        .object({ message_id: targetMessage, count: z.int().min(1).max(FOR_ANY_MESSAGE.length).default(1) })
        .transform(({ message_id, count }) => ({ message_id, emoji: { random: count }, set: true })),
    },
  },
  prepare({ emoji }, plan) {
    if (typeof emoji !== 'string' && emoji.random > MEMBERS_REACTIONS) {
      plan.require('manager', `一次贴超过 ${MEMBERS_REACTIONS} 个表情`)
    }
  },
  summary: '改动一条消息上的表情回应',
  async run({ message_id, emoji, set }, { qq, scope, caller }) {
    const heardIn = async () => (await storeOf({ scope }))?.find(message_id, caller.chat)?.chat
    const ids = typeof emoji === 'string' ? [emoji] : sample(FOR_ANY_MESSAGE, emoji.random)
    for (const id of ids) await qq.api.react(message_id, id, set, heardIn)
    return { message_id, [set ? 'added' : 'removed']: ids.map((id) => nameOf(id) ?? id) }
  },
})

export const getMsgReactions = defineTool({
  name: 'get_msg_reactions',
  category: 'message',
  description: '查一条消息收到了哪些表情回应；给 emoji_id 查是谁贴的',
  effect: 'read',
  role: 'member',
  needs: { qq: 'listReactors', through: 'react' },
  input: z.object({ message_id: messageId, group_id: namedGroupId.optional(), emoji_id: emojiId.optional() }),
  async run({ message_id, emoji_id }, { qq }) {
    const row = (id: string, users: number[]) => ({ emoji_id: id, emoji: nameOf(id), count: users.length, users })
    if (emoji_id && (await qq.has('listReactors'))) {
      return { reactions: [row(emoji_id, await qq.api.listReactors(message_id, emoji_id))] }
    }
    const counted = await qq.api.countReactions(message_id)
    if (counted) return { reactions: counted.map((each) => ({ ...each, emoji: nameOf(each.emoji_id) })) }
    if (!qq.account.hearsEvents) {
      throw new Failure('unsupported', '这个协议端不能列出一条消息的全部回应', { hint: '填上 emoji_id 逐个查' })
    }
    const heard = [...(qq.account.reported.get('reactions', [message_id]) ?? [])]
    return {
      source: '只含 baibao 在线时听到的回应',
      reactions: heard.flatMap(([id, users]) => (users.size > 0 && id === (emoji_id ?? id) ? row(id, [...users]) : [])),
    }
  },
})

export const markMsgAsRead = defineTool({
  name: 'mark_msg_as_read',
  category: 'message',
  description: '把一条消息标为已读',
  effect: 'write',
  role: 'member',
  needs: { qq: 'markAsRead' },
  input: z.object({ message_id: targetMessage }),
  summary: () => '把一条消息标为已读',
  run: ({ message_id }, { qq }) => qq.api.markAsRead(message_id),
})
