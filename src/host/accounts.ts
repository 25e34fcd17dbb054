import { configuration } from '../core/config.ts'
import { toFailure } from '../core/failure.ts'
import { folders, foldersOf } from '../core/home.ts'
import { logger } from '../core/log.ts'
import { Scope } from '../core/scope.ts'
import { SECOND } from '../core/time.ts'
import { simulatedMediaOrigin } from '../media/received.ts'
import { qqAccount } from '../qq/account.ts'
import type { Connection } from '../qq/backend.ts'
import { configuredConnections } from '../qq/protocols.ts'
import type { PlayedProtocol, SimulatorOptions } from '../qq/simulator/simulator.ts'
import { database, openDatabase } from '../store/database.ts'
import { equipAccount } from './account.ts'
import { startFeatures } from './features.ts'
import { auditToDatabase, noSuchAccount } from './home.ts'

const SIMULATOR = 'simulator'
const LISTEN_AGAIN_AFTER = 5 * SECOND

/** The host's accounts: one for each configured connection, or the simulator's when there is none. */
export class Accounts {
  readonly #root: Scope
  #running = new Map<string, Scope>()
  #settling: Promise<void> = Promise.resolve()

  constructor(root: Scope) {
    this.#root = root
  }

  get active(): Scope[] {
    return [...this.#running.values()]
  }

  get isSimulated(): boolean {
    return this.#running.has(SIMULATOR)
  }

  /** The account with this QQ number or AppID, or without one the first. */
  find(selfId?: number | string): Scope {
    const account = this.active.find((scope) => {
      const { knownSelfId, connection } = scope.use(qqAccount)
      return selfId === undefined || knownSelfId === Number(selfId) || connection.alias === String(selfId)
    })
    if (!account) throw noSuchAccount(selfId ?? '')
    return account
  }

  /** Brings the accounts in line with the configuration. One whose entry is unchanged is left alone. */
  settle(): Promise<void> {
    this.#settling = this.#settling.catch(() => {}).then(() => this.#settle())
    return this.#settling
  }

  async #settle(): Promise<void> {
    const connections = configuredConnections(this.#root.use(configuration))
    const wanted = new Map<string, Connection | undefined>(
      connections.map((each) => [JSON.stringify([each.protocol.key, each.entry]), each]),
    )
    if (wanted.size === 0) wanted.set(SIMULATOR, undefined)
    // Old accounts close before new ones start, since a changed entry may listen on the same port.
    for (const [key, account] of this.#running) if (!wanted.has(key)) await account.close()

    const running = new Map<string, Scope>()
    const errors: unknown[] = []
    for (const [key, connection] of wanted) {
      try {
        running.set(key, this.#running.get(key) ?? (await this.#start(connection)))
      } catch (error) {
        errors.push(error)
      }
    }
    this.#running = running
    if (errors.length > 0) throw errors[0]
  }

  async #start(connection: Connection | undefined): Promise<Scope> {
    const account = new Scope(this.#root)
    try {
      await startAccount(account, connection ?? (await simulate(account)).connection, !connection)
      return account
    } catch (error) {
      await account.close()
      throw error
    }
  }
}

/** Starts a simulator for a scope, with a database and files of its own. */
export async function simulate(
  account: Scope,
  state = foldersOf(account.use(folders).home, { simulated: true }),
  options: SimulatorOptions<PlayedProtocol> = {},
) {
  const { startSimulator } = await import('../qq/simulator/simulator.ts')
  const simulator = await startSimulator<PlayedProtocol>({ ...options, token: crypto.randomUUID() })
  account.onClose(() => simulator.close())
  account.provide(simulatedMediaOrigin, simulator.httpUrl)
  account.provide(folders, state)
  account.provide(database, openDatabase(account))
  return { simulator, connection: simulator.connection }
}

export async function startAccount(account: Scope, connection: Connection, simulated: boolean): Promise<void> {
  equipAccount(account, { connection, host: true, simulated, writeAudit: auditToDatabase })
  const client = account.use(qqAccount)
  if (!simulated) {
    const log = account.use(logger)
    const report = () => {
      if (client.online) log.info(`账号已上线（${connection.description}）`)
      else log.warn(`账号离线（${connection.description}）：${client.problem}`)
    }
    account.onClose(client.events.on('status', report))
  }
  await startFeatures(account, 'record', 'account', 'door', 'background')
  await keepListening(account)
  // Over HTTP alone no event tells us the account's number, so ask for it. A failure shows in the account's health.
  client.selfId().catch(() => {})
}

/** A busy port leaves the account offline, with the reason, until it is free. The host and its other accounts go on. */
async function keepListening(account: Scope): Promise<void> {
  const client = account.use(qqAccount)
  let obstacle: string | undefined
  async function attempt(): Promise<void> {
    try {
      await client.listen()
      if (obstacle && client.problem === obstacle) client.report('已经开始监听，还没有连接进来')
      obstacle = undefined
    } catch (error) {
      obstacle = toFailure(error).explanation
      client.report(obstacle)
    }
  }
  await attempt()
  if (obstacle) account.every(LISTEN_AGAIN_AFTER, () => obstacle && attempt())
}
