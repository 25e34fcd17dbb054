import { configuration } from '../../core/config.ts'
import { Provenance } from '../../core/provenance.ts'
import { accountService, type Scope } from '../../core/scope.ts'
import { HOUR } from '../../core/time.ts'
import { accountId } from '../../qq/account-id.ts'
import { defineDerivedTables, erasedAs, erasure } from '../../store/erasure.ts'
import type { Page } from './provider.ts'
import { webSettings } from './settings.ts'

const MOST_PAGES = 500
const MOST_CHARACTERS = 20_000_000

const pageTables = defineDerivedTables('pages', [
  `CREATE TABLE pages (
     id INTEGER PRIMARY KEY,
     self_id INTEGER NOT NULL,
     reader TEXT NOT NULL,
     source TEXT NOT NULL,
     asked_url TEXT NOT NULL,
     url TEXT NOT NULL,
     read_at INTEGER NOT NULL,
     characters INTEGER NOT NULL,
     title TEXT NOT NULL,
     text TEXT NOT NULL,
     UNIQUE (self_id, reader, source, asked_url)
   ) STRICT`,
  erasedAs('page', 'pages'),
])

export interface PageKey {
  /** The chat that read it, or the caller where there is no chat. Nobody else gets this copy. */
  reader: string
  /** How it was read, since offsets into one rendering mean nothing in another. */
  source: string
  url: string
}

/** The text of recently read pages, kept so that reading on never fetches again. */
export class StoredPages {
  readonly #scope: Scope

  constructor(scope: Scope) {
    this.#scope = scope
    scope.every(HOUR, () => this.#prune())
  }

  /** By the URL that was asked for, or the one that it led to. */
  find({ reader, source, url }: PageKey): (Page & { read_at: number }) | undefined {
    return this.#db.get(
      `SELECT url, title, text, read_at FROM pages
       WHERE self_id = ? AND reader = ? AND source = ? AND ? IN (asked_url, url) AND read_at > ? ORDER BY id DESC LIMIT 1`,
      ...[this.#selfId, reader, source, url, this.#oldestKept],
    )
  }

  save({ reader, source, url }: PageKey, page: Page): void {
    const selfId = this.#selfId
    this.#db.transaction(() => {
      const { id } = this.#db.run(
        'INSERT OR REPLACE INTO pages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
        ...[selfId, reader, source, url, page.url, Date.now(), page.text.length, page.title, page.text],
      )
      // Its address came from somewhere, and may be that of a file in a message.
      this.#scope.use(erasure).derive(`page:${id}`, Provenance.current?.basis ?? [])
      this.#prune()
    })
  }

  #prune(): void {
    this.#db.run(
      `DELETE FROM pages WHERE id IN (
         SELECT id FROM (
           SELECT id, read_at, count(*) OVER newer AS place, sum(characters) OVER newer AS total
           FROM pages WINDOW newer AS (ORDER BY id DESC))
         WHERE read_at <= ? OR place > ? OR total > ?)`,
      ...[this.#oldestKept, MOST_PAGES, MOST_CHARACTERS],
    )
  }

  get #db() {
    return this.#scope.use(pageTables)
  }

  get #selfId(): number {
    return this.#scope.use(accountId).known
  }

  get #oldestKept(): number {
    return Date.now() - (this.#scope.use(configuration).read(webSettings).web_read?.keep_hours ?? 0) * HOUR
  }
}

export const storedPages = accountService('stored pages', (scope) => new StoredPages(scope))
