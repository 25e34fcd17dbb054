import * as z from 'zod'
import { configuration } from '../../core/config.ts'
import { Failure } from '../../core/failure.ts'
import { describeSize } from '../../core/size.ts'
import type { Message } from '../../llm/messages.ts'
import { accountStore } from '../../qq/account-id.ts'
import { describeChat } from '../../qq/chat.ts'
import { privacyOf } from '../../runtime/caller.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { chargeDaily } from '../../runtime/quota.ts'
import { isAtLeast } from '../../runtime/roles.ts'
import { defineTool } from '../../runtime/tool.ts'
import { Page, page, paging } from '../../runtime/values.ts'
import { sourceMessage } from '../reminders/arrange.ts'
import { outputs } from './outputs.ts'
import { ACTIVE_STATUSES, STATUS_LABELS, TASK_STATUSES, type Task } from './task.ts'
import { FOLLOW_UP_NEEDS, isCreator, isSecret, prepareRun, reachTask, taskId, taskQuota } from './task-access.ts'
import { tasks } from './tasks.ts'

const READING = ['list', 'status', 'outputs', 'events', 'read_event'] as const
const STEERING = ['append', 'answer', 'continue', 'cancel'] as const
const VERBS: Record<string, string> = { append: '补充', answer: '答复', continue: '继续', cancel: '取消' }
const ROWS = 20
const PREVIEW_CHARS = 120

const input = z.object({
  action: z.enum([...READING, ...STEERING]),
  id: taskId.optional().describe('除 list 外必填'),
  text: z.string().trim().min(1).max(4000).optional().describe('append、answer、continue 的内容'),
  confirmed: z.boolean().optional().describe('用是或否回答'),
  question_id: z.int().positive().optional(),
  status: z.enum(['active', 'all', ...TASK_STATUSES]).optional(),
  event: z.int().positive().optional(),
  path: z.string().max(200).optional().describe('outputs 按文件名筛选'),
  ...paging,
  snapshot: z.int().optional().describe('不必填'),
  source_message_id: sourceMessage,
})
type Args = z.output<typeof input>

function given<T>(value: T | undefined, key: string): T {
  if (value === undefined) throw new Failure('param', `${key}：缺少这一必填项`)
  return value
}

async function prepare({ action, id }: Args, plan: CallPlan): Promise<void> {
  if (READING.some((reading) => reading === action)) plan.effect = 'read'
  if (action === 'list') {
    // In a chat it lists that chat's tasks alone, without what is private in them.
    if (plan.caller.chat) plan.role = 'member'
    return
  }
  await reachTask(plan, given(id, 'id'))
  if (action !== 'continue') return
  const delegate = plan.scope.use(pipeline).registry.builtin('delegate')
  const obstacle = delegate && plan.scope.use(pipeline).policy.obstacle(delegate, plan.caller)
  if (obstacle) throw obstacle
  await prepareRun(plan)
  chargeDaily(plan, taskQuota(plan.scope.use(configuration)))
}

async function list({ status = 'all', offset = 0, limit = ROWS }: Args, { scope, caller, role }: ToolContext) {
  const { tasks: found, total } = (await accountStore(scope, tasks)).list({
    statuses: status === 'all' ? undefined : status === 'active' ? ACTIVE_STATUSES : [status],
    chat: caller.chat,
    userId: isAtLeast(role, 'admin') ? undefined : (caller.userId ?? 0),
    offset,
    limit: Math.min(limit, 100),
  })
  const isShown = (task: Task) => !isSecret(task) || (!caller.chat && (role === 'owner' || isCreator(task, caller)))
  return new Page(found, offset, total).map((task) => ({
    id: task.id,
    status: task.status,
    goal: isShown(task) ? task.goal.slice(0, PREVIEW_CHARS) : '（私密）',
    creator: task.creator.userId ?? task.creator.token,
    chat: !caller.chat && task.chat ? describeChat(task.chat) : undefined,
    created_at: new Date(task.createdAt),
  }))
}

const filesOf = ({ id }: Task, { use }: ToolContext) =>
  use(outputs)
    .list(id)
    .map((file) => ({ file_id: file.id, name: file.name, size: describeSize(file.size), sent: file.isSent }))

function statusOf(task: Task, context: ToolContext) {
  const { id, status, goal, report, questions, modelCalls, milliseconds, createdAt } = task
  const files = filesOf(task, context)
  return {
    id,
    status,
    goal,
    ...(status === 'waiting_input' ? { question: report, question_id: questions } : { report }),
    files: files.length > 0 ? files : undefined,
    model_calls: modelCalls,
    seconds: Math.round(milliseconds / 1000),
    created_at: new Date(createdAt),
  }
}

function describeEvent(message: Message): string {
  if (message.role === 'user') return `收到：${message.text}`
  const calls = message.calls.map((call) => `${call.name} ${JSON.stringify(call.arguments)}\n→ ${call.result}`)
  return [message.text, ...calls].filter(Boolean).join('\n')
}

function steer({ action, text, confirmed, question_id }: Args, task: Task, { use, caller }: ToolContext): boolean {
  const store = use(tasks)
  const { isPrivate } = privacyOf(caller)
  if (action === 'cancel') return store.cancel(task.id)
  store.noteInput(task.id)
  if (action === 'append') return store.append(task.id, `补充：${given(text, 'text')}`, isPrivate)
  if (action === 'continue') return store.reopen(task.id, text ? `继续：${text}` : '接着做完。', isPrivate)
  if (task.status === 'waiting_input' && question_id !== undefined && question_id !== task.questions) {
    throw new Failure('param', `它现在问的是 ${task.questions} 号问题：${task.report}`)
  }
  const verdict = confirmed === undefined ? undefined : confirmed ? '是' : '否'
  const answer = [verdict, text].filter(Boolean).join('，') || undefined
  return store.answer(task.id, `回答：${given(answer, 'text 或 confirmed')}`, isPrivate)
}

export const task = defineTool({
  name: 'task',
  category: 'schedule',
  description: '查看后台任务，或给它补充、回答、继续、取消',
  effect: 'write',
  role: 'admin',
  needs: FOLLOW_UP_NEEDS,
  input,
  unused: ({ action }) => ({ text: !['append', 'answer', 'continue'].includes(String(action)) }),
  prepare,
  summary: ({ action, id, text }, { quote }) =>
    `${VERBS[action] ?? '查看'} ${id} 号后台任务${text ? `：${quote(text)}` : ''}`,
  run(args, context) {
    const { action, id, path = '', offset, limit = ROWS } = args
    if (action === 'list') return list(args, context)
    const store = context.use(tasks)
    const task = given(store.find(given(id, 'id')), 'id')
    if (action === 'status') return statusOf(task, context)
    if (action === 'outputs')
      return filesOf(task, context).filter(({ name }) => name.includes(path.replace(/^.*out(\/|$)/, '')))
    if (action === 'events' || action === 'read_event') {
      const events = store
        .transcript(task.id)
        .map(({ time, message }, index) => ({ event: index + 1, time: new Date(time), text: describeEvent(message) }))
      if (action === 'events')
        return page(events, { offset, limit }).map((row) => ({ ...row, text: row.text.slice(0, PREVIEW_CHARS) }))
      const found = events[given(args.event, 'event') - 1]
      if (!found) throw new Failure('param', `event：这个任务只有 ${events.length} 条记录`)
      return found
    }
    if (steer(args, task, context)) return { id, status: store.find(task.id)?.status }
    const hint = ACTIVE_STATUSES.includes(task.status) ? '可以用 append 补充' : '可以用 continue 让它接着做'
    throw new Failure('param', `${id} 号任务${STATUS_LABELS[task.status]}，不能 ${action}`, { hint })
  },
})
