import { once } from 'node:events'
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http'
import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { expect, onTestFinished } from 'vitest'
import { messageOf } from '../../src/core/failure.ts'
import { portOf } from './loopback.ts'
import type { ModelCall, ModelReply, ModelRequest, Protocol } from './model-protocols.ts'
import { checkRequest, PROTOCOLS, protocolOf } from './model-protocols.ts'
import { eventsOf } from './model-streams.ts'

export const MODEL_KEY = 'sk-scripted-model-key'

interface HttpReply {
  status?: number
  headers?: Record<string, string>
  body?: unknown
  drop?: boolean
  /** Written piece by piece, in place of `body`. */
  stream?: Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>
}

type Step = Partial<ModelReply> & HttpReply
type Given = string | ModelCall | Step
export type Answer = Given | ((request: ModelRequest) => Given | Promise<Given>)
type Endpoint = (request: { headers: IncomingHttpHeaders; bytes: Buffer }) => HttpReply | Promise<HttpReply>
export type ModelServer = Awaited<ReturnType<typeof startModelServer>>

/** A scripted answer that calls one tool. Spread several into `calls` for one step with many. */
export const toolCall = (name: string, args = {}): ModelCall => ({ name, arguments: args })

/**
 * A model server that speaks every protocol, streams when asked to, and answers 400 to what real providers refuse.
 *
 * `script(...answers: Answer[])` queues one answer per request; after them comes `otherwise`. An answer is text, a `toolCall`,
 * `{ text, calls, reasoning, usage }`, `{ status, body, headers }`, `{ stream }`, `{ drop: true }`, or a function from the request to
 * one of those. A request is `{ protocol, model, system, messages, tools, last, body, raw }`, where each message is
 * `{ role, text, calls, images }` and `last` is the text of the last one. `endpoints[path]` serves any other path.
 */
export async function startModelServer() {
  const queue: Answer[] = []
  const issued = new Map()
  let callCount = 0

  async function answer({ url = '', headers }: IncomingMessage, bytes: Buffer): Promise<HttpReply> {
    const endpoint = model.endpoints[url]
    if (endpoint) return endpoint({ headers, bytes })
    const protocol = protocolOf(url)
    if (!protocol) return failure(404, 'no such path')
    if (PROTOCOLS[protocol].keyOf(headers) !== MODEL_KEY) return failure(401, 'Incorrect API key provided')
    const raw = bytes.toString()
    const body = JSON.parse(raw)
    const name = body.model ?? /models\/(.+):/.exec(url)?.[1]
    const key = `${protocol} ${name}`
    if (!issued.has(key)) issued.set(key, new Map())
    let request: ModelRequest
    try {
      request = { protocol, raw, body, model: name, ...PROTOCOLS[protocol].read(body, issued.get(key)) }
      checkRequest(request)
    } catch (error) {
      model.refusals.push(messageOf(error))
      return failure(400, messageOf(error))
    }
    request.last = request.messages.at(-1)?.text
    model.requests.push(request)
    const next = queue.shift() ?? model.otherwise
    const given = await (typeof next === 'function' ? next(request) : next)
    const step: Step = typeof given === 'string' ? { text: given } : 'name' in given ? { calls: [given] } : given
    if (step.stream) return step
    if (step.status || step.drop) return { ...failure(step.status, 'scripted failure'), ...step }
    const calls = (step.calls ?? []).map((call) => ({ id: `scripted_${++callCount}`, ...call }))
    if (step.reasoning && calls[0]) issued.get(key).set(calls[0].id, step.reasoning)
    const whole = PROTOCOLS[protocol].write({ usage: { input: 100, cached: 60, output: 10 }, ...step, calls })
    return body.stream || url.endsWith('alt=sse') ? { stream: [eventsOf(protocol, whole).join('')] } : { body: whole }
  }

  const server = createServer(async (incoming, outgoing) => {
    model.hits++
    outgoing.on('close', () => (model.abandoned += Number(!outgoing.writableEnded)))
    const bytes = await buffer(incoming)
    const started = performance.now()
    const { status = 200, headers, body, drop, stream } = await answer(incoming, bytes)
    model.milliseconds += performance.now() - started
    if (drop) return outgoing.destroy()
    outgoing.writeHead(status, { 'content-type': stream ? 'text/event-stream' : 'application/json', ...headers })
    for await (const piece of stream ?? []) {
      if (outgoing.destroyed) return
      outgoing.write(piece)
    }
    outgoing.end(typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body))
  }).listen(0, '127.0.0.1')
  server.on('connection', () => model.connections++)
  await once(server, 'listening')
  const url = `http://127.0.0.1:${portOf(server)}`

  const model = {
    url,
    /** Every HTTP request, refused ones included. */
    hits: 0,
    /** Requests whose connection closed before their reply was complete. */
    abandoned: 0,
    connections: 0,
    /** Time spent checking requests and answering them. */
    milliseconds: 0,
    requests: [] as ModelRequest[],
    refusals: [] as string[],
    endpoints: {} as Record<string, Endpoint>,
    otherwise: '好的' as Answer,
    script: (...answers: Answer[]) => queue.push(...answers),
    provider: (protocol: Protocol = 'openai') => ({
      protocol,
      base_url: protocol === 'openai' || protocol === 'responses' ? `${url}/v1` : url,
      api_key: MODEL_KEY,
    }),
    /** The `models` section of a config that chats through this server. */
    settings: (protocol: Protocol = 'openai') => ({
      providers: { main: model.provider(protocol) },
      chat: ['main/scripted'],
    }),
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
  return model
}

/** The same, closed when the test ends. The test fails if the server had to refuse a request. */
export async function modelServer() {
  const model = await startModelServer()
  onTestFinished(() => {
    model.close()
    expect(model.refusals).toEqual([])
  })
  return model
}

function failure(status: number | undefined, message: string) {
  return { status, headers: { 'retry-after': '0' }, body: { error: { message } } }
}
