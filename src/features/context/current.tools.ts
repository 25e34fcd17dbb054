import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { DAY } from '../../core/time.ts'
import { history } from '../../history/history.ts'
import { quotedId, transcriber } from '../../history/transcript.ts'
import { accountId } from '../../qq/account-id.ts'
import { groupChat } from '../../qq/chat.ts'
import { describeSegments } from '../../qq/describe.ts'
import type { Message } from '../../qq/events.ts'
import { displayName } from '../../qq/roster.ts'
import { asNumber } from '../../qq/values.ts'
import type { Caller } from '../../runtime/caller.ts'
import { groupId } from '../../runtime/fields/chats.ts'
import { defineTool } from '../../runtime/tool.ts'
import { personas } from '../personas/personas.ts'

const MOST_ACTIVE = 5
const MOST_MENTIONED = 30

function wakingMessage({ message }: Caller) {
  if (message) return message
  throw new Failure('unsupported', '这一轮不是由某条消息引起的')
}

export const getCurrentContext = defineTool({
  name: 'get_current_context',
  category: 'context',
  description: '查现在在哪个会话、是谁在说话、他是什么身份',
  effect: 'read',
  role: 'member',
  needs: { chat: true },
  input: z.object({}),
  run: (_args, { caller: { userId, groupRole, message }, role, target, use }) => ({
    chat_type: target.type,
    group_id: target.type === 'group' ? target.id : undefined,
    user_id: userId,
    name: message && displayName(message.sender),
    role,
    group_role: target.type === 'group' ? groupRole : undefined,
    message_id: message?.id,
    reply_to: message && quotedId(message),
    self_id: use(accountId).known,
    persona: use(personas).of(target).name,
    time: new Date(),
  }),
})

export const getReplyMessage = defineTool({
  name: 'get_reply_message',
  category: 'context',
  description: '取当前消息引用的那条消息，以及它又引用的',
  effect: 'read',
  role: 'member',
  needs: { chat: true },
  input: z.object({ include_chain: z.boolean().default(true), max_depth: z.int().min(1).max(20).default(3) }),
  async run({ include_chain, max_depth }, { caller, use }) {
    const message = wakingMessage(caller)
    const rows = []
    const seen = new Set([message.id])
    let id = quotedId(message)
    while (id && !seen.has(id) && rows.length < (include_chain ? max_depth : 1)) {
      seen.add(id)
      const quoted = await use(transcriber).quoted(message.chat, id)
      if (!quoted || quoted.isRecalled) {
        const gap = quoted ? '已撤回' : '已取不到'
        if (rows.length === 0) throw new Failure(quoted ? 'denied' : 'onebot', `引用的消息${gap}`)
        rows.push({ message_id: id, gap })
        break
      }
      rows.push(toRow(quoted))
      id = quotedId(quoted)
    }
    const [quoted, ...earlier] = rows
    return { has_reply: quoted !== undefined, ...quoted, earlier: earlier.length > 0 ? earlier : undefined }
  },
})

const toRow = ({ id, time, sender, segments }: Message) => ({
  message_id: id,
  time,
  user_id: sender.userId,
  name: displayName(sender),
  text: describeSegments(segments),
})

export const getAtMembers = defineTool({
  name: 'get_at_members',
  category: 'context',
  description: '列出当前消息 @ 了哪些人',
  effect: 'read',
  role: 'member',
  needs: { chat: true },
  input: z.object({}),
  async run(_args, { caller, qq }) {
    const { chat, segments, selfId } = wakingMessage(caller)
    const targets = segments.flatMap(({ type, data }) => (type === 'at' ? [data.qq] : []))
    const userIds = [...new Set(targets.map(asNumber))].filter((userId) => userId > 0 && userId !== selfId)
    const roster = chat.type === 'group' && userIds.length > 0 ? await qq.api.listMembers(chat.id) : []
    const members = userIds.slice(0, MOST_MENTIONED).map((userId) => {
      const member = roster.find((each) => each.userId === userId)
      return { user_id: userId, name: member && displayName(member), role: member?.role }
    })
    return { at_all: targets.includes('all'), at_bot: targets.map(asNumber).includes(selfId), members }
  },
})

export const getGroupContext = defineTool({
  name: 'get_group_context',
  category: 'context',
  description: '看一个群的概况：群名、人数、机器人的身份、一天内谁最活跃',
  effect: 'read',
  role: 'member',
  input: z.object({ group_id: groupId }),
  async run({ group_id }, { qq, use }) {
    const chat = groupChat(group_id)
    const [group, bot] = await Promise.all([qq.api.getGroup(group_id), qq.api.findMember(group_id, await qq.selfId())])
    const speakers = await use(history).countsBySpeaker(chat, { since: new Date(Date.now() - DAY) })
    const activity = {
      stored_messages_24h: speakers.reduce((sum, { count }) => sum + count, 0),
      most_active: speakers.slice(0, MOST_ACTIVE).map(({ userId, name, count }) => ({ user_id: userId, name, count })),
    }
    return {
      ...group,
      bot_role: bot?.role,
      bot_card: bot?.card,
      persona: use(personas).of(chat).name,
      ...(speakers.length > 0 ? activity : {}),
    }
  },
})
