import QuickLRU from 'quick-lru'
import { Emitter } from '../core/emitter.ts'
import type { Source } from '../core/provenance.ts'
import { accountService, type Service } from '../core/scope.ts'
import { type Database, defineTables } from './database.ts'

/** Far enough for a message, a turn, its answer, a turn that quoted that, and what it left. No recall empties a chat. */
const MOST_STEPS = 6
const REMEMBERED_ERASURES = 5000

const provenanceTables = defineTables('provenance', [
  `CREATE TABLE provenance (
     source TEXT NOT NULL,
     derived TEXT NOT NULL,
     PRIMARY KEY (source, derived)
   ) STRICT, WITHOUT ROWID;
   CREATE INDEX provenance_by_derived ON provenance (derived);
   -- Holds nothing. A table with derived rows has a trigger on it, which works whichever features a process has loaded.
   CREATE VIEW erasures (kind, id) AS SELECT '', '' WHERE 0;
   CREATE TRIGGER erasures_are_writable INSTEAD OF INSERT ON erasures BEGIN SELECT 1; END`,
])

/**
 * The part of a migration by which a table's rows are erased with their sources. A row is known as `kind:<key>`.
 * `erase` replaces the deletion with other statements, in which `new.id` is the key.
 */
export function erasedAs(
  kind: string,
  table: string,
  key = 'id',
  erase = `DELETE FROM ${table} WHERE ${key} = new.id`,
) {
  return `CREATE TRIGGER erase_${table} INSTEAD OF INSERT ON erasures WHEN new.kind = '${kind}' BEGIN ${erase}; END;
    CREATE TRIGGER release_${table} AFTER DELETE ON ${table}
    BEGIN DELETE FROM provenance WHERE derived = '${kind}:' || old.${key}; END`
}

/** A kind of row that someone set up to last. It is erased with its sources, but outlives their expiry. */
export const lasting = (kind: string) => `lasting ${kind}`

const outlivesExpiry = (derived: Source) => derived.startsWith('message:') || derived.startsWith(lasting(''))

/** `defineTables`, for a feature whose migrations use `erasedAs`. */
export function defineDerivedTables(feature: string, migrations: readonly string[]): Service<Database> {
  const tables = defineTables(feature, migrations)
  return accountService(`derived ${tables.name}`, (scope) => {
    scope.use(provenanceTables)
    return scope.use(tables)
  })
}

/** Knows what each stored text was made from, and erases it when that is. */
export class Erasure {
  /** Fires with all that has gone, for whatever keeps a copy in memory. */
  readonly erased = new Emitter<ReadonlySet<Source>>()
  readonly #db: Database
  readonly #lately = new QuickLRU<Source, true>({ maxSize: REMEMBERED_ERASURES })

  constructor(db: Database) {
    this.#db = db
  }

  /** Records what something stored was made from. Call it after storing: if a source went meanwhile, it goes at once. */
  derive(derived: Source, from: Iterable<Source>): void {
    const sources = [...from]
    if (sources.length === 0) return
    const sql = 'INSERT OR IGNORE INTO provenance SELECT value, ? FROM json_each(?)'
    this.#db.run(sql, derived, JSON.stringify(sources))
    if (this.hasErasedAny(sources)) this.erase([derived])
  }

  /** For what is still being made from them, and so has no links yet. Only recent erasures are known. */
  hasErasedAny(sources: readonly Source[]): boolean {
    return sources.some((source) => this.#lately.has(source))
  }

  /** What these were made from, for something that takes their place. */
  sourcesOf(derived: readonly Source[]): Source[] {
    const sql = 'SELECT DISTINCT source FROM provenance WHERE derived IN (SELECT value FROM json_each(?))'
    return this.#db.all<{ source: Source }>(sql, JSON.stringify(derived)).map(({ source }) => source)
  }

  /** Erases these and all that was made from them. Whoever owns an original deletes its own rows. */
  erase(sources: readonly Source[]): void {
    const gone = this.#remove(sources, true)
    for (const source of gone) this.#lately.set(source, true)
    this.#db.emptyLog()
  }

  /** The same for what has only grown old. Messages that were made from it wait for their own time. */
  expire(sources: readonly Source[]): void {
    this.#remove(sources, false)
  }

  /** For something that was deleted and has been brought back. */
  restore(source: Source): void {
    this.#lately.delete(source)
  }

  #remove(sources: readonly Source[], isErasure: boolean): Set<Source> {
    const db = this.#db
    const gone = new Set(sources)
    db.transaction(() => {
      for (let step = 0, frontier = [...gone]; step < MOST_STEPS && frontier.length > 0; step++) {
        const sql = 'DELETE FROM provenance WHERE source IN (SELECT value FROM json_each(?)) RETURNING derived'
        const found = new Set(db.all<{ derived: Source }>(sql, JSON.stringify(frontier)).map(({ derived }) => derived))
        frontier = [...found].filter((each) => !gone.has(each) && (isErasure || !outlivesExpiry(each)))
        for (const each of frontier) gone.add(each)
      }
      const all = JSON.stringify([...gone])
      db.run('DELETE FROM provenance WHERE derived IN (SELECT value FROM json_each(?))', all)
      db.run(
        `INSERT INTO erasures
         SELECT substr(value, 1, instr(value, ':') - 1), substr(value, instr(value, ':') + 1) FROM json_each(?)`,
        all,
      )
    })
    this.erased.emit(gone)
    return gone
  }
}

/** Accounts that share a database share one, since any of them prunes the history of all. */
const byDatabase = new WeakMap<Database, Erasure>()

export const erasure = accountService('erasure', (scope) => {
  const db = scope.use(provenanceTables)
  const shared = byDatabase.get(db) ?? new Erasure(db)
  byDatabase.set(db, shared)
  return shared
})
