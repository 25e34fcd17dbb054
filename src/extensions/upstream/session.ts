import { setTimeout as delay } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import {
  Client,
  ProtocolError,
  SSEClientTransport,
  SseError,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client'
import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { folders } from '../../core/home.ts'
import { logger } from '../../core/log.ts'
import type { OutputTail } from '../../core/output-tail.ts'
import type { Scope } from '../../core/scope.ts'
import { SECOND } from '../../core/time.ts'
import { VERSION } from '../../core/version.ts'
import { unlessAborted } from '../../net/abort.ts'
import { trustedHttp } from '../../net/trusted.ts'
import type { McpResult } from './content.ts'
import { statusOf } from './errors.ts'
import { HttpTransport } from './http-transport.ts'
import type { TransportSettings } from './settings.ts'
import { MAX_MESSAGE_BYTES, StdioTransport } from './stdio-transport.ts'

const MOST_PAGES = 2000
const FAREWELL_MS = 500
const RESUBSCRIBE_PAUSE_MS = 500
/** The client's own listing refuses a whole page over one bad tool. */
const toolPage = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() })
const toolResult = z.looseObject({ content: z.array(z.unknown()).nullish() })

export interface SessionEvents {
  /** The tool list may have changed, or the service may have restarted. Listing again settles both. */
  onDoubt(): void
  onLost(failure: Failure): void
}

/** One connection to a service, from its handshake to its end. */
export class Session {
  readonly #scope: Scope
  readonly #stderr: OutputTail
  readonly #events: SessionEvents
  readonly #closing = new AbortController()
  #link: { client: Client; transport: Transport } | undefined

  constructor(scope: Scope, stderr: OutputTail, events: SessionEvents) {
    this.#scope = scope
    this.#stderr = stderr
    this.#events = events
  }

  /** Tries the handshake that nearly every server takes, then the newer one, then the older transport. */
  async open(settings: TransportSettings, timeoutMs: number): Promise<void> {
    try {
      await this.#connect(settings, 'legacy', timeoutMs)
    } catch (error) {
      const isTurnedAway = [400, 404, 405].includes(statusOf(error) ?? 0)
      const others: [TransportSettings, 'legacy' | 'auto'][] = []
      if (error instanceof ProtocolError || statusOf(error) === 400) others.push([settings, 'auto'])
      if (settings.type === 'http' && isTurnedAway) others.push([{ ...settings, type: 'sse' }, 'legacy'])
      for (const [other, mode] of others) {
        await this.#link?.transport.close()
        if ((await this.#connect(other, mode, timeoutMs).catch(() => false)) !== false) return
      }
      throw error
    }
  }

  /** `ttlMs` is for how long the service expects the list to hold. */
  async listTools(timeout: number): Promise<{ tools: unknown[]; ttlMs?: unknown }> {
    // In the newest revision the client checks every page anyway, and leaves out tools that ask for bad headers.
    if (this.#isModern) return this.#client.listTools(undefined, { timeout, cacheMode: 'bypass' })
    const tools: unknown[] = []
    const cursors = new Set<string | undefined>()
    let cursor: string | undefined
    while (this.#client.getServerCapabilities()?.tools && !cursors.has(cursor)) {
      if (cursors.add(cursor).size > MOST_PAGES) throw new Failure('limit', `工具清单超过了 ${MOST_PAGES} 页`)
      const params = cursor === undefined ? {} : { cursor }
      const page = await this.#client
        .request({ method: 'tools/list', params }, toolPage, { timeout })
        .catch((error: unknown) => {
          if (cursor !== '' || !(error instanceof ProtocolError)) throw error
        })
      // An empty cursor is a cursor. But some servers end with one, and answer it with the first page or an error.
      if (!page || (cursor === '' && isDeepStrictEqual(page.tools[0], tools[0]))) break
      tools.push(...page.tools)
      cursor = page.nextCursor ?? undefined
    }
    return { tools }
  }

  call(tool: Tool, args: Record<string, unknown>, timeout: number, signal: AbortSignal): Promise<McpResult> {
    const params = { name: tool.name, arguments: args }
    // A service may put the call off and have it sent again, several times.
    const options = { timeout, maxTotalTimeout: timeout, signal }
    // A result that strays from its declared shape is still worth reading, and the call has already run.
    if (!this.#isModern) return this.#client.request({ method: 'tools/call', params }, toolResult, options)
    const toolDefinition = { name: tool.name, inputSchema: tool.inputSchema }
    return this.#client.callTool(params, { ...options, toolDefinition })
  }

  async close(): Promise<void> {
    this.#closing.abort()
    const { transport } = this.#link ?? {}
    if (transport instanceof HttpTransport) {
      await Promise.race([transport.terminateSession().catch(() => {}), delay(FAREWELL_MS, null, { ref: false })])
    }
    await transport?.close()
  }

  get #client(): Client {
    if (!this.#link) throw new Error('the session is not open')
    return this.#link.client
  }

  get #isModern(): boolean {
    return this.#client.getProtocolEra() === 'modern'
  }

  async #connect(settings: TransportSettings, mode: 'legacy' | 'auto', timeout: number): Promise<void> {
    this.#closing.signal.throwIfAborted()
    const transport = this.#transportFor(settings)
    const listChanged = { tools: { autoRefresh: false, debounceMs: 0, onChanged: () => this.#events.onDoubt() } }
    const warn = (words: unknown) => this.#scope.use(logger).warn(`MCP：${words}`)
    const client = new Client(
      { name: 'baibao', version: VERSION },
      { versionNegotiation: { mode }, listChanged, listMaxPages: MOST_PAGES, logger: { warn } },
    )
    this.#link = { client, transport }
    const programFailure = () => (transport instanceof StdioTransport ? transport.failure : undefined)
    const patience = AbortSignal.timeout(timeout)
    try {
      await unlessAborted(unlessAborted(client.connect(transport, { timeout }), patience), this.#closing.signal)
    } catch (error) {
      if (patience.aborted) throw new Failure('timeout', `对方在 ${timeout / SECOND} 秒内没有完成握手`)
      throw programFailure() ?? error
    }
    client.onclose = () => this.#events.onLost(programFailure() ?? new Failure('service', '连接断开了'))
    client.onerror = (error) => {
      // The older transport's session ends with its stream.
      if (error instanceof SseError) this.#events.onLost(new Failure('service', '连接断开了', { cause: error }))
      else if (settings.type !== 'stdio' && /stream/i.test(error.message)) this.#events.onDoubt()
    }
    this.#stayListening(client, timeout).catch(() => this.#events.onDoubt())
  }

  /** In the newest revision, list changes come on a subscription, which the service or a proxy may end at any time. */
  async #stayListening(client: Client, timeout: number): Promise<void> {
    let subscription = client.autoOpenedSubscription
    while (subscription?.honoredFilter.toolsListChanged) {
      await subscription.closed
      await delay(RESUBSCRIBE_PAUSE_MS, undefined, { ref: false, signal: this.#closing.signal })
      subscription = await client.listen({ toolsListChanged: true }, { timeout })
      this.#events.onDoubt()
    }
  }

  #transportFor(settings: TransportSettings): Transport {
    if (settings.type === 'stdio') return new StdioTransport(settings, this.#scope.use(folders).home, this.#stderr)
    const within = (maxBytes: number) => this.#scope.use(trustedHttp).fetchWithin({ timeoutMs: Infinity, maxBytes })
    const [post, listen] = [within(MAX_MESSAGE_BYTES), within(Infinity)]
    const options = {
      requestInit: { headers: settings.headers },
      fetch: (url: string | URL, init?: RequestInit) => (init?.method === 'POST' ? post : listen)(url, init),
    }
    const url = new URL(settings.url)
    return settings.type === 'sse' ? new SSEClientTransport(url, options) : new HttpTransport(url, options)
  }
}
