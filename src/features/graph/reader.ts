import { noteRead, type Source } from '../../core/provenance.ts'
import { accountService, type Scope } from '../../core/scope.ts'
import { accountId } from '../../qq/account-id.ts'
import { fold } from '../../retrieval/tokens.ts'
import { type Place, type Reach, within } from '../../runtime/place.ts'
import type { Database, SqlValue } from '../../store/database.ts'
import { noteRecords } from '../memory/copies.ts'
import { type Entity, graphSource, type Link, publicId, type Relation, type Version } from './records.ts'
import { graphTables } from './tables.ts'

const MOST_LINKS = 200

/** Queries on an account's knowledge graph. Nothing outside the given reach is returned, or walked through. */
export class GraphReader {
  readonly #scope: Scope
  readonly #db: Database

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(graphTables)
  }

  /** By public id, deleted or not. */
  find(reach: Reach, id: string): Entity | Relation | undefined {
    const [, kind, number] = /^([er])(\d{1,15})$/.exec(id) ?? []
    if (!kind) return undefined
    const [where, ...values] = this.#within(reach)
    return this.#read<Entity | Relation>(
      `SELECT * FROM ${kind === 'e' ? 'graph_entities' : 'graph_relations'} WHERE id = ? AND ${where}`,
      Number(number),
      ...values,
    )[0]
  }

  named(place: Place, name: string): Entity | undefined {
    const [where, ...values] = this.#within([place])
    return this.#read<Entity>(
      `SELECT * FROM graph_entities WHERE ${where} AND folded_name = ? AND NOT deleted`,
      ...values,
      fold(name),
    )[0]
  }

  /** The relation of that type from one entity to another, unless it is deleted. */
  between(place: Place, source: number, target: number, type: string): Relation | undefined {
    const [where, ...values] = this.#within([place])
    return this.#db.get(
      `SELECT * FROM graph_relations INDEXED BY graph_relations_by_source
       WHERE ${where} AND (source, target, type) = (?, ?, ?) AND NOT deleted`,
      ...[...values, source, target, type],
    )
  }

  /** With a query the closest names come first, and otherwise the latest changes. */
  entities(reach: Reach, { query = '', type = '', offset = 0, limit = 20 }): { rows: Entity[]; total: number } {
    const [where, ...values] = this.#within(reach)
    const from = `FROM graph_entities WHERE ${where} AND instr(folded_name, ?) AND NOT deleted AND ? IN ('', type)`
    const filter = [...values, fold(query), type]
    const order = query ? 'length(folded_name), id DESC' : 'updated DESC, id DESC'
    const page = `SELECT id ${from} ORDER BY ${order} LIMIT ? OFFSET ?`
    return {
      rows: this.#read(
        `SELECT * FROM graph_entities WHERE id IN (${page}) ORDER BY ${order}`,
        ...filter,
        limit,
        offset,
      ),
      total: this.#db.get<{ count: number }>(`SELECT count(*) AS count ${from}`, ...filter)?.count ?? 0,
    }
  }

  /** The relations that touch any of these entities, in either direction. */
  links(reach: Reach, entityIds: number[], limit = MOST_LINKS): Link[] {
    const [visible, ...values] = this.#visibleLink(reach)
    const touching = (end: string) =>
      `SELECT r.id, r.source, r.target, r.type, r.properties, max(r.user_id, s.user_id, t.user_id) AS user_id, s.name AS source_name, t.name AS target_name
       FROM json_each(?) wanted CROSS JOIN graph_relations r INDEXED BY graph_relations_by_${end} ON r.${end} = wanted.value
       CROSS JOIN graph_entities s ON s.id = r.source CROSS JOIN graph_entities t ON t.id = r.target WHERE ${visible} LIMIT ?`
    const found = new Map<number, Link>()
    for (const end of ['source', 'target']) {
      if (found.size >= limit) break
      for (const link of this.#db.all<Link>(touching(end), JSON.stringify(entityIds), ...values, limit))
        found.set(link.id, link)
    }
    const links = noteRecords([...found.values()].slice(0, limit), graphSource)
    noteRead(links.flatMap(({ source, target }): Source[] => [`graph:e${source}`, `graph:e${target}`]))
    return links
  }

  /** Walks outward, nearest first, and stops at a size that can still be read. */
  subgraph(reach: Reach, centre: Entity, depth: number): { entities: Entity[]; links: Link[]; isCut: boolean } {
    const links = new Map<number, Link>()
    const reached = new Set([centre.id])
    let isCut = false
    for (let level = 0, frontier = [centre.id]; level < depth && !isCut; level++) {
      const fresh = this.links(reach, frontier, MOST_LINKS + 1).filter(({ id }) => !links.has(id))
      isCut = links.size + fresh.length > MOST_LINKS
      const taken = fresh.slice(0, MOST_LINKS - links.size)
      frontier = [...new Set(taken.flatMap(({ source, target }) => [source, target]))].filter((id) => !reached.has(id))
      for (const link of taken) links.set(link.id, link)
      for (const id of frontier) reached.add(id)
    }
    const sql = 'SELECT e.* FROM json_each(?) wanted CROSS JOIN graph_entities e ON e.id = wanted.value'
    return { entities: this.#read(sql, JSON.stringify([...reached])), links: [...links.values()], isCut }
  }

  /** The latest first. */
  history(record: Entity | Relation): Version[] {
    const sql =
      'SELECT version, action, state, author, time FROM graph_versions WHERE subject = ? ORDER BY version DESC'
    return this.#db
      .all<Version & { state: string }>(sql, publicId(record))
      .map((row) => ({ ...row, state: JSON.parse(row.state) }))
  }

  /** What was deleted most recently, and can still be rolled back. */
  deleted(reach: Reach, limit = 20): (Entity | Relation)[] {
    const [where, ...values] = this.#within(reach)
    return ['graph_entities', 'graph_relations'].flatMap((table) =>
      this.#db.all<Entity | Relation>(
        `SELECT * FROM ${table} WHERE ${where} AND deleted ORDER BY updated DESC LIMIT ?`,
        ...values,
        limit,
      ),
    )
  }

  /** Deleted ones too, since they take room. */
  size(place: Place, table: 'graph_entities' | 'graph_relations'): number {
    const [where, ...values] = this.#within([place])
    return (
      this.#db.get<{ count: number }>(`SELECT count(*) AS count FROM ${table} WHERE ${where}`, ...values)?.count ?? 0
    )
  }

  statistics(reach: Reach): { entities: number; relations: number; types: Record<string, number> } {
    const [where, ...values] = this.#within(reach)
    const types = this.#db.all<{ type: string; count: number }>(
      `SELECT type, count(*) AS count FROM graph_entities WHERE ${where} AND NOT deleted GROUP BY type`,
      ...values,
    )
    const relations = this.#db.get<{ count: number }>(
      `SELECT count(*) AS count FROM graph_relations WHERE ${where} AND NOT deleted
         AND (SELECT count(*) FROM graph_entities e WHERE e.id IN (source, target) AND e.deleted) = 0`,
      ...values,
    )
    return {
      entities: types.reduce((sum, { count }) => sum + count, 0),
      relations: relations?.count ?? 0,
      types: Object.fromEntries(types.map(({ type, count }) => [type, count])),
    }
  }

  #read<Row extends Entity | Relation>(sql: string, ...values: SqlValue[]): Row[] {
    return noteRecords(this.#db.all<Row>(sql, ...values), graphSource)
  }

  /** The relation `r` and both of its ends, `s` and `t`, exist and are within reach. */
  #visibleLink(reach: Reach): [string, ...number[]] {
    const conditions = ['r', 's', 't'].map((table) => ({ table, condition: this.#within(reach, table) }))
    const sql = conditions.map(({ table, condition }) => `NOT ${table}.deleted AND ${condition[0]}`).join(' AND ')
    return [sql, ...conditions.flatMap(({ condition: [, ...values] }) => values)]
  }

  #within(reach: Reach, table?: string) {
    return within(this.#scope.use(accountId).known, reach, table)
  }
}

export const graphReader = accountService('graph reader', (scope) => new GraphReader(scope))
