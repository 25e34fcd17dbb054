import PQueue from 'p-queue'
import { toFailure } from '../core/failure.ts'
import { logger } from '../core/log.ts'
import { Scope } from '../core/scope.ts'
import { watchFile } from '../core/watch.ts'
import { failedResult, type ToolService } from '../doors/mcp/tool-service.ts'
import { parseToolSet } from '../doors/mcp/tool-set.ts'
import { watchTools } from '../extensions/custom/feature.ts'
import { qqAccount } from '../qq/account.ts'
import { pipeline } from '../runtime/pipeline.ts'
import type { Catalog } from '../runtime/registry.ts'
import { addressFile, readHostAddress } from './address.ts'
import type { Opened } from './bare.ts'
import { findHost } from './find.ts'
import { openStandalone } from './home.ts'
import { hostService, type OwnerOptions, ownerCaller, ownerService } from './owner.ts'

/** Watching files waits this long, so that the client's first requests are answered first. */
const WATCH_DELAY_MS = 200

const loadListening = async () => (await import('../features/inbox/listening.ts')).listening

function soon(scope: Scope, work: () => unknown): void {
  const timer = setTimeout(work, WATCH_DELAY_MS)
  scope.onClose(() => clearTimeout(timer))
}

/**
 * The tools of a `baibao mcp` that found no host. It listens and stores for itself. While a host that started later
 * serves the same account, it lets go of QQ and calls through that host.
 */
export class StandaloneService implements ToolService {
  readonly #home: string
  readonly #catalog: Catalog
  readonly #owner: OwnerOptions
  readonly #watching = new Scope()
  readonly #moves = new PQueue({ concurrency: 1 })
  /** The calls that run in this process. */
  readonly #running = new Set<Promise<unknown>>()
  #own: Opened | undefined
  #service: ToolService

  constructor(home: string, catalog: Catalog, owner: OwnerOptions, opened: Opened) {
    this.#home = home
    this.#catalog = catalog
    this.#owner = owner
    this.#service = this.#adopt(opened)
  }

  list() {
    return this.#service.list()
  }

  async call(name: string, args: unknown, signal: AbortSignal) {
    try {
      if (!this.#own && !readHostAddress(this.#home)) await this.#moves.add(() => this.#takeBack())
    } catch (error) {
      return failedResult(toFailure(error))
    }
    const calling = this.#service.call(name, args, signal)
    if (this.#own) this.#running.add(calling)
    return calling.finally(() => this.#running.delete(calling))
  }

  /** Begins to store messages, unless nobody has named an account or this client could not read them. */
  listen(): void {
    const followHost = async () => {
      await watchFile(this.#watching, addressFile(this.#home), () => this.#inBackground(() => this.#move()))
      await this.#move()
    }
    this.#inBackground(() => this.#startListening())
    soon(this.#watching, () => this.#inBackground(followHost))
  }

  async close(): Promise<void> {
    this.#moves.clear()
    await this.#moves.onIdle()
    await this.#watching.close()
    await this.#own?.root.close()
  }

  #inBackground(work: () => Promise<void>): void {
    this.#moves.add(work).catch((error) => this.#watching.use(logger).warn('没能接收 QQ 消息', error))
  }

  #adopt(opened: Opened): ToolService {
    this.#own = opened
    soon(opened.root, () =>
      watchTools(opened.root).catch((error) =>
        opened.root.use(logger).warn('无法监视 data/tools，修改后需要重启', error),
      ),
    )
    return ownerService(opened.account, this.#owner)
  }

  async #startListening(): Promise<void> {
    const account = this.#own?.account
    if (!account || account.use(qqAccount).connection.isAssumed) return
    const caller = parseToolSet(this.#owner.tools ?? 'compact').confine(
      ownerCaller('stdio', this.#owner),
      this.#catalog,
    )
    if (!account.use(pipeline).allows('get_new_messages', caller)) return
    const started = account.use(await loadListening()).start()
    started.catch((error) => account.use(logger).warn('没能接收 QQ 消息', error))
  }

  #move(): Promise<void> {
    return this.#own ? this.#handOver(this.#own) : this.#takeBack()
  }

  async #handOver({ root, account }: Opened): Promise<void> {
    const selfId = account.use(qqAccount).knownSelfId
    const host = selfId && (await findHost(this.#home))
    if (!host) return
    const service = hostService(host, { ...this.#owner, account: String(selfId) })
    // The host may be running another account, or the simulator.
    if (!(await Promise.resolve(service.list()).catch(() => undefined))) return
    this.#service = service
    this.#own = undefined
    account.use(await loadListening()).stop()
    await Promise.allSettled(this.#running)
    await root.close()
  }

  async #takeBack(): Promise<void> {
    if (this.#own || readHostAddress(this.#home)) return
    this.#service = this.#adopt(await openStandalone(this.#home, this.#catalog, this.#owner.account))
    await this.#startListening()
  }
}
