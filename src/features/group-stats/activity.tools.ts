import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { DAY, dayInZone, zoneOffset } from '../../core/time.ts'
import { gaps } from '../../history/gaps.ts'
import { history, type Period, type SpeakerCount } from '../../history/history.ts'
import { groupChat } from '../../qq/chat.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { groupId } from '../../runtime/fields/chats.ts'
import { webOf } from '../../runtime/qq-web.ts'
import { defineTool } from '../../runtime/tool.ts'
import { page, paging } from '../../runtime/values.ts'
import * as stats from './service.ts'

const input = z.object({
  group_id: groupId,
  weekly: z.boolean().optional().describe('近 7 天；默认昨天'),
  today: z.boolean().optional().describe('今天到现在'),
})

const unused = ({ today }: Record<string, unknown>) => ({ weekly: today })

function midnight(daysAgo: number, zone: string): Date {
  const asUtc = Date.parse(dayInZone(Date.now(), zone)) - daysAgo * DAY
  return new Date(asUtc - zoneOffset(asUtc - zoneOffset(asUtc, zone), zone))
}

async function storedSpeakers(
  count: (period: Period) => Promise<SpeakerCount[]>,
  span: 'today' | 'yesterday' | 'week',
  zone: string,
) {
  const today = { since: midnight(0, zone) }
  if (span === 'today') return { period: '今天', speakers: await count(today) }
  if (span === 'week') return { period: '近 7 天', speakers: await count({ since: midnight(6, zone) }) }
  const speakers = await count({ since: midnight(1, zone), until: today.since })
  // On its first day in a group, the bot has nothing from yesterday.
  return speakers.length > 0
    ? { period: '昨天', speakers }
    : { period: '今天（昨天没有记录）', speakers: await count(today) }
}

/** QQ's figures, or where it has none, those of the messages that baibao stored. The result says which. */
async function figures<Result extends object>(
  { group_id, weekly = false, today }: { group_id: number; weekly?: boolean; today?: boolean },
  context: ToolContext,
  fromQq: (weekly: boolean) => Promise<Result>,
  fromStored: (speakers: SpeakerCount[]) => Result,
) {
  let failure: Failure | undefined
  try {
    if (!today) return { period: weekly ? '近 7 天' : '昨天', source: 'QQ 官方统计', ...(await fromQq(weekly)) }
  } catch (error) {
    if (!(error instanceof Failure) || context.signal.aborted) throw error
    failure = error
  }
  await context.use(gaps).fill(groupChat(group_id))
  const store = context.use(history)
  if (store.recent(groupChat(group_id), 1).length === 0) {
    const why = `${failure ? `${failure.message}；` : ''}本地也没有这个群的聊天记录`
    throw new Failure(failure?.kind ?? 'unsupported', why, { hint: '把群写进配置的 groups，baibao start 就会开始记录' })
  }
  const count = (period: Period) => store.countsBySpeaker(groupChat(group_id), period)
  const { period, speakers } = await storedSpeakers(
    count,
    today ? 'today' : weekly ? 'week' : 'yesterday',
    context.timezone,
  )
  const source = `本地聊天记录，只含 baibao 保存下来的消息${failure ? `（QQ 的统计取不到：${failure.message}）` : ''}`
  return { period, source, ...fromStored(speakers) }
}

export const getSpeakRank = defineTool({
  name: 'get_speak_rank',
  category: 'groupStats',
  description: '群发言排行榜：昨天、今天或近 7 天',
  effect: 'read',
  role: 'member',
  input: input.extend(paging),
  unused,
  run({ offset, limit = 20, ...args }, context) {
    const ranking = (rows: { user_id: number; name: string; messages: number }[]) => ({
      ranking: page(rows, { offset, limit }),
    })
    return figures(
      args,
      context,
      async (weekly) => ranking(await stats.getSpeakRank(webOf(context), args.group_id, weekly)),
      (speakers) => ranking(speakers.map(({ userId, name, count }) => ({ user_id: userId, name, messages: count }))),
    )
  },
})

export const getGroupData = defineTool({
  name: 'get_group_data',
  category: 'groupStats',
  description: '群活跃数据：消息数、发言人数、进退群人数',
  effect: 'read',
  role: 'member',
  input,
  unused,
  run: (args, context) =>
    figures<{ messages: number; speakers?: number }>(
      args,
      context,
      (weekly) => stats.getActivity(webOf(context), args.group_id, weekly),
      (speakers) => ({ messages: speakers.reduce((sum, { count }) => sum + count, 0), speakers: speakers.length }),
    ),
})
