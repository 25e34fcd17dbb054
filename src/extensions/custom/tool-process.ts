import { fileURLToPath } from 'node:url'
import { built } from '../../core/built.ts'
import { Child } from '../../core/child.ts'
import { configuration } from '../../core/config.ts'
import { Failure, toFailure } from '../../core/failure.ts'
import { folders } from '../../core/home.ts'
import { eachLine } from '../../core/output-tail.ts'
import type { Scope } from '../../core/scope.ts'
import { coreSettings } from '../../core/settings.ts'
import { MEGABYTE } from '../../core/size.ts'
import { SECOND, zoneVariable } from '../../core/time.ts'
import { workerUrl } from '../../core/worker.ts'
import { fetchGuarded } from './fetch.ts'
import type { CallFacts, Finished, FromGuest, Loaded, Modules, Request, Setup, ToGuest } from './protocol.ts'
import { customToolSettings } from './settings.ts'

const LOAD_TIMEOUT_MS = 10 * SECOND
const START_TIMEOUT_MS = 2 * SECOND
const LAST_WORDS_KEPT = 40

export type Serve = (request: Request) => Promise<unknown>

/**
 * A process that runs the operator's code. It is not a thread, because V8 ends the whole process when a thread's heap
 * outgrows its limit in one step, and because a thread shares our stdout.
 */
export class ToolProcess {
  readonly ended: Promise<void>
  isAlive = true
  onOutput: (line: string) => void = () => {}
  /** Called with the modules that a tool imported while it ran. */
  onImport: (modules: Modules) => void = () => {}
  readonly #scope: Scope
  readonly #child: Child
  readonly #lastWords: string[] = []
  #awaiting: { resolve(reply: Loaded | Finished | undefined): void; reject(failure: unknown): void } | undefined
  #serve: Serve | undefined
  #calls = 0
  /** Set from the sending of a call until the process says that it has begun. */
  #unstarted: NodeJS.Timeout | undefined

  constructor(scope: Scope) {
    this.#scope = scope
    const { memory_mb } = scope.use(configuration).read(customToolSettings).custom_tools
    const setup: Setup = {
      libraryUrl: built('index.js').href,
      hooksUrl: workerUrl('custom-hooks').href,
      home: scope.use(folders).home,
      timezone: zoneVariable(scope.use(configuration).read(coreSettings).timezone),
      memoryBytes: memory_mb * MEGABYTE,
      hostPid: process.pid,
    }
    const entry = fileURLToPath(workerUrl('custom-tool'))
    this.#child = new Child(process.execPath, ['--no-warnings', entry, JSON.stringify(setup)], {
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    })
    const { process: child } = this.#child
    child.on('message', (message: FromGuest) => this.#receive(message))
    eachLine(child.stdout, (line) => this.onOutput(line))
    eachLine(child.stderr, (line) => {
      if (this.#lastWords.push(line) > LAST_WORDS_KEPT) this.#lastWords.shift()
      this.onOutput(line)
    })
    this.ended = this.#child.ended.then(({ code, signal, error }) => {
      this.isAlive = false
      // A call that never began is no failure: `call` lets it be made elsewhere.
      if (this.#unstarted) this.#awaiting?.resolve(undefined)
      this.#awaiting?.reject(
        this.#lastWords.some((line) => line.includes('out of memory'))
          ? new Failure('limit', `占用的内存超过了 ${memory_mb} MB`, { hint: '上限是 custom_tools.memory_mb' })
          : new Failure('service', `它的进程意外结束了（${error?.message ?? signal ?? `退出码 ${code}`}）`),
      )
    })
  }

  /** Loads a file from the given copies. What they lack is read from disk. */
  async load(url: string, modules: Modules): Promise<Loaded> {
    const overrun = () => this.end(new Failure('timeout', `加载超过了 ${LOAD_TIMEOUT_MS / SECOND} 秒`))
    const timer = setTimeout(overrun, LOAD_TIMEOUT_MS)
    try {
      const loaded = await this.#ask<Loaded>({ type: 'load', url, modules })
      if (!loaded.error || !loaded.isSyntaxError) return loaded
      this.#lastWords.length = 0
      this.onOutput = () => {}
      this.#send({ type: 'die' })
      await this.ended
      return { ...loaded, error: { ...loaded.error, stack: [...this.#lastWords, loaded.error.stack].join('\n') } }
    } finally {
      clearTimeout(timer)
    }
  }

  /** Rejects only if the process ends. Undefined means that the call never began, and may be made elsewhere. */
  async call(name: string, args: unknown, facts: CallFacts, serve: Serve): Promise<Finished | undefined> {
    this.#serve = serve
    // A timer or loop left by an earlier call may be blocking the process.
    this.#unstarted = setTimeout(() => this.end(), START_TIMEOUT_MS)
    try {
      const finished = await this.#ask<Finished | undefined>({ type: 'call', call: ++this.#calls, name, args, facts })
      if (finished?.isAbrupt) void this.end()
      return finished
    } finally {
      clearTimeout(this.#unstarted)
      this.#serve = undefined
    }
  }

  /** Ends the process at once. Whoever is waiting for it gets `reason`. */
  end(reason?: unknown): Promise<void> {
    this.isAlive = false
    if (reason) this.#awaiting?.reject(reason)
    this.#child.kill()
    return this.ended
  }

  #ask<Reply extends Loaded | Finished | undefined>(message: ToGuest): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (!this.isAlive) throw new Failure('service', '它的进程意外结束了')
      this.#awaiting = { resolve: (reply) => resolve(reply as Reply), reject }
      this.#send(message)
    })
  }

  #send(message: ToGuest): void {
    // A failed send is ignored: `ended` reports that the process has gone.
    this.#child.process.send?.(message, () => {})
  }

  #receive(message: FromGuest): void {
    if (message?.type === 'loaded' || message?.type === 'finished') this.#awaiting?.resolve(message)
    if (message?.type === 'imported') this.onImport(message.modules)
    if (message?.type === 'started') {
      clearTimeout(this.#unstarted)
      this.#unstarted = undefined
    }
    if (message?.type !== 'request') return
    const { id } = message
    this.#answer(message.call, message.request)
      .then((value) => this.#send({ type: 'answer', id, value }))
      .catch((error) => {
        const { kind, explanation } = toFailure(error)
        this.#send({ type: 'answer', id, error: { kind, message: explanation } })
      })
  }

  async #answer(call: number | undefined, request: Request): Promise<unknown> {
    if (call === this.#calls && this.#serve) return this.#serve(request)
    if (call === undefined && request.kind === 'fetch') return fetchGuarded(this.#scope, request)
    throw new Failure('denied', '只能在一次调用进行期间使用 bot、call 和 fetch：调用结束后就没有调用者了')
  }
}
