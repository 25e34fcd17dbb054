import { COMMON_ADJUSTMENTS } from './adjustments.ts'
import { type ModelHttp, openReply } from './http.ts'
import { withOptions } from './options.ts'
import type { Adjustment, Connection, Json, Outgoing, WireFormat } from './protocol.ts'
import { ModelFailure, NOT_AN_API } from './refusal.ts'
import { readReply } from './stream.ts'

/** Dispatched on a request's signal for each piece of its reply, so that whoever holds the deadline can put it off. */
export const PROGRESS = 'progress'

/**
 * The `fetch` that a protocol's library is given. The library writes and reads whole bodies; on the wire the request
 * has the operator's options, and is streamed. A refusal that names a field is met by an adjustment, which is kept for
 * later requests if it leads to an answer.
 */
export function streamingFetch(http: ModelHttp, connection: Connection, format: WireFormat): typeof fetch {
  const possible = [...(format.adjustments ?? []), ...COMMON_ADJUSTMENTS]
  let learned: Adjustment[] = []

  return async (url, init = {}) => {
    const write = (adjustments: Adjustment[]) => {
      const body: Json = JSON.parse(String(init.body))
      const request: Outgoing = { url: String(url), body, options: { ...connection.options } }
      format.prepare(request)
      for (const { apply } of adjustments) apply(request)
      return { url: request.url, body: JSON.stringify(withOptions(body, request.options)) }
    }
    const onProgress = () => init.signal?.dispatchEvent(new Event(PROGRESS))

    for (let adjustments = learned; ; ) {
      const sent = write(adjustments)
      try {
        const { body } = await openReply(http, sent.url, { ...init, body: sent.body })
        const reply = await readReply(body, format, onProgress)
        const straightened = format.straighten?.(reply) ?? reply
        if (adjustments.length > learned.length) learned = adjustments
        return new Response(JSON.stringify(straightened))
      } catch (error) {
        if (!(error instanceof ModelFailure) || !['rejected', 'missing'].includes(error.reason)) throw error
        if (error.message === NOT_AN_API && /\/v\d\w*$/.test(connection.baseUrl)) {
          throw new ModelFailure('transient', '回来的是网页，不是模型接口的回复')
        }
        const changes = (adjustment: Adjustment) => {
          const next = write([...adjustments, adjustment])
          return next.url !== sent.url || next.body !== sent.body
        }
        const untried = possible.filter((adjustment) => !adjustments.includes(adjustment))
        const remedy = untried.find((adjustment) => adjustment.complaint.test(error.message) && changes(adjustment))
        if (!remedy) throw error
        adjustments = [...adjustments, remedy]
      }
    }
  }
}
