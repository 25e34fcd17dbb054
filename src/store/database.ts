import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { Failure, messageOf } from '../core/failure.ts'
import { folders } from '../core/home.ts'
import { accountService, type Scope, type Service, sharedService } from '../core/scope.ts'

/** Raised whenever a release adds a migration, so that older releases refuse the file before touching it. */
export const FORMAT_VERSION = 2

const BUSY_TIMEOUT_MS = 5000
const EMPTY_LOG_RETRY_MS = 250
/** Emptying the log waits for the disk, so in a flood of erasures all past this many a second share the next try. */
const EMPTYINGS_A_SECOND = 5

export type SqlValue = string | number | bigint | Uint8Array | null
type Connection = InstanceType<typeof DatabaseSync>
type Statement = ReturnType<Connection['prepare']>

export class NewerDatabase extends Failure {
  constructor(path: string) {
    super('config', `${path} 是更新版本的 baibao 写的，没有改动它`, { hint: '升级 baibao' })
  }
}

const PASSING_TROUBLE = /disk is full|disk I\/O error|database is locked|readonly database/

/** The statement was sound, and may work later. */
export class StorageFailure extends Failure {
  constructor(cause: unknown) {
    super('limit', `数据库暂时写不进去（${messageOf(cause)}）`, {
      hint: '检查磁盘是不是满了，以及 data 目录的权限',
      cause,
    })
  }
}

/** One SQLite file, with statements prepared once and tables that each feature migrates for itself. */
export class Database {
  readonly #path: string
  readonly #connection: Connection
  readonly #statements = new Map<string, Statement>()
  readonly #extensions = new Set<() => string>()
  /** Migrations that ran inside another transaction, whose failure takes them back. */
  readonly #nestedMigrations = new Map<string, readonly string[]>()
  #depth = 0
  #emptyingLog: NodeJS.Timeout | undefined
  #emptiesLogOnCommit = false
  readonly #emptiedAt: number[] = []

  constructor(path: string) {
    this.#path = path
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    this.#connection = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS, open: false, allowExtension: true })
    try {
      this.#connection.open()
      this.#connection.enableLoadExtension(false)
      this.#initialise()
    } catch (error) {
      this.close()
      if (error instanceof Failure) throw error
      throw new Failure('config', `打不开数据库 ${path}：${messageOf(error)}`, {
        hint: '检查它和所在目录的权限；文件已损坏时，用 baibao restore 恢复',
        cause: error,
      })
    }
  }

  get isOpen(): boolean {
    return this.#connection.isOpen
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.#execute('get', sql, values) as Row | undefined
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#execute('all', sql, values) as Row[]
  }

  run(sql: string, ...values: SqlValue[]): { changes: number; id: number } {
    const { changes, lastInsertRowid } = this.#execute('run', sql, values) as ReturnType<Statement['run']>
    return { changes: Number(changes), id: Number(lastInsertRowid) }
  }

  /** Runs synchronous `work` atomically. Transactions nest. */
  transaction<T>(work: () => T): T {
    const nested = this.#depth > 0
    this.run(nested ? 'SAVEPOINT nested' : 'BEGIN IMMEDIATE')
    this.#depth++
    try {
      const result = work()
      this.run(nested ? 'RELEASE nested' : 'COMMIT')
      return result
    } catch (error) {
      // SQLite has already rolled back by itself when the disk is full.
      if (this.#connection.isTransaction)
        this.#connection.exec(nested ? 'ROLLBACK TO nested; RELEASE nested' : 'ROLLBACK')
      throw error
    } finally {
      if (--this.#depth === 0 && this.#emptiesLogOnCommit) this.emptyLog()
    }
  }

  /** For work that can be tried again later: it throws at once if another connection is writing. */
  withoutWaiting<T>(work: () => T): T {
    this.#connection.exec('PRAGMA busy_timeout = 0')
    try {
      return work()
    } finally {
      this.#connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`)
    }
  }

  /** Loads an SQLite extension, the first time that it is given. */
  loadExtension(locate: () => string): void {
    if (this.#extensions.has(locate)) return
    this.#connection.enableLoadExtension(true)
    try {
      this.#connection.loadExtension(locate())
      this.#extensions.add(locate)
    } finally {
      this.#connection.enableLoadExtension(false)
    }
  }

  /** Brings a feature's tables up to date. Released steps are never edited; a change is one more step. */
  migrate(feature: string, steps: readonly string[]): void {
    if (this.#versionOf(feature) === steps.length) return
    if (this.#depth > 0) this.#nestedMigrations.set(feature, steps)
    this.transaction(() => {
      // Read again, since another process may have been first.
      const applied = this.#versionOf(feature)
      if (applied === steps.length) return
      if (applied > steps.length) throw new NewerDatabase(this.#path)
      for (const step of steps.slice(applied)) this.#connection.exec(step)
      this.run('INSERT OR REPLACE INTO migrations (feature, version) VALUES (?, ?)', feature, steps.length)
    })
  }

  /** Deleted rows stay in the write-ahead log until it is emptied. A backup or a checkpoint under way puts that off. */
  emptyLog(): void {
    this.#emptiesLogOnCommit = this.#depth > 0
    if (this.#emptiesLogOnCommit) return
    const now = performance.now()
    const isFlood = now - (this.#emptiedAt.at(-EMPTYINGS_A_SECOND) ?? -Infinity) < 1000
    if (!isFlood) {
      this.#emptiedAt.splice(0, this.#emptiedAt.push(now) - EMPTYINGS_A_SECOND)
      if (this.#truncateLog()) return
    }
    this.#emptyingLog ??= setTimeout(() => {
      this.#emptyingLog = undefined
      this.emptyLog()
    }, EMPTY_LOG_RETRY_MS).unref()
  }

  /** The file stays open until `releaseDatabaseFiles`, or the end of the process. */
  close(): void {
    clearTimeout(this.#emptyingLog)
    this.#statements.clear()
    if (this.#connection.isOpen) this.#connection.close()
  }

  #versionOf(feature: string): number {
    return this.get<{ version: number }>('SELECT version FROM migrations WHERE feature = ?', feature)?.version ?? 0
  }

  #truncateLog(): boolean {
    try {
      return !this.withoutWaiting(() => this.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)'))?.busy
    } catch {
      // A full disk, say: the rows are deleted all the same, and the next try may work.
      return false
    }
  }

  #initialise(): void {
    const format = this.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0
    if (format > FORMAT_VERSION) throw new NewerDatabase(this.#path)
    this.#connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON')
    if (format === FORMAT_VERSION) return
    this.transaction(() =>
      this.#connection.exec(`
        CREATE TABLE IF NOT EXISTS migrations (feature TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT;
        PRAGMA user_version = ${FORMAT_VERSION}`),
    )
  }

  #execute(method: 'get' | 'all' | 'run', sql: string, values: SqlValue[]): unknown {
    try {
      return this.#prepare(sql)[method](...values)
    } catch (error) {
      // By its words, since the binding leaves the code off some errors.
      if (PASSING_TROUBLE.test(messageOf(error))) throw new StorageFailure(error)
      const undone = [...this.#nestedMigrations].filter(([feature, steps]) => this.#versionOf(feature) < steps.length)
      if (undone.length === 0) throw error
      for (const [feature, steps] of undone) this.migrate(feature, steps)
      return this.#execute(method, sql, values)
    }
  }

  #prepare(sql: string): Statement {
    let statement = this.#statements.get(sql)
    if (!statement) {
      statement = this.#connection.prepare(sql)
      this.#statements.set(sql, statement)
    }
    return statement
  }
}

export function openDatabase(scope: Scope): Database {
  const opened = new Database(scope.use(folders).databaseFile)
  scope.onClose(() => opened.close())
  return opened
}

/** Real accounts share one file. The simulator's scope provides its own. */
export const database = sharedService('database', openDatabase)

/** A feature's tables: using the service gives the account's database with those tables up to date. */
export function defineTables(feature: string, migrations: readonly string[]): Service<Database> {
  return accountService(`${feature} tables`, (scope) => {
    const db = scope.use(database)
    db.migrate(feature, migrations)
    return db
  })
}
