import { speak } from '../../conversation/speaker.ts'
import { chatWaker } from '../../conversation/wake.ts'
import { configuration } from '../../core/config.ts'
import { toFailure } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import { coreSettings } from '../../core/settings.ts'
import { timeInZone } from '../../core/time.ts'
import { qqAccount } from '../../qq/account.ts'
import { type Chat, privateChat } from '../../qq/chat.ts'
import { Refusal } from '../../qq/onebot/refusal.ts'
import type { Origin } from '../../qq/outbox/origin.ts'
import type { QQ } from '../../qq/qq.ts'
import { isOwner } from '../../runtime/admission.ts'
import type { Job } from './job.ts'
import { jobs } from './jobs.ts'
import { rankIn } from './membership.ts'

/**
 * `done`: it arrived, or may have. `later`: it provably did not, and may yet. `failed`: QQ refused this occurrence.
 * `revoked`: its creator may no longer have it done.
 */
export type Outcome = { result: 'done'; remark?: string } | { result: 'later' | 'failed' | 'revoked'; remark: string }

/** What only the doors know. */
export interface Standing {
  isServed(scope: Scope, chat: Chat): boolean
  /** Whether the MCP token that set a job could still set it. */
  tokenAllows(scope: Scope, job: Job): boolean
}

export interface DeliveryContext extends Standing {
  scope: Scope
  /** Sends nothing more once the job is cancelled, the account offline or the host stopping. */
  qq: QQ
  isLate: boolean
}

export function originOf(scope: Scope, { creator: { userId } }: Job): Origin {
  return { purpose: 'reminder', askedBy: userId, isOwners: userId !== undefined && isOwner(scope, userId) }
}

/** Carries out one occurrence of a job. */
export async function deliver(job: Job, context: DeliveryContext): Promise<Outcome> {
  const { scope, isLate } = context
  const { owners, timezone } = scope.use(configuration).read(coreSettings)
  const userId = job.creator.userId ?? owners[0]
  const chat = job.chat ?? (userId === undefined ? undefined : privateChat(userId))
  if (!chat) return { result: 'later', remark: '还没有配置 owners，不知道发给谁' }
  const capped = scope.use(qqAccount).outbox.cap.refusal(chat, originOf(scope, job))
  if (capped) return { result: 'later', remark: '创建者这一小时在本群的消息太多，稍后再发' }
  const lapse = await lapseOf(job, chat, context)
  if (lapse) return { result: 'revoked', remark: lapse }

  const lateness = isLate ? `\n（迟到了：原定 ${timeInZone(job.dueAt, timezone)}，现在补发）` : ''
  const send = (text: string, chats = routesOf(job, chat)) => sendToFirst(context.qq, chats, text + lateness, job)
  if (job.kind === 'reminder') return send(`⏰ 提醒：${job.text}`)

  // A turn that was cut off may already have acted, so it is never run again.
  if (!job.isStarted && userId !== undefined) {
    scope.use(jobs).markStarted(job.id)
    const { recipient: mention } = job
    const text = job.text + lateness
    const woken = await scope.use(chatWaker).wake({ chat, via: 'schedule', userId, text, mention, privacy: job })
    if (woken === 'refused') return { result: 'revoked', remark: '创建者已不在这个群里，或这个群没有启用' }
    if (woken !== 'unavailable') return { result: 'done' }
  }
  const chats = job.isPrivate && userId !== undefined ? [privateChat(userId)] : undefined
  const outcome = await send(`⏰ 定时任务到点了，但这次没能完成：${job.text}`, chats)
  return outcome.result === 'done' ? { result: 'done', remark: outcome.remark ?? '模型没能处理，只发了原文' } : outcome
}

/** Why the job's creator could not set it today. */
async function lapseOf(job: Job, chat: Chat, { scope, qq, isServed, tokenAllows }: DeliveryContext) {
  const { requiredRole, recipient } = job
  const { userId, token } = job.creator
  if (token !== undefined && !tokenAllows(scope, job)) return `令牌 ${token} 已被删除，或不再有这个权限`
  if (recipient && recipient !== userId && (await rankIn(qq, chat.id, recipient)) === 'absent')
    return '要提醒的人已不在这个群里'
  if (userId === undefined) return undefined
  const { owners, admins, blocked } = scope.use(configuration).read(coreSettings)
  if (blocked.includes(userId)) return '创建者已被屏蔽'
  const isStaff = owners.includes(userId) || admins.includes(userId)
  if (requiredRole === 'admin') return isStaff ? undefined : '创建者已不是机器人的管理员'
  if (chat.type !== 'group') return undefined
  if (!isServed(scope, chat)) return '这个群已经停用'
  const rank = await rankIn(qq, chat.id, userId)
  if (rank === 'absent') return '创建者已不在这个群里'
  return requiredRole === 'manager' && rank === 'member' && !isStaff ? '创建者已不是群管理员' : undefined
}

/** Someone's own reminder still reaches them when the bot is muted in the group, or cannot write to them in private. */
function routesOf({ recipient, creator, prefersPrivate }: Job, chat: Chat): Chat[] {
  if (chat.type !== 'group' || recipient === undefined || recipient !== creator.userId) return [chat]
  return prefersPrivate ? [privateChat(recipient), chat] : [chat, privateChat(recipient)]
}

async function sendToFirst(qq: QQ, chats: Chat[], text: string, { recipient }: Job): Promise<Outcome> {
  let remark = ''
  for (const chat of chats) {
    try {
      await speak(qq, chat, text, { mention: recipient, whole: true })
      return { result: 'done' }
    } catch (error) {
      const failure = toFailure(error)
      remark = failure.message
      if (failure.outcomeUnknown) return { result: 'done', remark }
      if (failure.kind === 'internal') throw error
      const isPassing = !(failure instanceof Refusal) || failure.class === 'offline' || failure.class === 'rate'
      if (isPassing || failure.kind === 'auth') return { result: 'later', remark }
    }
  }
  return { result: 'failed', remark }
}
