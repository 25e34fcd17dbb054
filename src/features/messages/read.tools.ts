import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import type { Message } from '../../qq/events.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { eitherChat } from '../../runtime/fields/chats.ts'
import { messageNumber, storeOf, unixSeconds } from '../../runtime/fields/messages.ts'
import type { Reference } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'
import { messageRow, NO_PROTOBUF } from './message-row.ts'
import { locatedMessageOr } from './which-message.ts'

const SEARCHED_MESSAGES = 500

interface Wanted {
  message_id: Reference<number> | undefined
  seq?: number
  time?: number
  count?: number
  include_raw?: boolean
  include_proto?: boolean
}

/** With an id, or a place in a chat's history, or else the quoted or the current message. */
const wantedId = (id: number | undefined, isByPlace: boolean) =>
  id === undefined && isByPlace ? undefined : locatedMessageOr('quoted or current')(id)

/** The implementation forgets messages that the store still has, and may not say that one was recalled. */
async function byId(id: number, { qq, scope, caller }: ToolContext): Promise<Message> {
  const store = await storeOf({ scope })
  const stored = store?.find(id, caller.chat)
  if (stored?.isErased) return stored
  try {
    const fetched = await qq.api.getMessage(id)
    return fetched.chat && store?.isRecalled(fetched.chat, id) ? { ...fetched, segments: [] } : fetched
  } catch (error) {
    if (stored && error instanceof Failure) return stored
    throw error
  }
}

/** Where the implementation's time cannot be trusted: the one that we heard, or none. */
async function timeOf({ id, time }: Message, { qq, scope, caller }: ToolContext): Promise<Date | undefined> {
  if (caller.verbatim || (await qq.has('time of fetched message'))) return time
  return (await storeOf({ scope }))?.find(id, caller.chat)?.time
}

/** The `count` messages that end at a sequence number or a time, among the chat's latest. */
async function byPlace({ seq, time, count = 1 }: Omit<Wanted, 'message_id'>, { scope, qq, target }: ToolContext) {
  const { latestMessages } = await import('../../history/lookup.ts')
  const isAnchored = seq !== undefined || time !== undefined
  const { messages } = await latestMessages(scope, qq, target, isAnchored ? SEARCHED_MESSAGES : count)
  const last = messages.findLastIndex((message) =>
    seq === undefined ? +message.time <= (time ?? Infinity) * 1000 : message.sequence === seq,
  )
  if (last < 0) throw new Failure('onebot', `目标不存在：最近的 ${messages.length} 条消息里没有这一条`)
  return messages.slice(Math.max(0, last + 1 - count), last + 1)
}

/** The `count` messages that end at the one with that id. */
async function endingAt(id: number, count: number, { scope, qq, caller }: ToolContext) {
  const { findMessage, latestMessages } = await import('../../history/lookup.ts')
  const last = await findMessage(scope, qq, id, caller.chat)
  if (!last.chat) throw new Failure('unsupported', `协议端没有说消息 ${id} 在哪个会话`, { hint: '用 get_chat_history' })
  return [...(await latestMessages(scope, qq, last.chat, count - 1, last)).messages, last]
}

export const getMsg = defineTool({
  name: 'get_msg',
  category: 'message',
  description: '按 ID 取一条消息',
  effect: 'read',
  role: 'member',
  needs: { qq: 'getMessage' },
  input: z
    .object({
      message_id: messageNumber.optional().describe('默认被引用的消息'),
      ...eitherChat,
      seq: z.int().positive().optional().describe('改按序号找'),
      time: unixSeconds.optional().describe('改按 Unix 秒找'),
      count: z.int().min(1).max(100).optional().describe('连同之前的共几条'),
      include_raw: z.boolean().optional(),
    })
    .transform(({ message_id, ...rest }): Wanted => {
      const isByPlace = [rest.seq, rest.time, rest.count].some((value) => value !== undefined)
      return { ...rest, message_id: wantedId(message_id, isByPlace) }
    }),
  unused: ({ message_id, seq }) => ({ seq: message_id, time: message_id ?? seq }),
  aliases: {
    get_message_record: {
      description: '取一条消息的完整记录，含原始消息段',
      input: z
        .object({
          message_id: messageNumber.optional().describe('默认当前消息').transform(locatedMessageOr('current')),
          include_proto: z.boolean().optional(),
        })
        .transform((args) => ({ ...args, include_raw: true })),
    },
  },
  prepare({ message_id, count = 1 }, plan) {
    if (!message_id || count > 1) plan.readsBack()
  },
  async run({ message_id, include_raw: raw, include_proto, ...place }, context) {
    const toRow = (message: Message & { isRecalled?: boolean }) => ({
      message_id: message.id,
      group_id: message.chat?.type === 'group' ? message.chat.id : undefined,
      ...messageRow(message, { raw }),
      recalled: message.isRecalled || undefined,
      note: include_proto ? NO_PROTOBUF : undefined,
    })
    if (!message_id) return (await byPlace(place, context)).map(toRow)
    if (place.count && place.count > 1) return (await endingAt(message_id, place.count, context)).map(toRow)
    const message = await byId(message_id, context)
    return { ...toRow(message), message_id, time: await timeOf(message, context) }
  },
})
