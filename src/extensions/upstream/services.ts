import { setTimeout as delay } from 'node:timers/promises'
import { configuration } from '../../core/config.ts'
import { Failure } from '../../core/failure.ts'
import { logger } from '../../core/log.ts'
import { type Scope, sharedService } from '../../core/scope.ts'
import { registerSecret } from '../../core/secrets.ts'
import { SECOND } from '../../core/time.ts'
import type { Caller } from '../../runtime/caller.ts'
import { type AwaitedTools, registry } from '../../runtime/registry.ts'
import { prefixOf, standIn } from './offered-tools.ts'
import { type ServiceStatus, UpstreamService } from './service.ts'
import { SECRET_NAME, type ServiceSettings, type TransportSettings, upstreamSettings } from './settings.ts'

/** How long lists and searches wait for a service, counted from its first start. */
const PATIENCE_MS = 5 * SECOND
const STDERR_LINES_SHOWN = 10

interface ConfiguredService {
  service: UpstreamService
  awaited: AwaitedTools
  /** It is enabled and has not been disconnected by hand, or it was connected by hand. */
  isWanted: boolean
  arrival?: Promise<unknown>
}

/** The configured services. Each starts when its tools are first wanted, or all of them at `keepConnected`. */
export class UpstreamServices {
  readonly #scope: Scope
  readonly #configured = new Map<string, ConfiguredService>()
  readonly #leaving = new Set<Promise<void>>()
  #isEager = false

  constructor(scope: Scope) {
    this.#scope = scope
    this.#follow(scope.use(configuration).read(upstreamSettings).mcp)
    const unfollow = scope.use(configuration).changed.on(() => {
      this.#follow(scope.use(configuration).read(upstreamSettings).mcp)
    })
    scope.onClose(() => {
      unfollow()
      this.#follow({})
      return Promise.all(this.#leaving)
    })
  }

  list(): ServiceStatus[] {
    return [...this.#configured.values()].map(({ service }) => service.status)
  }

  /** Connects every enabled service, now and as they are added, without waiting for any. */
  keepConnected(): void {
    this.#isEager = true
    for (const configured of this.#configured.values()) void this.#invite(configured)
  }

  /** Resolves to how the attempt went. It works on a service that is not enabled, too. */
  connect(name: string): Promise<ServiceStatus> {
    return this.#operate(name, 'connect')
  }

  /** Lasts until the service is connected again or baibao restarts. */
  disconnect(name: string): Promise<ServiceStatus> {
    return this.#operate(name, 'disconnect')
  }

  reconnect(name: string): Promise<ServiceStatus> {
    return this.#operate(name, 'reconnect')
  }

  async #operate(name: string, operation: 'connect' | 'disconnect' | 'reconnect'): Promise<ServiceStatus> {
    const configured = this.#configured.get(name)
    if (!configured) throw new Failure('param', `没有叫 ${name} 的 MCP 服务`)
    configured.isWanted = operation !== 'disconnect'
    await configured.service[operation]()
    return configured.service.status
  }

  #follow(configured: Record<string, ServiceSettings>): void {
    for (const [name, { service, awaited }] of this.#configured) {
      if (Object.hasOwn(configured, name)) continue
      this.#configured.delete(name)
      this.#scope.use(registry).awaited.delete(awaited)
      const leaving: Promise<void> = service.disconnect().finally(() => this.#leaving.delete(leaving))
      this.#leaving.add(leaving)
    }
    for (const [name, settings] of Object.entries(configured)) {
      registerEmbeddedSecrets(settings.transport)
      const configured = this.#configured.get(name) ?? this.#admit(name, settings)
      if (configured.service.settings.enabled !== settings.enabled) {
        configured.isWanted = settings.enabled
        configured.arrival = undefined
        if (!settings.enabled) void configured.service.disconnect()
      }
      configured.service.configure(settings)
      if (this.#isEager) void this.#invite(configured)
    }
  }

  #admit(name: string, settings: ServiceSettings): ConfiguredService {
    const service = new UpstreamService(this.#scope, name, settings)
    const awaited: AwaitedTools = {
      prefix: prefixOf(name),
      standIn: (toolName) => standIn(toolName, service.settings),
      invite: () => this.#invite(configured),
      require: (caller) => this.#require(configured, caller),
    }
    const configured: ConfiguredService = { service, awaited, isWanted: settings.enabled }
    this.#configured.set(name, configured)
    this.#scope.use(registry).awaited.add(awaited)
    return configured
  }

  async #invite(configured: ConfiguredService): Promise<void> {
    const { service, isWanted } = configured
    if (!isWanted) return
    service.refresh()
    configured.arrival ??= Promise.race([service.connect(), delay(PATIENCE_MS, undefined, { ref: false })]).then(() => {
      if (service.state !== 'connecting' || service.failure) return
      this.#scope.use(logger).warn(`MCP 服务 ${service.name} 还没有连上，工具清单里暂时没有它的工具`)
    })
    await configured.arrival
  }

  async #require({ service, isWanted }: ConfiguredService, caller: Caller): Promise<void> {
    if (!isWanted) {
      throw new Failure('unsupported', `MCP 服务 ${service.name} 已停用或断开`, { hint: '由主人启用或连接它' })
    }
    await service.connect()
    if (service.state === 'connected') return
    // Paths and program output are the operator's business alone.
    const isOperator = caller.role === 'owner' && !caller.chat
    const detail = isOperator ? `：${describeTrouble(service.status)}` : '，主人可以用 baibao doctor 查看原因'
    throw new Failure(
      service.failure?.kind === 'timeout' ? 'timeout' : 'service',
      `MCP 服务 ${service.name} 没有连上${detail}`,
    )
  }
}

/** Why a service is down, with the last of what it printed. */
export function describeTrouble({ state, problem, stderr }: ServiceStatus): string {
  const why = problem ?? (state === 'connecting' ? '还在连接' : '已被断开')
  return [why, ...(stderr.length > 0 ? ['它的 stderr：', ...stderr.slice(-STDERR_LINES_SHOWN)] : [])].join('\n')
}

/** The token after `Bearer`, and the passwords and keys inside addresses. */
function registerEmbeddedSecrets(transport: TransportSettings): void {
  const isProgram = transport.type === 'stdio'
  for (const value of Object.values(isProgram ? {} : transport.headers)) registerSecret(value.replace(/^\w+ +/, ''))
  for (const text of isProgram ? [...transport.args, ...Object.values(transport.env)] : [transport.url]) {
    if (!URL.canParse(text)) continue
    const { password, searchParams } = new URL(text)
    registerSecret(password)
    for (const [key, value] of searchParams) if (SECRET_NAME.test(key)) registerSecret(value)
  }
}

export const upstreamServices = sharedService('external MCP services', (scope) => new UpstreamServices(scope))
