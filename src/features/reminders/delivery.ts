import { speak } from '../../conversation/speaker.ts'
import { chatWaker } from '../../conversation/wake.ts'
import { configuration } from '../../core/config.ts'
import { toFailure } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import { coreSettings } from '../../core/settings.ts'
import { qqAccount } from '../../qq/account.ts'
import { type Chat, privateChat } from '../../qq/chat.ts'
import type { Origin } from '../../qq/outbox/origin.ts'
import { ownersOf } from '../../qq/owners.ts'
import type { QQ } from '../../qq/qq.ts'
import { Refusal } from '../../qq/refusal.ts'
import { isOwner } from '../../runtime/admission.ts'
import { lapseOf, rankIn } from '../../runtime/standing-rights.ts'
import { spellTime } from '../../time-phrases/wall-clock.ts'
import type { Job } from './job.ts'
import { jobs } from './jobs.ts'
import { mandateOf } from './rights.ts'

/**
 * `done`: it arrived, or may have. `later`: it provably did not, and may yet. `refused`: so too, but QQ said no without
 * a reason. `failed`: this occurrence is given up. `revoked`: its creator may no longer have it done. `unprompted`: the
 * chat lets the bot only reply, so it waits until someone writes there.
 */
export type Outcome =
  | { result: 'done'; remark?: string }
  | { result: 'later' | 'refused' | 'failed' | 'revoked'; remark: string }
  | { result: 'unprompted'; remark: string; chat: Chat }

/** With the scheduler's back-off, about two minutes. Its creator is then told, and can do something about it. */
const MOST_REFUSALS = 6
/** While not even its creator can be reached, it is kept for about a day. */
const MOST_UNTOLD_REFUSALS = 300

export interface DeliveryContext {
  /** How often QQ has refused this occurrence so far. */
  refusals: number
  scope: Scope
  /** Sends nothing more once the job is cancelled, the account offline or the host stopping. */
  qq: QQ
  isLate: boolean
}

export function originOf(scope: Scope, { creator: { userId } }: Job): Origin {
  return { purpose: 'reminder', askedBy: userId, isOwners: userId !== undefined && isOwner(scope, userId) }
}

/** Carries out one occurrence of a job. One that is given up is reported to its creator. */
export async function deliver(job: Job, context: DeliveryContext): Promise<Outcome> {
  const outcome = await attempt(job, context)
  const { result, remark = '' } = outcome
  const isGivenUp = result === 'failed' || (result === 'refused' && context.refusals >= MOST_REFUSALS)
  if (!isGivenUp) return outcome
  const told = await tellCreator(job, context)
  const canStillTell = told.result !== 'done' && told.result !== 'failed' && context.refusals < MOST_UNTOLD_REFUSALS
  return { result: canStillTell ? 'refused' : 'failed', remark }
}

/** Without the job's text, which may be the very thing that QQ will not take. */
async function tellCreator({ id, dueAt, chat, creator }: Job, { scope, qq }: DeliveryContext): Promise<Outcome> {
  const { timezone } = scope.use(configuration).read(coreSettings)
  const userId = creator.userId ?? ownersOf(scope)[0]
  if (userId === undefined) return { result: 'failed', remark: '没有可以告知的人' }
  const where = chat?.type === 'group' ? `群 ${chat.id} ` : '私聊'
  const text = `⏰ 你定在 ${spellTime(dueAt, timezone)} 的 ${id} 号提醒被 QQ 拒绝了，没能发到${where}里。`
  return sendToFirst(qq, [privateChat(userId)], text)
}

async function attempt(job: Job, context: DeliveryContext): Promise<Outcome> {
  const { scope, isLate } = context
  const { timezone } = scope.use(configuration).read(coreSettings)
  const userId = job.creator.userId ?? ownersOf(scope)[0]
  const chat = job.chat ?? (userId === undefined ? undefined : privateChat(userId))
  if (!chat) return { result: 'later', remark: '还没有配置 owners，不知道发给谁' }
  const capped = scope.use(qqAccount).outbox.cap.refusal(chat, originOf(scope, job))
  if (capped) return { result: 'later', remark: '创建者这一小时在本群的消息太多，稍后再发' }
  const lapse = await reasonToStop(job, chat, context)
  if (lapse) return { result: 'revoked', remark: lapse }

  const lateness = isLate ? `\n迟到了，本该在 ${spellTime(job.dueAt, timezone)} 发的。` : ''
  const send = (text: string, chats = routesOf(job, chat)) =>
    sendToFirst(context.qq, chats, text + lateness, job.recipient)
  if (job.kind === 'reminder') return send(`⏰ 提醒：${job.text}`)

  // A turn that was cut off may already have acted, so it is never run again.
  if (!job.isStarted && userId !== undefined) {
    scope.use(jobs).markStarted(job.id)
    const { recipient: mention } = job
    const text = job.text + lateness
    const woken = await scope
      .use(chatWaker)
      .wake({ chat, via: 'schedule', userId, text, mention, privacy: job, approved: job.approved ?? [] })
    if (woken === 'refused') return { result: 'revoked', remark: '创建者已不在这个群里，或这个群没有启用' }
    if (woken !== 'unavailable') return { result: 'done' }
  }
  const chats = job.isPrivate && userId !== undefined ? [privateChat(userId)] : undefined
  const outcome = await send(`⏰ 定时任务到点了，但这次没能完成：${job.text}`, chats)
  return outcome.result === 'done' ? { result: 'done', remark: outcome.remark ?? '模型没能处理，只发了原文' } : outcome
}

async function reasonToStop(job: Job, chat: Chat, { scope, qq }: DeliveryContext) {
  const { recipient, creator } = job
  const isForOther = recipient !== undefined && recipient !== creator.userId
  if (isForOther && (await rankIn(qq, chat.id, recipient)) === 'absent') return '要提醒的人已不在这个群里'
  return lapseOf(scope, mandateOf(job))
}

/** Someone's own reminder still reaches them when the bot is muted in the group, or cannot write to them in private. */
function routesOf({ recipient, creator, prefersPrivate }: Job, chat: Chat): Chat[] {
  if (chat.type !== 'group' || recipient === undefined || recipient !== creator.userId) return [chat]
  return prefersPrivate ? [privateChat(recipient), chat] : [chat, privateChat(recipient)]
}

async function sendToFirst(qq: QQ, chats: Chat[], text: string, mention?: number): Promise<Outcome> {
  let remark = ''
  let mayPass = false
  for (const chat of chats) {
    try {
      await speak(qq, chat, text, { mention, whole: true })
      return { result: 'done' }
    } catch (error) {
      const failure = toFailure(error)
      remark = failure.message
      if (failure.outcomeUnknown) return { result: 'done', remark }
      if (failure.kind === 'internal') throw error
      if (failure instanceof Refusal && failure.class === 'switch off')
        return { result: 'unprompted', remark: `${remark}。在那之前，它会随下一次回复发出`, chat }
      const isPassing = !(failure instanceof Refusal) || failure.class === 'offline' || failure.class === 'rate'
      if (isPassing || failure.kind === 'auth') return { result: 'later', remark }
      mayPass ||= failure.class === undefined || failure.class === 'send failed'
    }
  }
  return { result: mayPass ? 'refused' : 'failed', remark }
}
