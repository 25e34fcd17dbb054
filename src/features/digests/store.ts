import { hash } from 'node:crypto'
import type { Source } from '../../core/provenance.ts'
import { accountService, type Scope } from '../../core/scope.ts'
import type { Database } from '../../store/database.ts'
import { defineDerivedTables, erasedAs, erasure } from '../../store/erasure.ts'

const tables = defineDerivedTables('digests', [
  `-- A row lasts as long as everything that it was made from.
   CREATE TABLE digests (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     -- The record of its first message, or 0 for a summary of summaries.
     first INTEGER NOT NULL,
     count INTEGER NOT NULL,
     -- A hash of the ids of all its inputs.
     fingerprint TEXT NOT NULL,
     -- A short last part, which is made again with whatever is said next.
     is_open INTEGER NOT NULL,
     text TEXT NOT NULL
   ) STRICT;
   CREATE INDEX digests_by_first ON digests (first, fingerprint);
   ${erasedAs('digest', 'digests')}`,
])

export interface Digest {
  id: number
  first: number
  count: number
  fingerprint: string
  is_open: number
  text: string
}

export const fingerprintOf = (ids: readonly number[]): string => hash('sha256', ids.join(), 'base64url')
export const digestSource = ({ id }: Pick<Digest, 'id'>): Source => `digest:${id}`

/** Summaries that have been paid for. One is found only by its exact inputs, so only by someone who may read those. */
export class DigestStore {
  readonly #scope: Scope
  readonly #db: Database

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(tables)
  }

  /** Those that begin at any of these records, the longest first. */
  startingAt(records: readonly number[]): Digest[] {
    const sql = 'SELECT * FROM digests WHERE first IN (SELECT value FROM json_each(?)) ORDER BY count DESC'
    return this.#db.all(sql, JSON.stringify(records))
  }

  merged(fingerprint: string): Digest | undefined {
    return this.#db.get('SELECT * FROM digests WHERE first = 0 AND fingerprint = ?', fingerprint)
  }

  has({ id }: Digest): boolean {
    return this.#db.get('SELECT 1 FROM digests WHERE id = ?', id) !== undefined
  }

  add(digest: Omit<Digest, 'id'>, sources: readonly Source[]): Digest {
    const { first, count, fingerprint, is_open, text } = digest
    const { id } = this.#db.transaction(() => {
      const row = this.#db.run(
        'INSERT INTO digests VALUES (NULL, ?, ?, ?, ?, ?)',
        first,
        count,
        fingerprint,
        is_open,
        text,
      )
      this.#scope.use(erasure).derive(digestSource(row), sources)
      return row
    })
    return { ...digest, id }
  }
}

export const digestStore = accountService('digests', (scope) => new DigestStore(scope))
