import { type Source, untraced } from '../../core/provenance.ts'
import { accountService, type Scope } from '../../core/scope.ts'
import { accountId } from '../../qq/account-id.ts'
import { blend, MOST_HOLDERS, sharesOf } from '../../retrieval/blend.ts'
import { nearnessIn, searchesByMeaning } from '../../retrieval/meaning.ts'
import { rankByWords } from '../../retrieval/ranking.ts'
import { indexed, matchAll, matchAny, tag } from '../../retrieval/substring-index.ts'
import { type Place, type Reach, within } from '../../runtime/place.ts'
import type { Database, SqlValue } from '../../store/database.ts'
import { erasure } from '../../store/erasure.ts'
import { eraseCopies, noteRecords, readyToErase } from './copies.ts'
import { memoryCorpus } from './corpus.ts'
import { memoryTables } from './tables.ts'

export const MEMORY_CATEGORIES = ['profile', 'preference', 'event', 'relation', 'topic', 'custom'] as const

const VERSIONS_KEPT = 20
const CANDIDATES = 200

export interface Memory extends Place {
  id: number
  /** A name, under which a later write replaces it. */
  path: string | null
  content: string
  category: string
  sub_type: string
  importance: number
  /** 0 when it was written from outside a chat. */
  author: number
  updated: number
  deleted: number
}

export type MemoryFields = Partial<Pick<Memory, 'content' | 'category' | 'sub_type' | 'importance'>>

export interface Change {
  author: number
  reason?: string
}

export interface MemoryVersion {
  action: 'write' | 'delete'
  content: string
  reason: string
  author: number
  time: number
}

const placeTag = ({ group_id, user_id }: Place) => tag(`g${group_id}u`, user_id)

/** Best first, and among equals the more important. */
function ranked(rows: Memory[], query: string): Memory[] {
  const byImportance = rows.toSorted((a, b) => b.importance - a.importance)
  return rankByWords(byImportance, ({ content }) => content, query).map(({ item }) => item)
}

export const memorySource = ({ id }: Memory): Source => `memory:${id}`

/**
 * An account's memories. Methods that change one take what a read returned, so nobody changes what they cannot
 * read.
 */
export class Memories {
  readonly #scope: Scope
  readonly #db: Database

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(memoryTables)
    readyToErase(scope)
  }

  /** Deleted ones too, since their history remains. */
  get(reach: Reach, id: number): Memory | undefined {
    const [where, ...values] = this.#within(reach)
    return this.#read(`SELECT * FROM memories WHERE id = ? AND ${where}`, id, ...values)[0]
  }

  at(place: Place, path: string): Memory | undefined {
    const [where, ...values] = this.#within([place])
    return this.#read(`SELECT * FROM memories WHERE ${where} AND path = ?`, ...values, path)[0]
  }

  hasAny(reach: Reach): boolean {
    const [where, ...values] = this.#within(reach)
    return this.#db.get(`SELECT 1 FROM memories WHERE ${where}`, ...values) !== undefined
  }

  /** Deleted ones too, since they take room until they are forgotten. */
  count(place: Place): number {
    const [where, ...values] = this.#within([place])
    return (
      this.#db.get<{ count: number }>(`SELECT count(*) AS count FROM memories WHERE ${where}`, ...values)?.count ?? 0
    )
  }

  /** The most important first. `folder`, which ends in a slash, keeps those at or under that path. */
  list(reach: Reach, { category = '', folder = '', offset = 0, limit = 20 }): { rows: Memory[]; total: number } {
    const [where, ...ids] = this.#within(reach)
    const values = [...ids, folder]
    const from = `FROM memories WHERE ${where} AND instr(ifnull(path, '') || '/', ?) = 1 AND NOT deleted AND ? IN ('', category)`
    return {
      rows: this.#read(
        `SELECT * ${from} ORDER BY importance DESC, id DESC LIMIT ? OFFSET ?`,
        ...values,
        category,
        limit,
        offset,
      ),
      total: this.#db.get<{ count: number }>(`SELECT count(*) AS count ${from}`, ...values, category)?.count ?? 0,
    }
  }

  /** All that hold every word of the query, newest first. */
  listMatches(reach: Reach, query: string, { offset = 0, limit = 20 }): { rows: Memory[]; total: number } {
    const expression = matchAll(query)
    if (!expression) return { rows: [], total: 0 }
    const [from, ...values] = this.#matches(reach, expression, '')
    const total = this.#db.get<{ count: number }>(`SELECT count(*) AS count ${from}`, ...values)?.count ?? 0
    return { rows: this.#matching(reach, expression, '', limit, offset), total }
  }

  /** Those that hold every word of the query, then those that share any part of it. */
  search(reach: Reach, query: string, { category = '', partly = true } = {}): Memory[] {
    const whole = this.#matching(reach, matchAll(query), category)
    if (!partly || whole.length >= CANDIDATES) return ranked(whole, query)
    const found = new Set(whole.map(({ id }) => id))
    const others = this.#matching(reach, matchAny(query), category).filter(({ id }) => !found.has(id))
    return [...ranked(whole, query), ...ranked(others, query)]
  }

  /** The same, with the others ranked by their words and meaning together where a model is set and answers. */
  async searchBest(reach: Reach, query: string, { category = '' } = {}): Promise<Memory[]> {
    if (!searchesByMeaning(this.#scope)) return this.search(reach, query, { category })
    const holding = (piece: string) => untraced(() => this.#matching(reach, matchAll(piece), category, MOST_HOLDERS))
    const shares = sharesOf([query], (piece) => holding(piece).map(({ id }) => id))
    const [where, ...values] = this.#within(reach)
    const visible = `FROM memories WHERE ${where} AND NOT deleted AND ? IN ('', category)`
    const nearness = await nearnessIn(this.#scope, memoryCorpus(this.#scope), {
      wordings: [query],
      among: [`SELECT id ${visible}`, ...values, category],
      also: shares.keys(),
    })
    if (!nearness) return this.search(reach, query, { category })
    const whole = this.search(reach, query, { category, partly: false })
    const near = blend(shares, nearness).filter(({ item }) => !whole.some(({ id }) => id === item))
    const others = near.flatMap(({ item }) => this.#read(`SELECT * ${visible} AND id = ?`, ...values, category, item))
    return [...whole, ...others]
  }

  history({ id }: Memory): MemoryVersion[] {
    return this.#db.all(
      'SELECT action, content, reason, author, time FROM memory_versions WHERE memory_id = ? ORDER BY id DESC',
      id,
    )
  }

  /** Replaces the memory at `path`, or without one an identical memory, rather than adding a second. */
  save(place: Place, path: string | undefined, fields: MemoryFields & { content: string }, change: Change): Memory {
    return this.#db.transaction(() => {
      const twins = () => untraced(() => this.#matching([place], matchAll(fields.content.slice(0, 40)), ''))
      const existing = path ? this.at(place, path) : twins().find(({ content }) => content === fields.content)
      return this.update(existing ?? this.#create(place, path), fields, change)
    })
  }

  update(memory: Memory, fields: MemoryFields, change: Change): Memory {
    const { content = memory.content, category = memory.category } = fields
    const { sub_type = memory.sub_type, importance = memory.importance } = fields
    const next = {
      ...memory,
      content,
      category,
      sub_type,
      importance,
      author: change.author,
      updated: Date.now(),
      deleted: 0,
    }
    this.#db.transaction(() => {
      this.#db.run(
        'UPDATE memories SET (content, category, sub_type, importance, author, updated, deleted) = (?, ?, ?, ?, ?, ?, 0) WHERE id = ?',
        ...[content, category, sub_type, importance, next.author, next.updated, memory.id],
      )
      const text = [placeTag(memory), tag('u', memory.user_id), indexed(`${memory.path ?? ''} ${content}`)].join(' ')
      this.#db.run('INSERT OR REPLACE INTO memory_text (rowid, text) VALUES (?, ?)', memory.id, text)
      this.#record(next, 'write', change)
    })
    this.#scope.use(erasure).restore(memorySource(next))
    noteRecords([next], memorySource)
    return next
  }

  /** Hides it and erases whatever showed it, but keeps its history. */
  delete(memory: Memory, change: Change): void {
    this.#db.transaction(() => {
      this.#db.run('UPDATE memories SET deleted = 1 WHERE id = ?', memory.id)
      this.#db.run('DELETE FROM memory_text WHERE rowid = ?', memory.id)
      this.#record(memory, 'delete', change)
      this.#eraseCopies(memory)
    })
  }

  /** Erases it: the row, its versions, its index entry, whatever showed it, and their bytes on disk. */
  forget(memory: Memory): void {
    this.#db.transaction(() => {
      this.#eraseCopies(memory)
      this.#db.run('DELETE FROM memory_versions WHERE memory_id = ?', memory.id)
      this.#db.run('DELETE FROM memory_text WHERE rowid = ?', memory.id)
      this.#db.run('DELETE FROM memories WHERE id = ?', memory.id)
    })
  }

  #eraseCopies(memory: Memory): void {
    const versions = this.history(memory)
    eraseCopies(this.#scope, memorySource(memory), memory, versions.length < VERSIONS_KEPT ? versions.at(-1)?.time : 0)
  }

  #read(sql: string, ...values: SqlValue[]): Memory[] {
    return noteRecords(this.#db.all<Memory>(sql, ...values), memorySource)
  }

  #create({ group_id, user_id }: Place, path: string | undefined): Memory {
    const sql = `INSERT INTO memories VALUES (NULL, ?, ?, ?, ?, '', 'custom', '', 5, 0, 0, 0) RETURNING *`
    return this.#db.get(sql, this.#scope.use(accountId).known, user_id, group_id, path ?? null) as Memory
  }

  #record({ id, content }: Memory, action: MemoryVersion['action'], { author, reason = '' }: Change): void {
    this.#db.run(
      'INSERT INTO memory_versions VALUES (NULL, ?, ?, ?, ?, ?, ?)',
      id,
      action,
      content,
      reason,
      author,
      Date.now(),
    )
    this.#db.run(
      'DELETE FROM memory_versions WHERE id IN (SELECT id FROM memory_versions WHERE memory_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)',
      id,
      VERSIONS_KEPT,
    )
  }

  /** The newest matches. */
  #matching(reach: Reach, expression: string, category: string, limit = CANDIDATES, offset = 0): Memory[] {
    if (!expression) return []
    const [from, ...values] = this.#matches(reach, expression, category)
    return this.#read(`SELECT m.* ${from} ORDER BY memory_text.rowid DESC LIMIT ? OFFSET ?`, ...values, limit, offset)
  }

  /** Tags only make the index quick; the condition on the rows is what confines them. */
  #matches(reach: Reach, expression: string, category: string): [string, ...SqlValue[]] {
    const tags =
      reach === 'everything' || 'group' in reach
        ? []
        : 'person' in reach
          ? [tag('u', reach.person)]
          : reach.map(placeTag)
    const [where, ...values] = this.#within(reach, 'm')
    return [
      `FROM memory_text CROSS JOIN memories m ON m.id = memory_text.rowid
       WHERE memory_text MATCH ? AND ${where} AND ? IN ('', m.category)`,
      tags.length > 0 ? `(${tags.join(' OR ')}) AND (${expression})` : expression,
      ...values,
      category,
    ]
  }

  #within(reach: Reach, table?: string) {
    return within(this.#scope.use(accountId).known, reach, table)
  }
}

export const memories = accountService('memories', (scope) => new Memories(scope))
