import PQueue from 'p-queue'
import { ConfigFile } from '../core/config-file.ts'
import { Failure, toFailure } from '../core/failure.ts'
import { foldersOf } from '../core/home.ts'
import { logger } from '../core/log.ts'
import { Scope } from '../core/scope.ts'
import type { Catalog } from '../runtime/registry.ts'
import { releaseDatabaseFiles } from '../store/release.ts'
import { homeRestorer } from './control.ts'
import { configSchema } from './features.ts'
import { HomeServer } from './home-server.ts'
import { type Host, startHost } from './host.ts'

/** A host that can close, have its home's contents exchanged, and open again. It stops when `outer` closes. */
export class RestorableHost {
  /** Rejects if the host could be opened on neither the restored data nor its own. */
  readonly lost: Promise<never>
  readonly #outer: Scope
  readonly #home: string
  readonly #catalog: Catalog
  readonly #server: HomeServer
  readonly #restores = new PQueue({ concurrency: 1 })
  #root = new Scope()
  #lose: (error: unknown) => void = () => {}

  constructor(outer: Scope, home: string, catalog: Catalog) {
    this.#outer = outer
    this.#home = home
    this.#catalog = catalog
    // Made before the disposer below, so that the lock and the port outlast everything else.
    const serverScope = new Scope()
    outer.onClose(() => serverScope.close())
    outer.onClose(() => this.#restores.onIdle().then(() => this.#close()))
    this.#server = new HomeServer(serverScope, home)
    this.lost = new Promise((_resolve, reject) => {
      this.#lose = reject
    })
  }

  open(): Promise<Host> {
    this.#root = new Scope()
    this.#root.provide(homeRestorer, (unpacked) => this.#restores.add(() => this.#restore(unpacked)))
    return startHost(this.#root, this.#home, this.#catalog, this.#server)
  }

  async #restore(unpacked: string): Promise<string> {
    const { swapHome } = await import('./backup/swap.ts')
    let undo = () => {}
    try {
      // Validated here, since its `${NAME}` references are read from this process's environment.
      new ConfigFile(foldersOf(unpacked).configFile, configSchema)
    } catch (error) {
      throw refusal(error)
    }
    try {
      await this.#close()
      const swap = swapHome(this.#home, unpacked)
      undo = swap.undo
      await this.open()
      this.#outer.use(logger).info(`已从备份恢复，原来的内容保存在 ${swap.replaced}`)
      return swap.replaced
    } catch (error) {
      await this.#close()
        .then(undo)
        .then(() => this.open())
        .catch(this.#lose)
      throw refusal(error)
    }
  }

  async #close(): Promise<void> {
    await this.#root.close().catch((error) => this.#outer.use(logger).warn('有服务没能正常关闭', error))
    await releaseDatabaseFiles()
  }
}

function refusal(cause: unknown): Failure {
  const { kind, message, hint } = toFailure(cause)
  return new Failure(kind, `没有恢复，baibao 仍在用原来的数据：${message}`, { hint, cause })
}
