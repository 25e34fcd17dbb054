import type { RequestOptions } from '../../../net/exchange.ts'
import type { CustomContext } from '../library.ts'
import type { FetchReply } from '../protocol.ts'
import { awaited, currentCall, request } from './calls.ts'

const facts = () => currentCall()?.facts

/** One object for the process, so that a file may keep it. Every member answers for the call that is asking. */
export const context = {
  get role() {
    return facts()?.role ?? 'member'
  },
  get caller() {
    return { userId: facts()?.userId, chat: facts()?.chat }
  },
  get timezone() {
    return facts()?.timezone ?? 'UTC'
  },
  get event() {
    return facts()?.event
  },
  call: (name: string, args: object = {}) => request({ kind: 'tool', name, args, builtinOnly: false }),
} satisfies CustomContext

/** The request leaves from baibao, through the address guard. */
async function guardedFetch(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const [{ fetchThrough }, { unlessAborted }, { Readable }] = await Promise.all([
    import('../../../net/fetch.ts'),
    import('../../../net/abort.ts'),
    import('node:stream'),
  ])
  async function open(url: URL, { signal, method, headers, redirect, body }: RequestOptions) {
    signal?.throwIfAborted()
    const encoded = body === undefined ? undefined : Buffer.from(body).toString('base64')
    const asking = request<FetchReply>({ kind: 'fetch', url: url.href, method, headers, redirect, body: encoded })
    const answer = await (signal ? unlessAborted(asking, signal) : asking)
    return { ...answer, body: Readable.from([Buffer.from(answer.body, 'base64')]) }
  }
  return fetchThrough(open, input, init)
}

export function installGuardedFetch(): void {
  globalThis.fetch = (...args) => awaited(guardedFetch(...args))
}
