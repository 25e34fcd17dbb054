import { setTimeout as delay } from 'node:timers/promises'
import { speak } from '../../conversation/speaker.ts'
import type { Config } from '../../core/config.ts'
import { Failure, toFailure } from '../../core/failure.ts'
import { logger } from '../../core/log.ts'
import { MEGABYTE } from '../../core/size.ts'
import { MINUTE, SECOND } from '../../core/time.ts'
import { mediaModels } from '../../llm/media-models.ts'
import type { Made } from '../../llm/media-reply.ts'
import type { MediaContext } from '../../media/context.ts'
import { identify, type Media } from '../../media/identify.ts'
import { forModel } from '../../media/images.ts'
import type { MediaSource } from '../../media/source.ts'
import { expectSuccess, http } from '../../net/http.ts'
import { qqAccount } from '../../qq/account.ts'
import type { Chat } from '../../qq/chat.ts'
import { QQ } from '../../qq/qq.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { onCallersAccount } from '../../runtime/payer.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { refundDaily } from '../../runtime/quota.ts'
import { imagingJobs, type Job } from './jobs.ts'
import { imagingSettings } from './settings.ts'

/** Longer than any job's own deadline, which says more. */
export const JOB_TIMEOUT = 30 * MINUTE
/** How long a turn waits for a job before leaving it to finish by itself. */
const PATIENCE = 1.5 * SECOND
const MOST_RESULTS = 4

export const KINDS = {
  image: { label: '图片', method: 'draw', largest: 30 * MEGABYTE },
  video: { label: '视频', method: 'film', largest: 100 * MEGABYTE },
} as const

export type Kind = keyof typeof KINDS

export interface Order {
  kind: Kind
  prompt: string
  sources: MediaSource[]
  autoSend: boolean
  /** Sends the result to a chat, and returns the message's id. */
  send(made: Media[], chat: Chat, context: MediaContext): Promise<number>
  /** The call's value when nothing is sent. */
  keep(made: Media[]): unknown
}

export const admit = ({ scope }: CallPlan): void => scope.use(imagingJobs).ensureRoom()

export const quotaOf = (kind: Kind) => (config: Config) => ({
  name: kind,
  label: `生成${KINDS[kind].label}`,
  limit: config.read(imagingSettings).imaging[`daily_${kind}s_per_user`],
})

/** The pictures to work from. A job that cannot start costs no quota. */
async function readyFor({ kind, sources }: Order, chat: Chat | undefined, context: ToolContext) {
  try {
    if (chat) context.qq.ensureUnderCap(chat)
    const loaded = await Promise.all(sources.map(async (each) => forModel(await each.load(context, 'image'), 'redraw')))
    return loaded.map(({ bytes, mimeType }) => ({ bytes, mediaType: mimeType }))
  } catch (error) {
    refundDaily(context, kind)
    throw error
  }
}

/** Has something made. In a chat, a slow job goes on after the call has returned, and sends its own result. */
export async function commission(order: Order, context: ToolContext): Promise<unknown> {
  const { scope, caller, use } = context
  const { label, method } = KINDS[order.kind]
  const chat = order.autoSend && caller.chat ? context.target : undefined
  const images = await readyFor(order, chat, context)

  const jobs = use(imagingJobs)
  const job: Job = { kind: label, chat: caller.chat, started: new Date() }
  const seconds = context.config.read(imagingSettings).imaging[`${order.kind}_timeout_seconds`]
  const make = (cancel: AbortSignal) =>
    jobs.run(job, seconds, cancel, async (signal) => {
      const options = { ...onCallersAccount(context), signal, timeout: seconds * SECOND }
      const made = await use(mediaModels)[method]({ prompt: order.prompt, images }, options)
      return Promise.all(made.slice(0, MOST_RESULTS).map((each) => receive(each, order.kind, context, signal)))
    })
  if (!chat) return order.keep(await withoutHoldingUp(context, make(context.signal)))

  const qq = new QQ(use(qqAccount), jobs.closing, {
    purpose: 'answer',
    askedBy: caller.userId,
    answers: caller.message,
  })
  const making = make(jobs.closing)
  const sent = making.then((made) => order.send(made, chat, { scope, qq, signal: jobs.closing }))
  const message_id = await Promise.race([sent, delay(PATIENCE, undefined, { ref: false })])
  if (message_id !== undefined) return { sent: label, message_id }

  sent.catch(async (error: unknown) => {
    if (jobs.closing.aborted) return
    const failure = toFailure(error)
    use(logger).warn(`${label}没有生成或没有发出`, failure)
    if (failure.outcomeUnknown) return
    // A provider's own words may name its address or the account, so they stay in the log.
    const why = failure.kind === 'timeout' ? '，等得太久了' : ''
    const isMade = await making.then(Boolean, () => false)
    const text = isMade ? `你要的${label}做好了，但没能发出来。` : `你要的${label}没能做出来${why}。`
    await speak(qq, chat, text, { mention: caller.userId }).catch((cause) => use(logger).warn('没能告知结果', cause))
  })
  return { status: `${label}还在生成，好了会自动发出，失败也会告知。不要等待，也不要再次调用` }
}

/** Waits for slow work whose result the model needs, while the chat serves other people. */
export async function withoutHoldingUp<T>({ caller }: ToolContext, work: Promise<T>): Promise<T> {
  await Promise.allSettled([work, caller.turn?.standAside?.(work)])
  return work
}

async function receive(made: Made, kind: Kind, { use }: ToolContext, signal: AbortSignal): Promise<Media> {
  const { label, largest } = KINDS[kind]
  const options = { maxBytes: largest, timeoutMs: Number.POSITIVE_INFINITY, signal }
  const { bytes } = 'url' in made ? expectSuccess(await use(http).request(made.url, options)) : made
  const media = await identify(bytes)
  if (media.kind !== kind) throw new Failure('service', `模型给出的不是${label}`)
  return media
}
