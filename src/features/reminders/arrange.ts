import * as z from 'zod'
import { configuration } from '../../core/config.ts'
import { Failure } from '../../core/failure.ts'
import { withShortIds } from '../../core/open-id.ts'
import type { Scope } from '../../core/scope.ts'
import { coreSettings } from '../../core/settings.ts'
import { isoInZone, MINUTE } from '../../core/time.ts'
import { accountId } from '../../qq/account-id.ts'
import { type Chat, describeChat, isSameChat, privateChat } from '../../qq/chat.ts'
import { ownersOf } from '../../qq/owners.ts'
import type { QQ } from '../../qq/qq.ts'
import { isServed } from '../../runtime/admission.ts'
import { powersIn } from '../../runtime/asking/powers.ts'
import type { Caller } from '../../runtime/caller.ts'
import { privacyOf } from '../../runtime/caller.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { identifyMember } from '../../runtime/fields/members.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { deployment } from '../../runtime/policy.ts'
import { Reference } from '../../runtime/reference.ts'
import { isAtLeast, type Role } from '../../runtime/roles.ts'
import { approveInAdvance, creatorOf, rankIn } from '../../runtime/standing-rights.ts'
import { LONGEST_PHRASE, parseWhen } from '../../time-phrases/parse.ts'
import { calendarCaveat, nextOccurrence, shortestGap } from '../../time-phrases/recurrence.ts'
import { dayOf, spellTime, wallTime, weekdayName } from '../../time-phrases/wall-clock.ts'
import type { NewJob } from './job.ts'
import { jobs } from './jobs.ts'
import { demandFor, roleToSet } from './rights.ts'
import { scheduleSettings } from './settings.ts'

// What the tools that set a reminder or a task have in common.

export const timePhrase = z
  .string()
  .trim()
  .min(1)
  .max(LONGEST_PHRASE)
  .describe('如 半小时后、明天下午3点、每周一9点、ISO 时间、cron:0 9 * * *')

export const jobText = z.string().trim().min(1).max(2000)

export const personText = z.string().trim().max(100)

/** LenBot has the model name the request. Here the caller is always whoever woke the turn, so it is ignored. */
export const sourceMessage = z.string().max(100).optional().describe('不必填')

/** In a group, the member to mention. Anywhere else, the person whose private chat it goes to. */
export const recipientOf = (given: string | undefined) =>
  new Reference('content', async (plan) => {
    if (!given || /^(我|我?自己|me|self)$/i.test(withShortIds(given))) return undefined
    if (plan.target?.type !== 'group' && !/^@?\d+$/.test(given))
      throw new Failure('param', '不在群里时，请用 QQ 号指明提醒谁')
    const userId = await identifyMember(plan, given)
    if (plan.target?.type !== 'group') plan.touch(privateChat(userId))
    return userId
  })

export interface Request {
  tool: string
  kind: NewJob['kind']
  phrase: string
  text: string
  recipient: number | undefined
  target?: 'user' | 'group'
  /** The tools that a task may write with. `prepareJob` turns aliases into their own names. */
  approved?: string[]
}

/** Tells the policy what the request demands, and refuses a bad time before anyone is asked to confirm it. */
export async function prepareJob(request: Request, plan: CallPlan): Promise<void> {
  const { caller, scope } = plan
  if (caller.chat && caller.userId === undefined) throw new Failure('denied', '这一轮没有人提出请求，不能设提醒')
  if (request.target === 'group' && plan.target?.type !== 'group')
    throw new Failure('param', 'group_id：target 是 group，而现在不在群里，需要指明是哪个群')
  const job = draft(request, scope, caller, plan.target, plan.callerRole)
  demandFor(job, plan)
  plan.actsLater = job.kind === 'task' || isAtLeast(plan.callerRole, 'manager')
  if (job.kind === 'task') {
    request.approved = approveInAdvance(plan, request.approved ?? [])
    requireApprovalFor(job.text, request.approved)
  } else if (request.approved?.length)
    throw new Failure('param', 'allow：提醒只是传话，不会用工具；要做事就把 for 写成 self')
  await checkDestination(job, scope, plan.qq, plan.leavesCurrentChat)
}

/** Refuses a job that could not be delivered where it is meant to go. */
export async function checkDestination(job: NewJob, scope: Scope, qq: QQ, isElsewhere: boolean): Promise<void> {
  const { kind, chat, recipient, creator } = job
  if (kind === 'task' && chat && isElsewhere && !isServed(scope, chat)) {
    throw new Failure('config', `定时任务不会运行，因为这个会话没有启用：${describeChat(chat)}`, {
      hint: chat.type === 'group' ? '先把它写进配置的 groups' : '改用 set_reminder，或调整 private_chats',
    })
  }
  if (chat?.type !== 'group' || !recipient || recipient === creator.userId) return
  if ((await rankIn(qq, chat.id, recipient)) === 'absent')
    throw new Failure('param', `${recipient} 不在群 ${chat.id} 里`)
}

/** Refuses a task that would only be denied when it runs, by which time the model has promised it. */
function requireApprovalFor(text: string, approved: string[]): void {
  const needed = powersIn(text).filter((tools) => !tools.some((name) => approved.includes(name)))
  if (needed.length === 0) return
  const names = needed.map(([name]) => name).join('、')
  throw new Failure('denied', `没有创建：这个任务要用 ${names}，而任务到点时只能查询、发言和用 allow 里的工具`, {
    hint: `按消息、入群或申请自动处理，用 set_rule；确实要定时做，就在 allow 里写上 ${names}`,
  })
}

export async function createJob(request: Request, context: ToolContext) {
  const { scope, caller, role, timezone } = context
  await scope.use(accountId).resolve()
  const job = draft(request, scope, caller, context.targetIfAny, role)
  const following = job.repeat && nextOccurrence(job.repeat, job.dueAt, timezone)
  const caveats = [
    calendarCaveat(job.repeat, job.dueAt, timezone),
    !scope.use(deployment).host && '已保存，但现在 baibao start 没有运行，启动后才会送达',
    !job.chat && '还没有配置 owners，配置后会私聊发给第一位主人',
  ]
  return {
    id: scope.use(jobs).add(job),
    due_at: isoInZone(job.dueAt, timezone),
    weekday: weekdayName(dayOf(wallTime(job.dueAt, timezone))),
    repeat: job.repeat && job.phrase,
    following_at: following === undefined ? undefined : isoInZone(following, timezone),
    note: caveats.filter(Boolean).join('\n') || undefined,
  }
}

/** The time as the host read it, so that whoever asked can see a misreading at once. */
export function tellTime({ due_at, repeat, note }: Awaited<ReturnType<typeof createJob>>, { timezone }: ToolContext) {
  const time = `${repeat ? '第一次' : '时间'}是 ${spellTime(Date.parse(due_at), timezone)}。`
  return note ? `${time}\n${note}` : time
}

function draft(request: Request, scope: Scope, caller: Caller, named: Chat | undefined, role: Role): NewJob {
  const { timezone } = scope.use(configuration).read(coreSettings)
  const person = request.recipient ?? caller.userId
  // A private reminder for oneself keeps the group where it was set, as a fallback if the private message fails.
  const isOwn = isSameChat(named, caller.chat) && person === caller.userId
  const prefersPrivate = request.target === 'user'
  const inPrivate = person ?? ownersOf(scope)[0]
  const isRedirected = !named || (prefersPrivate && named.type === 'group' && !isOwn)
  const chat = isRedirected ? (inPrivate === undefined ? undefined : privateChat(inPrivate)) : named
  const isHere = isSameChat(chat, caller.chat)
  const recipient = chat?.type === 'group' ? (request.recipient ?? (isHere ? caller.userId : undefined)) : undefined
  const job: NewJob = {
    ...request,
    ...parseWhen(request.phrase, Date.now(), timezone),
    chat,
    recipient,
    prefersPrivate,
    creator: creatorOf(caller),
    requiredRole: roleToSet(isHere, recipient, caller.userId),
    ...privacyOf(caller),
  }
  checkLimits(job, scope, caller, role)
  return job
}

function checkLimits({ kind, creator, dueAt, repeat }: NewJob, scope: Scope, { via }: Caller, role: Role): void {
  const { max_pending, shortest_repeat_minutes } = scope.use(configuration).read(scheduleSettings).reminders
  const now = Date.now()
  const shortest = shortest_repeat_minutes * MINUTE
  // A scheduled task that schedules another could repeat for ever, so it is treated as a repeating one.
  const isChained = via === 'schedule' && kind === 'task'
  if (role === 'owner' && via !== 'schedule') return
  if ((repeat && shortestGap(repeat, now) < shortest) || (isChained && dueAt - now < shortest)) {
    throw new Failure('limit', `重复的间隔不能短于 ${shortest_repeat_minutes} 分钟`, { hint: '把间隔放长' })
  }
  if (scope.use(jobs).countPending(creator) >= max_pending) {
    throw new Failure('limit', `每人最多有 ${max_pending} 个未到期的提醒`, { hint: '先用 cancel_reminder 取消一些' })
  }
}
