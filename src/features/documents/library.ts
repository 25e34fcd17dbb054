import { existsSync } from 'node:fs'
import { logger } from '../../core/log.ts'
import { type Scope, sharedService } from '../../core/scope.ts'
import { endOfPart } from '../../extract/parts.ts'
import { TableHeaders } from '../../extract/tables/header.ts'
import { keepEmbedded } from '../../retrieval/meaning.ts'
import type { Database } from '../../store/database.ts'
import { catalogue } from './catalogue.ts'
import { passageCorpus } from './corpus.ts'
import { type DocumentRow, documentTag, openIndex, shelfTag } from './index-file.ts'
import { Indexer } from './indexer.ts'
import type { Passage } from './passages.ts'
import { type Hit, searchPassages, withMeaning } from './search.ts'
import { nameOf, type Shelf, type ShelvedFile } from './shelves.ts'

export interface Document extends ShelvedFile {
  name: string
  /** Absent until its present content has been indexed. */
  indexed?: DocumentRow
}

/** The documents' text: indexed as they change, searched and read. */
export class Library {
  readonly #scope: Scope
  #opened: { db: Database; indexer: Indexer } | undefined
  #isMirroring = false
  /** Documents are remembered for as long as the watcher's list of them stands. */
  readonly #settled = new WeakMap<ShelvedFile[], Document[]>()

  constructor(scope: Scope) {
    this.#scope = scope
  }

  /** What the shelves hold now. It waits for changed files to be indexed, but only until `impatience` resolves. */
  async documents(shelves: Shelf[], impatience?: () => Promise<unknown>): Promise<Document[]> {
    const lists = await Promise.all(shelves.map((shelf) => this.#scope.use(catalogue).filesOn(shelf)))
    if (lists.every(({ length }) => length === 0) && !existsSync(this.#scope.use(catalogue).indexFile)) return []
    const work = lists.flatMap((files, index) =>
      this.#settled.has(files) ? [] : this.#update((shelves[index] as Shelf).key, files),
    )
    if (work.length > 0) await Promise.race([Promise.all(work), ...(impatience ? [impatience()] : [])])
    return lists.flatMap((files) => this.#describe(files))
  }

  /** Starts to make the index hold these shelves and no others. */
  mirror(shelves: Map<string, ShelvedFile[]>): void {
    if (!this.#isMirroring) keepEmbedded(this.#scope, () => passageCorpus(this.#index.db))
    this.#isMirroring = true
    const indexed = this.#index.db
      .all<{ shelf: string }>('SELECT DISTINCT shelf FROM documents')
      .map(({ shelf }) => shelf)
    const work = [...new Set([...indexed, ...shelves.keys()])].flatMap((key) =>
      this.#update(key, shelves.get(key) ?? []),
    )
    Promise.all(work).catch((error: unknown) => this.#scope.use(logger).warn('资料索引没有更新完', error))
  }

  /** The best passages of these documents, and of no others. */
  async search(documents: Document[], query: string): Promise<(Hit & { name: string })[]> {
    const names = new Map(documents.flatMap(({ indexed, name }) => (indexed ? [[indexed.id, name]] : [])))
    if (names.size === 0) return []
    const shelves = [...new Set(documents.map(({ shelf }) => shelf.key))]
    const tags = names.size === 1 ? [...names.keys()].map(documentTag) : shelves.map(shelfTag)
    const { db } = this.#index
    const hits = await withMeaning(this.#scope, db, [...names.keys()], query, searchPassages(db, tags, query))
    return hits.flatMap((hit) => {
      const name = names.get(hit.document)
      return name ? { ...hit, name } : []
    })
  }

  /** Part of a document's text, with the heading and page at which it begins. */
  read({ id }: DocumentRow, offset: number, length: number): Pick<Passage, 'text' | 'heading' | 'header' | 'page'> {
    const passages = this.#index.db.all<Passage>(
      `SELECT start, heading, header, page, text FROM passages WHERE document = ?1 AND start < ?2 + ?3
       AND start >= (SELECT max(start) FROM passages WHERE document = ?1 AND start <= ?2) ORDER BY start`,
      ...[id, offset, length],
    )
    const { start = 0, heading = '', header = '', page = null } = passages[0] ?? {}
    const known = header + passages.map((passage) => passage.text).join('')
    const from = header.length + offset - start
    const end = endOfPart(known, from, length)
    const isCsv = header !== '' && !header.startsWith('|')
    return { text: known.slice(from, end), heading, header: isCsv ? header : new TableHeaders(known).at(from), page }
  }

  get #index() {
    if (!this.#opened) {
      const { indexFile } = this.#scope.use(catalogue)
      const db = openIndex(indexFile)
      this.#scope.onClose(() => db.close())
      this.#opened = { db, indexer: new Indexer(this.#scope, indexFile) }
    }
    return this.#opened
  }

  #rowsOf(shelf: string): Map<string, DocumentRow> {
    const rows = this.#index.db.all<DocumentRow>(
      'SELECT id, path, stamp, chars, problem FROM documents WHERE shelf = ?',
      shelf,
    )
    return new Map(rows.map((row) => [row.path, row]))
  }

  #update(shelf: string, files: ShelvedFile[]): Promise<void>[] {
    const rows = this.#rowsOf(shelf)
    const { indexer } = this.#index
    const changed = files.filter(({ path, stamp }) => rows.get(path)?.stamp !== stamp).sort((a, b) => a.size - b.size)
    for (const { path } of files) rows.delete(path)
    return [...[...rows.keys()].map((path) => indexer.remove(shelf, path)), ...changed.map((file) => indexer.add(file))]
  }

  #describe(files: ShelvedFile[]): Document[] {
    const settled = this.#settled.get(files)
    if (settled || !files[0]) return settled ?? []
    const rows = this.#rowsOf(files[0].shelf.key)
    const documents = files.map((file) => {
      const row = rows.get(file.path)
      return { ...file, name: nameOf(file), indexed: row && [file.stamp, ''].includes(row.stamp) ? row : undefined }
    })
    if (documents.every(({ indexed }) => indexed?.stamp)) this.#settled.set(files, documents)
    return documents
  }
}

export const library = sharedService('knowledge library', (scope) => new Library(scope))
