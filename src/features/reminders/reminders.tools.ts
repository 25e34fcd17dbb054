import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { notePersonal } from '../../core/provenance.ts'
import { isoInZone } from '../../core/time.ts'
import { accountId } from '../../qq/account-id.ts'
import { describeChat, isSameChat } from '../../qq/chat.ts'
import { eitherChat, namedGroupId } from '../../runtime/fields/chats.ts'
import { isAtLeast } from '../../runtime/roles.ts'
import { defineTool } from '../../runtime/tool.ts'
import { Page, paging } from '../../runtime/values.ts'
import {
  createJob,
  jobText,
  personText,
  prepareJob,
  recipientOf,
  sourceMessage,
  tellTime,
  timePhrase,
} from './arrange.ts'
import { isJobRequested, summariseJob } from './asking.ts'
import { JOB_STATUSES, type Job } from './job.ts'
import { jobs } from './jobs.ts'

const PAGE_SIZE = 20
const LONGEST_PAGE = 200
const ENDINGS = { delivered: '已经发出', blocked: '已经停止', cancelled: '已经取消' }

export const setReminder = defineTool({
  name: 'set_reminder',
  category: 'reminder',
  description: '设一次性或重复的提醒，到点原样发出',
  effect: 'write',
  role: 'member',
  traits: ['adds'],
  needs: { host: 'eventually' },
  input: z
    .object({
      time: timePhrase,
      message: jobText,
      target: z.enum(['user', 'group']).optional().describe('user 私聊本人；默认在当前会话里 @'),
      group_id: namedGroupId.optional(),
      user_id: personText.optional().describe('提醒谁，默认本人'),
    })
    .transform(({ time, message, target, group_id, user_id }) => ({
      tool: 'set_reminder',
      kind: 'reminder' as const,
      phrase: time,
      text: message,
      target,
      group_id,
      recipient: recipientOf(user_id),
    })),
  prepare: prepareJob,
  summary: summariseJob,
  isRequested: isJobRequested,
  run: createJob,
  afterword: tellTime,
})

export const listReminders = defineTool({
  name: 'list_reminders',
  category: 'reminder',
  description: '列出提醒和定时任务',
  effect: 'read',
  role: 'member',
  input: z.object({ status: z.enum(['active', 'all', ...JOB_STATUSES]).default('active'), ...eitherChat, ...paging }),
  aliases: { list_my_scheduled_tasks: { category: 'schedule' }, schedule_list: { category: 'schedule' } },
  prepare(_args, plan) {
    plan.weighsRank = true
    if (!plan.target) plan.touchUnknown('提醒')
    if (plan.caller.chat && plan.caller.userId === undefined)
      throw new Failure('denied', '这一轮没有人提出请求，不能看提醒')
  },
  async run({ status, offset = 0, limit = PAGE_SIZE }, { use, caller, role, timezone, targetIfAny: chat }) {
    await use(accountId).resolve()
    const isHere = isSameChat(chat, caller.chat)
    const isOwnChat = isHere && chat?.type === 'private'
    const found = use(jobs).list({
      status: status === 'all' ? undefined : status === 'active' ? 'pending' : status,
      chat: isOwnChat ? undefined : chat,
      userId: isOwnChat || (isHere && !isAtLeast(role, 'manager')) ? caller.userId : undefined,
      token: isAtLeast(role, 'manager') ? undefined : caller.name,
      offset,
      limit: Math.min(limit, LONGEST_PAGE),
    })
    notePersonal(found.jobs.length > 0)
    // Private text is shown only to a turn that is already private. Any other could pass it on without confirmation.
    const seesPrivate = ({ creator }: Job) =>
      caller.turn?.privacy.isPrivate !== false &&
      ((isAtLeast(role, 'admin') && !caller.groups) ||
        (caller.userId !== undefined && creator.userId === caller.userId))
    const row = (job: Job) => ({
      id: job.id,
      due_at: isoInZone(job.dueAt, timezone),
      message: job.isPrivate && !seesPrivate(job) ? '（含私密内容，不显示）' : job.text,
      repeat: job.repeat && job.phrase,
      kind: job.kind === 'task' ? job.kind : undefined,
      chat: job.chat && !isSameChat(job.chat, chat) ? describeChat(job.chat) : undefined,
      for: job.recipient === caller.userId ? undefined : job.recipient,
      status: status === 'active' ? undefined : job.status,
      remark: job.remark,
    })
    return new Page(found.jobs.map(row), offset, found.total)
  },
})

const jobId = z
  .string()
  .trim()
  .regex(/^(?:#|reminder_|task_)?\d{1,15}$/, '应为 list_reminders 给出的 id')
  .transform((text) => Number(text.replace(/\D/g, '')))
  .describe('见 list_reminders')

export const cancelReminder = defineTool({
  name: 'cancel_reminder',
  category: 'reminder',
  description: '按 id 取消提醒或定时任务',
  effect: 'write',
  role: 'member',
  input: z.object({ reminderId: jobId, ...eitherChat }),
  aliases: {
    cancel_scheduled_task: {
      category: 'schedule',
      input: z.object({ task_id: jobId }).transform(({ task_id }) => ({ reminderId: task_id })),
    },
    schedule_cancel: {
      category: 'schedule',
      input: z.object({ id: jobId, source_message_id: sourceMessage }).transform(({ id }) => ({ reminderId: id })),
    },
  },
  async prepare({ reminderId }, plan) {
    await plan.scope.use(accountId).resolve()
    const job = plan.scope.use(jobs).find(reminderId)
    if (!job) throw new Failure('param', `没有 id 为 ${reminderId} 的提醒`, { hint: '用 list_reminders 查看' })
    const { userId, name } = plan.caller
    const isCreator =
      userId === undefined ? name !== undefined && name === job.creator.token : userId === job.creator.userId
    const isRecipient = userId !== undefined && userId === (job.chat?.type === 'private' ? job.chat.id : job.recipient)
    if (isCreator || isRecipient) return
    if (!job.chat || !(plan.caller.groups || isSameChat(job.chat, plan.caller.chat))) return plan.touchUnknown('提醒')
    plan.touch(job.chat)
    plan.require('manager', '取消别人的提醒')
  },
  summary: ({ reminderId }) => `取消 ${reminderId} 号提醒`,
  isRequested: ({ reminderId }, words) =>
    words.has(new RegExp(`(?<!\\d)${reminderId}(?!\\d)`)) &&
    words.orders({ says: /号?(?:提醒|(?:定时)?任务)/, with: /取消|删除?|停止?/ }).length > 0,
  run({ reminderId }, { use }) {
    if (use(jobs).cancel(reminderId)) return { id: reminderId, status: 'cancelled' }
    const { status = 'cancelled' } = use(jobs).find(reminderId) ?? {}
    throw new Failure('param', `提醒 ${reminderId} ${ENDINGS[status as keyof typeof ENDINGS]}，不必再取消`)
  },
})
