import { setImmediate as breathe } from 'node:timers/promises'
import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { noteRead, untraced } from '../../core/provenance.ts'
import { mapInSlices } from '../../core/slices.ts'
import { clip } from '../../core/text.ts'
import { MINUTE, timeInZone } from '../../core/time.ts'
import { gaps } from '../../history/gaps.ts'
import { history, type Period } from '../../history/history.ts'
import type { StoredMessage } from '../../history/tables.ts'
import { defuse, MESSAGE_CHARS, transcriber } from '../../history/transcript.ts'
import { describeChat } from '../../qq/chat.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { namedGroupId } from '../../runtime/fields/chats.ts'
import { onCallersAccount } from '../../runtime/payer.ts'
import { defineTool } from '../../runtime/tool.ts'
import { shownAs } from '../../runtime/values.ts'
import { periodOf } from './period.ts'
import { digestSource, digestStore } from './store.ts'
import { type Section, Summariser } from './summariser.ts'

const MOST_MESSAGES = 20_000
const MESSAGES_AT_ONCE = 500
const REASON_CHARS = 120

const moment = z.string().trim().max(40).optional()

export const summarizeChat = defineTool({
  name: 'summarize_chat',
  category: 'message',
  description: '总结一段时间里的全部聊天，默认今天；几千条也只需调用一次',
  effect: 'read',
  role: 'member',
  needs: { configured: 'models.chat' },
  timeoutMs: 4 * MINUTE,
  input: z.object({
    group_id: namedGroupId.optional(),
    since: moment.describe('如 昨天、3小时前、2027-01-01 08:00；默认今天 0 点'),
    until: moment.describe('默认现在'),
    focus: z.string().trim().max(200).optional().describe('特别关心的话题或人，没有就不填'),
  }),
  prepare: (_args, plan) => plan.readsBack(),
  async run(args, context) {
    const { scope, use, target, timezone } = context
    const period = periodOf(args, timezone)
    const messages = await messagesIn(period, context)
    const isLong = (message: StoredMessage) => use(transcriber).content(message).length > MESSAGE_CHARS
    const tooLong = new Set(await mapInSlices(messages, (message) => isLong(message) && message))
    const summariser = new Summariser(scope, onCallersAccount(context), timezone)
    // The summaries stand for the messages, so that a turn is not linked to thousands of them.
    const written = await untraced(() => summariser.summarise(messages))
    const focused = args.focus ? await focusOn(args.focus, written, summariser) : undefined
    const sections = written.map((section) => unlessErased(section, context))
    const covered = sections.flatMap((section) => (section.digest ? section.messages : []))
    if (covered.length === 0 && sections[0]?.failure) throw sections[0].failure
    noteRead(sections.flatMap(({ digest }) => (digest ? digestSource(digest) : [])))

    const lines = sections.map((section) => {
      const said = section.digest ? section.digest.text : `没能总结：${reasonOf(section.failure)}`
      return `【${summariser.spanOf(section)}，${section.messages.length} 条】${said}`
    })
    const isFocusStale = sections.some((section, index) => section !== written[index])
    const summary = [!isFocusStale && focused, ...lines].filter(Boolean).join('\n')
    const missed = messages.length - covered.length
    const long = covered.filter((message) => tooLong.has(message)).length
    const notes = [
      missed > 0 && `有 ${missed} 条没能总结，回答时要说明`,
      long > 0 && `有 ${long} 条很长，只读了前 ${MESSAGE_CHARS} 字`,
      messages.length === 0 && '没有保存这段时间的消息；机器人没在听时的消息，用 get_chat_history 向协议端要',
      use(gaps).describe(target, period),
    ]
    const note = notes.filter(Boolean).join('\n') || undefined
    const span = [period.since, period.until].map((time) => timeInZone(time, timezone)).join(' 到 ')
    const speakers = new Set(covered.map(({ sender }) => sender.userId)).size
    const heading = `${describeChat(target)}，${span}：总结了 ${speakers} 人的 ${covered.length} 条消息`
    const text = [heading, note, summary].filter(Boolean).join('\n')
    return shownAs({ summary, count: covered.length, missed, speakers, ...period, note }, () => text)
  },
})

async function messagesIn(period: Period, { use, target }: ToolContext): Promise<StoredMessage[]> {
  await use(gaps).fill(target)
  const messages: StoredMessage[] = []
  for (;;) {
    const next = { ...period, afterRecord: messages.at(-1)?.record, limit: MESSAGES_AT_ONCE }
    const page = untraced(() => use(history).search(target, { ...next, order: 'oldest' }))
    if (messages.push(...page) > MOST_MESSAGES)
      throw new Failure('limit', `这段时间的消息超过了 ${MOST_MESSAGES} 条`, { hint: '用 since 和 until 分几次总结' })
    // Messages fetched after an outage were stored after newer ones.
    if (page.length < MESSAGES_AT_ONCE) return messages.sort((a, b) => a.time.getTime() - b.time.getTime())
    await breathe()
  }
}

async function focusOn(focus: string, sections: Section[], summariser: Summariser) {
  if (!sections.some(({ digest }) => digest)) return undefined
  const label = `关于“${defuse(focus)}”`
  try {
    const { text, quoted } = await untraced(() => summariser.focusOn(focus, sections))
    return `${label}（据各段摘要和 ${quoted.length} 条原话）：${text}`
  } catch (error) {
    if (error instanceof Failure) return `${label}没能单独总结：${reasonOf(error)}`
    throw error
  }
}

/** A message may be recalled while the model is writing. */
function unlessErased(section: Section, { use }: ToolContext): Section {
  if (!section.digest || use(digestStore).has(section.digest)) return section
  return { messages: section.messages, failure: new Failure('service', '其中有消息刚被撤回，再调用一次即可') }
}

const reasonOf = ({ message }: Failure) => defuse(clip(message, REASON_CHARS))
