export type Disposer = () => unknown

/** The key under which a scope holds one part of the application. */
export interface Service<T> {
  readonly create: ((scope: Scope) => T) | undefined
  readonly perAccount: boolean
  readonly name: string
}

/** A part that each QQ account has its own copy of, created on first use. */
export function accountService<T>(name: string, create: (scope: Scope) => T): Service<T> {
  return { name, create, perAccount: true }
}

/** A part that the whole process shares, created on first use. */
export function sharedService<T>(name: string, create: (scope: Scope) => T): Service<T> {
  return { name, create, perAccount: false }
}

/** A service that cannot create itself: a higher layer, usually the host, must `provide` it. */
export function port<T>(name: string): Service<T> {
  return { name, create: undefined, perAccount: false }
}

/** Holds the services of the process, or of one account within it, and ends them in reverse order. */
export class Scope {
  readonly #parent: Scope | undefined
  readonly #instances = new Map<Service<unknown>, unknown>()
  readonly #disposers: Disposer[] = []
  readonly #children = new Set<Scope>()

  constructor(parent?: Scope) {
    this.#parent = parent
    if (parent) parent.#children.add(this)
  }

  readonly use = <T>(service: Service<T>): T => {
    if (this.#instances.has(service)) return this.#instances.get(service) as T
    if (this.#parent && !service.perAccount) return this.#parent.use(service)
    if (!service.create) throw new Error(`nothing provides "${service.name}"`)
    return this.provide(service, service.create(this))
  }

  /** The service if it was provided or is already running. Never creates it. Not for asking what mode baibao runs in. */
  find<T>(service: Service<T>): T | undefined {
    if (this.#instances.has(service)) return this.#instances.get(service) as T
    return service.perAccount ? undefined : this.#parent?.find(service)
  }

  provide<T>(service: Service<T>, instance: T): T {
    this.#instances.set(service, instance)
    return instance
  }

  onClose(dispose: Disposer): void {
    this.#disposers.push(dispose)
  }

  /** Repeats housekeeping until the scope closes, without keeping the process alive. */
  every(milliseconds: number, task: () => void): void {
    // `async` turns a throw into a rejection, which the host logs. An uncaught exception would end the process.
    const timer = setInterval(async () => task(), milliseconds).unref()
    this.onClose(() => clearInterval(timer))
  }

  /** Closes the scopes within, then runs every disposer even when one throws, and reports what went wrong. */
  async close(): Promise<void> {
    const errors: unknown[] = []
    if (this.#parent) this.#parent.#children.delete(this)
    await Promise.all([...this.#children].map((child) => child.close().catch((error) => errors.push(error))))
    for (let dispose = this.#disposers.pop(); dispose; dispose = this.#disposers.pop()) {
      try {
        await dispose()
      } catch (error) {
        errors.push(error)
      }
    }
    if (errors.length > 0) throw new AggregateError(errors, 'some services did not close cleanly')
  }
}
