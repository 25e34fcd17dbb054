import { setImmediate as breathe } from 'node:timers/promises'
import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { clip } from '../../core/text.ts'
import { DAY, MINUTE, SECOND } from '../../core/time.ts'
import { history } from '../../history/history.ts'
import { defuse, transcriber } from '../../history/transcript.ts'
import { displayName } from '../../qq/roster.ts'
import { MAX_QUERY_CHARS } from '../../retrieval/substring-index.ts'
import { keywordsOf } from '../../retrieval/tokens.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { eitherChat } from '../../runtime/fields/chats.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { defineTool } from '../../runtime/tool.ts'
import { fitting, shownAs, textOf } from '../../runtime/values.ts'
import { listMessages } from '../chat-history/listing.ts'
import { cursorField, readCursor, writeCursor } from './cursor.ts'
import { listening } from './listening.ts'
import { countIncoming, MOST_COUNTED } from './queries.ts'
import { byTime, catchUp, firstOf, nextBatch, readableChats } from './reading.ts'

const LONGEST_WAIT_SECONDS = 600
/** A waiting turn holds up its chat. */
const LONGEST_WAIT_IN_CHAT = 30
const PREVIEW_CHARS = 40

const word = z
  .string()
  .max(MAX_QUERY_CHARS)
  .refine((text) => keywordsOf(text).length > 0, '不能是空白')

function readsEveryChat(plan: CallPlan): void {
  plan.readsBack()
  plan.touchEvery()
}

export const getNewMessages = defineTool({
  name: 'get_new_messages',
  category: 'message',
  description: '收件箱：各群和私聊里 cursor 之后别人发的新消息，不带 cursor 给最近几条',
  effect: 'read',
  role: 'member',
  traits: ['frequent'],
  needs: { rulesOf: 'get_chat_history' },
  timeoutMs: LONGEST_WAIT_SECONDS * SECOND + MINUTE,
  input: z.object({
    cursor: cursorField,
    group_id: eitherChat.group_id.describe('只看这个群'),
    user_id: eitherChat.user_id,
    words: z
      .preprocess((given) => (typeof given === 'string' ? [given] : given), z.array(word).max(20))
      .optional()
      .describe('含任一个词'),
    mentions_only: z.boolean().optional().describe('只要 @我、回复我和私聊'),
    wait_seconds: z.number().min(0).max(LONGEST_WAIT_SECONDS).optional().describe('没有就等，一到即返回'),
  }),
  prepare({ wait_seconds = 0 }, plan) {
    if (plan.caller.turn && wait_seconds > LONGEST_WAIT_IN_CHAT)
      throw new Failure('param', `在聊天里最多等 ${LONGEST_WAIT_IN_CHAT} 秒`, { hint: '要留意更久，用 attention' })
    readsEveryChat(plan)
  },
  async run({ cursor, words = [], mentions_only = false, wait_seconds = 0 }, context) {
    const { scope } = context
    const deadline = performance.now() + wait_seconds * SECOND
    const position = cursor ? readCursor(scope, cursor) : undefined
    const notes = await catchUp(context, position, wait_seconds > 0)
    const whole = await nextBatch(context, { words, mentionsOnly: mentions_only }, position?.record, deadline)

    // A reader with little room gets fewer messages, and the cursor that goes with them.
    return fitting(whole.messages.length, (count) => {
      const { messages, upTo, hasMore } = firstOf(whole, count)
      const note = [...notes, ...(hasMore ? ['还有更多：带上这个 cursor 再取'] : [])].join('\n') || undefined
      const listed = listMessages(scope, byTime(messages), { acrossChats: true, note })
      const next = writeCursor(scope, upTo)
      return shownAs({ ...listed, has_more: hasMore, cursor: next }, `${textOf(listed)}\ncursor: ${next}`)
    })
  },
})

export const listRecentChats = defineTool({
  name: 'list_recent_chats',
  category: 'message',
  description: '最近有消息的群和私聊，各有几条新的（cursor 之后；不带则算一天内）',
  effect: 'read',
  role: 'member',
  traits: ['frequent'],
  needs: { rulesOf: 'get_chat_history' },
  input: z.object({ cursor: cursorField }),
  prepare: (_args, plan) => readsEveryChat(plan),
  async run({ cursor }, context) {
    const { scope, use } = context
    const position = cursor ? readCursor(scope, cursor) : undefined
    const notes = await catchUp(context, position)
    const readable = readableChats(context)
    const groupNames = await namesOfGroups(
      context,
      readable.flatMap(({ type, id }) => (type === 'group' ? id : [])),
    )
    const latest = readable.flatMap((chat) => use(history).recent(chat, 1))
    const chats = []
    for (const message of latest.sort((a, b) => +b.time - +a.time || b.record - a.record)) {
      const { chat, sender, time } = message
      const isGroup = chat.type === 'group'
      const count = countIncoming(scope, chat, position?.record ?? 0, position ? 0 : Date.now() - DAY)
      chats.push({
        group_id: isGroup ? chat.id : undefined,
        user_id: isGroup ? undefined : chat.id,
        name: isGroup ? groupNames.get(chat.id) : sender.userId === chat.id ? sender.nickname : undefined,
        new: count,
        time,
        last: defuse(clip(`${displayName(sender)}：${use(transcriber).content(message)}`, PREVIEW_CHARS)),
      })
      if (count === MOST_COUNTED) await breathe()
    }
    if (chats.some((chat) => chat.new === MOST_COUNTED)) notes.push(`最多数到 ${MOST_COUNTED} 条`)
    return { chats, note: notes.join('；') || undefined }
  },
})

/** The list is worth having without names, as when QQ is out of reach. */
async function namesOfGroups({ qq, use }: ToolContext, ids: number[]): Promise<Map<number, string>> {
  try {
    const groups = use(listening).obstacle ? [] : await qq.api.listGroups({}, ids)
    return new Map(groups.map(({ group_id, group_name }) => [group_id, group_name]))
  } catch (error) {
    if (error instanceof Failure) return new Map()
    throw error
  }
}
