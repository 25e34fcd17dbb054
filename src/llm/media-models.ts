import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../core/failure.ts'
import { isRecord } from '../core/json-schema.ts'
import { accountService, type Scope } from '../core/scope.ts'
import { SECOND } from '../core/time.ts'
import { markCutOff } from './ending.ts'
import { modelFallback } from './fallback.ts'
import { modelHttp } from './http.ts'
import { askWithMedia, type Made, madeFrom, makeByChat } from './media-reply.ts'
import { type Attachment, estimateTokens } from './messages.ts'
import { models, type RequestOptions } from './models.ts'
import { callEndpoint, records } from './openai-endpoint.ts'
import type { Connection } from './protocol.ts'
import { ModelFailure, missingFrom } from './refusal.ts'
import { spokenText } from './repair.ts'

/** How gateways say that a model belongs to another endpoint, under any status. */
const WRONG_ENDPOINT = /(not|n't|un) ?support.{0,40}(model|endpoint|generation)|model.{0,60}not support|不支持/i
const FIRST_POLL = 0.25 * SECOND
const SLOWEST_POLL = 10 * SECOND
const MOST_FAILED_POLLS = 5

export interface Commission {
  prompt: string
  /** Pictures to edit or start from. */
  images: Attachment[]
}

/** Pictures and videos from `models.image` and `models.video`, in whichever shape each model is served. */
export class MediaModels {
  readonly #scope: Scope
  readonly #chatShaped = new Set<string>()

  constructor(scope: Scope) {
    this.#scope = scope
  }

  draw(commission: Commission, options: RequestOptions): Promise<Made[]> {
    return this.#scope
      .use(models)
      .call('image', options, (connection, send) =>
        this.#inEitherShape('image', connection, send, commission, () => drawByImages(connection, send, commission)),
      )
  }

  /** `options.signal` must end it at some point: a job is polled for as long as it runs. */
  async film(commission: Commission, options: RequestOptions): Promise<Made[]> {
    const started = await this.#scope.use(models).call('video', options, (connection, send) =>
      this.#inEitherShape('video', connection, send, commission, async () => {
        const form = formOf(connection, commission, 'input_reference')
        const job: unknown = await (await callEndpoint(connection, send, 'videos', form)).json()
        if (isRecord(job) && job.id) return { connection, job }
        throw missingFrom(job, '任务', 'rejected')
      }),
    )
    // Outside the retries, so that a failed poll never orders a second video.
    return Array.isArray(started) ? started : [await this.#collect(started.connection, started.job, options.signal)]
  }

  /** Asks an OpenAI-style vision model that takes whole videos, as GLM and Qwen do. */
  watch(text: string, video: Attachment, options: RequestOptions): Promise<string> {
    return this.#scope.use(models).call(
      'vision',
      options,
      async (connection, _send, signal) => {
        const streamed = (await import('./protocols/openai-model.ts')).chatFetch(connection, this.#scope.use(modelHttp))
        const send: typeof fetch = (url, init) => streamed(url, { ...init, signal })
        // `chatFetch` adds the options itself, and can take back one that is refused.
        const { text: raw, ending } = await askWithMedia({ ...connection, modelOptions: {} }, send, text, [video])
        const answer = spokenText(raw)
        if (!answer) throw new ModelFailure('rejected', '模型没有作答')
        return markCutOff(answer, ending)
      },
      (answer) => ({ input: Math.ceil(video.bytes.length / 1000), cached: 0, output: estimateTokens(answer) }),
    )
  }

  async #inEitherShape<T>(
    kind: 'image' | 'video',
    connection: Connection,
    send: typeof fetch,
    commission: Commission,
    native: () => Promise<T>,
  ): Promise<T | Made[]> {
    const key = `${kind} ${connection.baseUrl} ${connection.model}`
    if (this.#chatShaped.has(key)) return makeByChat(kind, connection, send, commission)
    try {
      return await native()
    } catch (error) {
      if (!(error instanceof ModelFailure && (error.reason === 'missing' || WRONG_ENDPOINT.test(error.message))))
        throw error
      const made = await makeByChat(kind, connection, send, commission).catch((second: unknown) => {
        if (!(second instanceof ModelFailure)) throw second
        throw new ModelFailure(second.reason, `${error.message}；改用对话接口：${second.message}`, second.retryAfter)
      })
      this.#chatShaped.add(key)
      return made
    }
  }

  async #collect(connection: Connection, first: Record<string, unknown>, signal?: AbortSignal): Promise<Made> {
    const send: typeof fetch = (url, init) => this.#scope.use(modelFallback).fetch(url, { ...init, signal })
    const path = `videos/${encodeURIComponent(String(first.id))}`
    let job = first
    for (let wait = FIRST_POLL, failures = 0; ; wait = Math.min(SLOWEST_POLL, wait * 1.5)) {
      if (/fail|error|cancel|expire/i.test(String(job.status))) {
        throw new ModelFailure('rejected', `视频没有生成：${JSON.stringify(job.error ?? job.status).slice(0, 300)}`)
      }
      try {
        if (/complete|succe/i.test(String(job.status))) {
          const link = job.video_url ?? job.url
          if (typeof link === 'string' && link && !link.endsWith(`${path}/content`)) return madeFrom(link)
          return {
            bytes: new Uint8Array(await (await callEndpoint(connection, send, `${path}/content`)).arrayBuffer()),
          }
        }
        await sleep(wait, undefined, { signal })
        const next: unknown = await (await callEndpoint(connection, send, path)).json()
        if (!isRecord(next) || !next.status) throw missingFrom(next, '任务的进度')
        job = next
        failures = 0
      } catch (error) {
        signal?.throwIfAborted()
        const mayPass = !(error instanceof ModelFailure) || error.reason === 'transient'
        if (!mayPass) throw error
        if (++failures < MOST_FAILED_POLLS) continue
        throw new ModelFailure('transient', `查不到视频任务 ${first.id} 的进度：${messageOf(error)}`)
      }
    }
  }
}

function formOf({ model }: Connection, { prompt, images }: Commission, field: string): FormData {
  const form = new FormData()
  form.set('model', model)
  form.set('prompt', prompt)
  for (const { bytes, mediaType } of images) {
    form.append(field, new Blob([bytes], { type: mediaType }), mediaType.replace('/', '.'))
  }
  return form
}

async function drawByImages(connection: Connection, send: typeof fetch, commission: Commission): Promise<Made[]> {
  const { prompt, images } = commission
  const response = await (images.length === 0
    ? callEndpoint(connection, send, 'images/generations', { model: connection.model, prompt })
    : callEndpoint(connection, send, 'images/edits', formOf(connection, commission, images[1] ? 'image[]' : 'image')))
  const body: unknown = await response.json()
  const links = records(isRecord(body) && (body.data ?? body.images)).map(({ b64_json, url }) => b64_json || url)
  const made = links.filter((link) => typeof link === 'string').map(madeFrom)
  if (made.length === 0) throw missingFrom(body, '图片', 'rejected')
  return made
}

export const mediaModels = accountService('media models', (scope) => new MediaModels(scope))
