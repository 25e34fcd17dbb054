import { once } from 'node:events'
import { type IncomingMessage, request } from 'node:http'
import { json } from 'node:stream/consumers'
import { codeOf, Failure, type FailureKind } from '../core/failure.ts'
import { DO_NOT_REPEAT, UNKNOWN_OUTCOME } from '../qq/refusal.ts'
import { readHostAddress } from './address.ts'

const GREETING_TIMEOUT_MS = 5000

export type ControlReply = { value: unknown } | { failure: { kind: FailureKind; message: string; hint?: string } }

/** The running host, as other commands see it. Its address is read for each request, so a restart goes unnoticed. */
export class RemoteHost {
  readonly #home: string

  constructor(home: string) {
    this.#home = home
  }

  /** The home's host, if one is really answering. */
  static async find(home: string): Promise<RemoteHost | undefined> {
    const host = new RemoteHost(home)
    const greeting = await host.ask('hello', {}, AbortSignal.timeout(GREETING_TIMEOUT_MS)).catch(() => undefined)
    return greeting === 'baibao' ? host : undefined
  }

  async ask<T>(operation: string, body: object, signal?: AbortSignal): Promise<T> {
    const address = readHostAddress(this.#home)
    const stopped = () => new Failure('connect', 'baibao start 已经停止', { hint: '重新启动它，或重启这个 MCP 服务' })
    if (!address) throw stopped()
    let reply: ControlReply
    try {
      const headers = { authorization: `Bearer ${address.token}`, 'content-type': 'application/json' }
      const sending = request(`${address.url}/control/${operation}`, { method: 'POST', headers, signal })
      const [response] = await once(sending.end(JSON.stringify(body)), 'response')
      reply = (await json(response as IncomingMessage)) as ControlReply
    } catch (cause) {
      if (codeOf(cause) === 'ECONNREFUSED') throw stopped()
      throw new Failure('connect', `与 baibao start 的连接中断，${UNKNOWN_OUTCOME}`, { hint: DO_NOT_REPEAT, cause })
    }
    if ('failure' in reply) throw new Failure(reply.failure.kind, reply.failure.message, reply.failure)
    return reply.value as T
  }
}
