import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { qqNumber } from '../../core/settings.ts'
import { powersIn } from '../../runtime/asking/powers.ts'
import { messageNumber } from '../../runtime/fields/messages.ts'
import { creatorOf } from '../../runtime/standing-rights.ts'
import { defineTool } from '../../runtime/tool.ts'
import { CONDITION_TYPES, type Condition } from './conditions.ts'
import { type Intent, intents } from './intents.ts'

const minutes = z.number().positive().max(240)

const NEEDED: Record<Condition['type'], (keyof Condition)[]> = {
  person: ['people'],
  thread: ['message_id'],
  open_question: ['message_id'],
  topic: ['keywords', 'watch'],
  at: ['minutes'],
}

const condition = z
  .object({
    type: z.enum(CONDITION_TYPES),
    people: z.array(qqNumber).min(1).max(5).optional(),
    message_id: messageNumber.optional(),
    keywords: z.array(z.string().trim().min(1).max(50)).min(1).max(5).optional(),
    watch: z.string().trim().min(1).max(200).optional().describe('用话描述的话题'),
    minutes: minutes.optional(),
  })
  .superRefine((given, context) => {
    if (NEEDED[given.type].some((key) => given[key] !== undefined)) return
    context.addIssue({ code: 'custom', message: `${given.type} 条件需要 ${NEEDED[given.type].join(' 或 ')}` })
  })

const summarise = ({ id, reason, expires }: Intent) => ({ id, reason, expires: new Date(expires) })

export const attention = defineTool({
  name: 'attention',
  category: 'context',
  description: '登记要继续留意的人、话题或回复，之后命中时会唤醒你。intend 要给 when、minutes、reason，其余只给 id',
  effect: 'write',
  role: 'member',
  needs: { chat: true, host: true },
  input: z.object({
    action: z.enum(['intend', 'keep', 'resolve', 'drop']),
    id: z.int().optional(),
    when: z.array(condition).min(1).max(4).optional(),
    match: z.enum(['any', 'all']).default('any'),
    minutes: minutes.optional().describe('留意多久'),
    reason: z.string().trim().min(1).max(200).optional(),
    end_turn: z.boolean().optional(),
  }),
  unused: ({ action }) => (action === 'intend' ? { id: true } : { when: true, minutes: true, match: true }),
  prepare({ action, reason = '' }, { caller }) {
    if (action === 'intend' && powersIn(reason).length > 0) {
      throw new Failure('denied', '没有登记：关注命中时只能发言，不能禁言、撤回、踢人或处理申请', {
        hint: '要自动处理，用 set_rule',
      })
    }
    // A turn that nobody asked for may not register an intent, or the bot could keep waking itself for ever.
    if (action === 'intend' && caller.userId === undefined) throw new Failure('denied', '没有人请求时不能登记新的关注')
  },
  summary: ({ action, reason, when = [] }, { quote }) =>
    action === 'intend'
      ? `留意一件事：${quote([reason, when.map(({ keywords, watch }) => [keywords, watch])])}`
      : `${action === 'keep' ? '继续' : '不再'}留意那件事`,
  run({ action, id, when, match, minutes, reason }, { use, caller, target: chat }) {
    const watched = use(intents)
    if (action === 'intend') {
      if (!when || !minutes || !reason) throw new Failure('param', 'intend 需要 when、minutes 和 reason')
      if (when.some((one) => one.type === 'at' && (one.minutes ?? 0) > minutes)) {
        throw new Failure('param', 'at 条件的 minutes 不能超过留意的时长')
      }
      return summarise(watched.add({ chat, reason, when, match, creator: creatorOf(caller) }, minutes))
    }
    if (action === 'keep' && (when || minutes)) {
      throw new Failure('param', 'keep 不能改条件或时长', { hint: '先 drop，再重新 intend' })
    }
    const current = watched.list(chat)
    const intent = current.find((one) => one.id === id)
    if (!intent)
      throw new Failure('param', `id：没有这个关注。现有的：${current.map((one) => one.id).join('、') || '无'}`)
    if (action === 'keep') return summarise(intent)
    watched.remove(chat, intent.id)
    return { ended: intent.id }
  },
})
