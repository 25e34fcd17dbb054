import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { type GroupRole, groupChat, privateChat } from '../../qq/chat.ts'
import { displayName } from '../../qq/roster.ts'
import { atSegment, type Segment, textSegment } from '../../qq/segments.ts'
import { groupId, namedGroupId, spokenGroupId } from '../../runtime/fields/chats.ts'
import { exactlyOne } from '../../runtime/fields/choice.ts'
import { declareMentions, declareMessages } from '../../runtime/fields/disturbance.ts'
import { identifyFriend, identifyMember, numberOrName } from '../../runtime/fields/members.ts'
import { messagesReference } from '../../runtime/fields/segments.ts'
import { Reference } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'
import { drawMembers, EVERY_ROLE } from '../members/random-members.ts'
import { compose, countMessages, deliver, interval, messageText } from './outgoing.ts'

const upTo = (most: number) => z.int().min(1).max(most).default(1)
const exclusions = {
  exclude_self: z.boolean().optional().describe('排除调用者'),
  exclude_bot: z.boolean().optional().describe('默认排除'),
}

export const atUser = defineTool({
  name: 'at_user',
  category: 'message',
  description: '在群里 @ 一个人或全体成员，可以连 @ 几次',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  needs: { qq: 'group messages' },
  input: z
    .object({
      group_id: spokenGroupId,
      user_id: numberOrName.optional().describe('QQ号、名字、sender 或 all'),
      nickname: numberOrName.optional().describe('同 user_id'),
      message: messageText.optional(),
      count: upTo(10).describe('次数'),
      interval,
    })
    .transform(({ group_id, user_id, nickname, message, count, interval }, context) => {
      const segments = compose({ at: user_id ?? exactlyOne({ user_id, nickname }, context), text: message })
      return { group_id, interval, messages: messagesReference(Array(count).fill(segments)) }
    }),
  unused: ({ user_id }) => ({ nickname: user_id }),
  prepare: countMessages,
  summary: '发一条 @ 人的消息',
  run: deliver,
})

const ROLE_CHOICES: Record<'admin' | 'admin_only' | 'owner' | 'member' | 'any', GroupRole[]> = {
  admin: ['owner', 'admin'],
  admin_only: ['admin'],
  owner: ['owner'],
  member: ['member'],
  any: EVERY_ROLE,
}

const drawnMention = { group_id: spokenGroupId, count: upTo(10).describe('人数'), message: messageText.optional() }

export const atRole = defineTool({
  name: 'at_role',
  category: 'message',
  description: '按身份随机 @ 几个群成员',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  needs: { qq: 'group messages' },
  input: z
    .object({
      role: z.enum(['admin', 'admin_only', 'owner', 'member', 'any']).describe('admin 含群主'),
      ...drawnMention,
      ...exclusions,
      send_count: upTo(5).describe('发几次'),
      interval,
    })
    .transform(({ role, ...rest }) => ({ ...rest, roles: ROLE_CHOICES[role] })),
  aliases: {
    random_at: {
      description: '随机 @ 几个群成员',
      input: z
        .object({
          ...drawnMention,
          ...exclusions,
          exclude_admin: z.boolean().optional(),
          exclude_owner: z.boolean().optional(),
        })
        .transform(({ exclude_admin, exclude_owner, ...rest }) => ({
          ...rest,
          send_count: 1,
          roles: EVERY_ROLE.filter((role) => !{ admin: exclude_admin, owner: exclude_owner, member: false }[role]),
        })),
    },
  },
  prepare({ count, send_count, roles }, plan) {
    declareMentions(plan, (roles.every((role) => role === 'owner') ? 1 : count) * send_count)
    declareMessages(plan, send_count)
    plan.showsTarget()
  },
  summary: ({ count, message, send_count }, { quote }) =>
    `随机 @ ${count} 位群成员${message ? `，说${quote(message)}` : ''}${send_count > 1 ? `，连发 ${send_count} 次` : ''}`,
  async run({ count, message = '', send_count, interval, ...pool }, context) {
    const messages: Segment[][] = []
    const mentioned: { user_id: number; name: string }[] = []
    while (messages.length < send_count) {
      const drawn = await drawMembers(pool, count, context)
      mentioned.push(...drawn.map((member) => ({ user_id: member.userId, name: displayName(member) })))
      const mentions = drawn.flatMap(({ userId }) => [atSegment(userId), textSegment(' ')])
      messages.push([...mentions, textSegment(message)])
    }
    return { ...(await deliver({ messages, interval }, context)), mentioned }
  },
})

/** Whom to poke: a member where the call has a group, else a friend. Undefined stands for a random member. */
const poked = (given: string, where: 'group' | 'private' | 'either') =>
  new Reference('content', async (plan) => {
    const who = given === 'sender' ? plan.caller.userId : given
    if (who === undefined) throw new Failure('param', 'user_id：这次调用没有发送者')
    declareMentions(plan, 1)
    if (who === 'random') plan.showsTarget()
    if (where === 'group' || who === 'random' || (where === 'either' && plan.target?.type === 'group')) {
      return { chat: groupChat(plan.groupId), user_id: who === 'random' ? undefined : await identifyMember(plan, who) }
    }
    const chat = privateChat(await identifyFriend(plan, who))
    plan.touch(chat)
    return { chat, user_id: chat.id }
  })

export const pokeUser = defineTool({
  name: 'poke_user',
  category: 'message',
  description: '戳一戳某人',
  effect: 'write',
  role: 'member',
  traits: ['repeatable'],
  needs: { qq: 'poke', through: 'poke segment' },
  input: z
    .object({
      user_id: numberOrName.describe('QQ号、名字、sender 或 random'),
      group_id: namedGroupId.optional(),
      ...exclusions,
    })
    .transform(({ user_id, ...rest }) => ({ ...rest, who: poked(user_id, 'either') })),
  aliases: {
    group_poke: {
      category: 'qzone',
      description: '在群里戳一戳某人',
      input: z
        .object({ group_id: groupId, user_id: numberOrName })
        .transform(({ group_id, user_id }) => ({ group_id, who: poked(user_id, 'group') })),
    },
    friend_poke: {
      category: 'qzone',
      description: '私聊戳一戳好友',
      input: z.object({ user_id: numberOrName }).transform(({ user_id }) => ({ who: poked(user_id, 'private') })),
    },
  },
  summary: ({ who: { user_id } }, { people }) => (user_id ? `戳一戳${people(user_id)}` : '随机戳一位群成员'),
  async run({ who: { chat, user_id }, exclude_bot, exclude_self = true }, context) {
    const pool = { group_id: chat.id, roles: EVERY_ROLE, exclude_bot, exclude_self }
    const [drawn] = user_id ? [] : await drawMembers(pool, 1, context)
    const userId = user_id ?? drawn?.userId ?? 0
    const { qq } = context
    if (chat.type === 'private' || (await qq.has('poke'))) await qq.api.poke(chat, userId)
    else await qq.send(chat, [{ type: 'poke', data: { qq: userId } }])
    return { poked: userId, name: drawn && displayName(drawn) }
  },
})
