import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { withoutSplitEnd } from '../../core/text.ts'
import { gaps } from '../../history/gaps.ts'
import { history } from '../../history/history.ts'
import type { FoundMessage } from '../../history/lookup.ts'
import { defuse, transcriber } from '../../history/transcript.ts'
import { describeChat } from '../../qq/chat.ts'
import { searchesByMeaning } from '../../retrieval/meaning.ts'
import { MAX_QUERY_CHARS } from '../../retrieval/substring-index.ts'
import { keywordsOf } from '../../retrieval/tokens.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { namedGroupId } from '../../runtime/fields/chats.ts'
import { memberId } from '../../runtime/fields/members.ts'
import { locatedMessage } from '../../runtime/fields/messages.ts'
import type { Resolved } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'
import { listMessages } from './listing.ts'

const PREVIEW_CHARS = 160
const READ_CHARS = 4000
const MOST_WORDINGS = 10

const wording = z.string().max(MAX_QUERY_CHARS)
const moment = z.string().max(40).optional()
const neighbours = z.int().min(0).max(20).optional()

const input = z.object({
  action: z.enum(['search', 'recent', 'read', 'context']).optional(),
  query: z
    .union([z.array(wording).max(MOST_WORDINGS), wording])
    .optional()
    .describe('不知原话就一次给几种说法，如 ["请假","不来了","去不了"]，任一命中即可；空格分隔的词须同时出现'),
  who: memberId.optional(),
  after: moment.describe('如 2027-01-01 08:00'),
  before: moment,
  order: z.enum(['newest', 'oldest']).optional(),
  limit: z.int().min(1).max(100).optional(),
  offset: z.int().min(0).optional(),
  snapshot: z.int().optional(),
  record: locatedMessage.optional().describe('消息的 # 号'),
  context_before: neighbours,
  context_after: neighbours,
  group_id: namedGroupId.optional(),
})
type Arguments = Resolved<z.output<typeof input>>

export const recallChat = defineTool({
  name: 'recall_chat',
  category: 'message',
  description: '按关键词、发言人或时间查聊天记录；context 看某条的前后文，read 读全文',
  effect: 'read',
  role: 'member',
  input,
  unused: ({ record, action = record ? 'context' : 'search' }) =>
    action === 'search' || action === 'recent'
      ? { record: true, context_before: true, context_after: true }
      : { query: true, who: true, after: true, before: true, order: true, limit: true },
  prepare({ record }, plan) {
    plan.readsBack()
    if (!record && !plan.caller.chat) plan.touchEvery()
  },
  run(args, context) {
    const { record, action = record ? 'context' : 'search' } = args
    if (action === 'search' || action === 'recent') return search(args, context)
    if (!record) throw new Failure('param', `${action} 需要 record，即消息的 # 号`)
    return action === 'read' ? read(record, args, context) : surroundings(record, args, context)
  },
})

async function search(args: Arguments, { scope, use, targetIfAny: target, reaches, timezone, caller }: ToolContext) {
  const { action, query, who, order, offset = 0, limit = 10 } = args
  const chats = target ? [target] : use(history).chats().filter(reaches)
  const active = target ? chats : use(gaps).worthFilling(chats)
  await Promise.all(active.map((chat) => use(gaps).fill(chat)))
  const latest = target ? use(history).recent(target, 1)[0]?.record : use(history).lastRecord
  const snapshot = args.snapshot ?? latest
  const period = await periodOf(args, timezone)
  if (period.since && period.until && period.since >= period.until) {
    throw new Failure('param', 'after 要早于 before', { hint: '只写日期是指那天 0 点；查一整天，before 写第二天' })
  }
  const wordings = [...new Set([query ?? []].flat())].filter((each) => keywordsOf(each).length > 0)
  const wanted = { query: wordings, userId: who, order, offset, ...period, limit: limit + 1, upToRecord: snapshot }
  const canRank = wordings.length > (searchesByMeaning(scope) ? 0 : 1) && !order && action !== 'recent'
  const best = canRank ? await use(history).searchBest(chats, wanted) : undefined
  const found = best?.messages ?? use(history).search(chats, wanted)
  const shown = found.slice(0, limit)
  const isReversed = action === 'recent' && order !== 'oldest'
  if (isReversed) shown.reverse()
  // Messages fetched after an outage may have been stored after the first new ones.
  const direction = action === 'recent' || order === 'oldest' ? 1 : -1
  if (!best) shown.sort((a, b) => direction * (+a.time - +b.time))
  const next_offset = found.length > limit ? offset + limit : null
  const readOn = ({ length }: readonly unknown[]) => `还有更多：加上 offset=${offset + length}、snapshot=${snapshot}`
  const more = next_offset === null ? closingOf(wordings, offset + shown.length, best) : readOn(shown)
  const overflow = { keeps: isReversed ? 'last' : 'first', note: readOn } as const
  const advice = latest || !target ? more : `没有保存过${describeChat(target)} 的消息；用 get_chat_history 向协议端要`
  const note = [use(gaps).describe(active, period), advice].filter(Boolean).join('\n') || undefined
  const focus = wordings.flatMap(keywordsOf)
  const skims = action === 'recent' && !query && !who && caller.turn !== undefined
  const listing = { maxChars: PREVIEW_CHARS, focus, note, overflow, skims, acrossChats: !target }
  return listMessages(scope, shown, listing, { next_offset, snapshot })
}

/** What to say after the last result. */
function closingOf(wordings: string[], count: number, best?: { isPartial: boolean; isByMeaning: boolean }) {
  if (best?.isPartial) return '更早的没有排进来：加上 order=newest 按时间查'
  if (count === 0 && wordings.length === 1 && !best?.isByMeaning) return '只按字面查了；可以把几种说法列成 query 再查'
  return undefined
}

function read(message: FoundMessage, { offset = 0 }: Arguments, { use }: ToolContext) {
  const whole = use(transcriber).content(message)
  const text = withoutSplitEnd(whole.slice(offset, offset + READ_CHARS))
  const end = offset + text.length
  return {
    message_id: message.id,
    time: message.time,
    user_id: message.sender.userId,
    text: text.split('\n').map(defuse).join('\n'),
    recalled: message.isRecalled || undefined,
    next_offset: end < whole.length ? end : undefined,
  }
}

function surroundings(message: FoundMessage, args: Arguments, { scope, use }: ToolContext) {
  const { chat, record } = message
  if (!chat || !record) return listMessages(scope, [message], { note: '这条消息不在保存的记录里，没有前后文' })
  const before = use(history).recent(chat, args.context_before ?? 3, record)
  const after = use(history).following(chat, args.context_after ?? 3, record)
  const note = message.isRecalled ? `#${message.id} 已被撤回` : undefined
  return listMessages(scope, [...before, message, ...after], { note })
}

async function periodOf({ after, before }: Arguments, zone: string): Promise<{ since?: Date; until?: Date }> {
  if (!after && !before) return {}
  const { PAST_HINT, parseSince, parseUntil } = await import('../../time-phrases/past.ts')
  const present = { now: Date.now(), zone }
  const since = after ? new Date(parseSince(after, present)) : undefined
  if (since && since.getTime() > present.now && !/\d{4}/.test(after?.normalize('NFKC') ?? ''))
    throw new Failure('param', `“${after}”还没有到`, { hint: PAST_HINT })
  return { since, until: before ? new Date(parseUntil(before, present, since?.getTime())) : undefined }
}
