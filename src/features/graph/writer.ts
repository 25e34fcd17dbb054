import { Failure } from '../../core/failure.ts'
import { accountService, type Scope } from '../../core/scope.ts'
import { accountId } from '../../qq/account-id.ts'
import { fold } from '../../retrieval/tokens.ts'
import type { Place } from '../../runtime/place.ts'
import type { Database } from '../../store/database.ts'
import { erasure } from '../../store/erasure.ts'
import { eraseCopies, noteRecords, readyToErase } from '../memory/copies.ts'
import { graphReader } from './reader.ts'
import {
  type Entity,
  graphSource,
  isEntity,
  type Properties,
  publicId,
  type Relation,
  type Version,
} from './records.ts'
import { graphTables } from './tables.ts'

const VERSIONS_KEPT = 100
const MAX_PROPERTIES_CHARS = 4000

type State = Partial<Version['state']>

/** Changes to an account's knowledge graph. Each one is a new version, so each can be rolled back. */
export class GraphWriter {
  readonly #scope: Scope
  readonly #db: Database

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(graphTables)
    readyToErase(scope)
  }

  /** An entity of the same name in the same place is merged with, not doubled. */
  saveEntity(place: Place, name: string, type: string, properties: Properties, author: number): Entity {
    return this.#db.transaction(() => {
      const existing = this.#scope.use(graphReader).named(place, name)
      const sql = `INSERT INTO graph_entities VALUES (NULL, ?, ?, ?, ?, ?, '', '{}', 0, 0, 0) RETURNING *`
      const entity = existing ?? (this.#db.get(sql, ...this.#key(place), name, fold(name)) as Entity)
      return this.#merge(entity, { type, properties }, author)
    })
  }

  saveRelation(
    place: Place,
    source: Entity,
    target: Entity,
    type: string,
    properties: Properties,
    author: number,
  ): Relation {
    return this.#db.transaction(() => {
      const key = [...this.#key(place), source.id, target.id, type]
      const existing = this.#scope.use(graphReader).between(place, source.id, target.id, type)
      const sql = `INSERT INTO graph_relations VALUES (NULL, ?, ?, ?, ?, ?, ?, '{}', 0, 0, 0) RETURNING *`
      return this.#merge(existing ?? (this.#db.get(sql, ...key) as Relation), { properties }, author)
    })
  }

  /** `properties`, if given, replaces the old ones whole. */
  update<Record extends Entity | Relation>(record: Record, state: State, author: number): Record {
    return this.#write(record, state, 'update', author)
  }

  /** Hides it and erases whatever showed it, but keeps its history. */
  delete(record: Entity | Relation, author: number): void {
    this.#db.transaction(() => {
      this.#write(record, {}, 'delete', author)
      this.#eraseCopies(record)
    })
  }

  /** Erases it for good, with its history and, for an entity, its relations. */
  erase(record: Entity | Relation): void {
    const relationsOf = 'SELECT * FROM graph_relations WHERE source = ?1 OR target = ?1'
    this.#db.transaction(() => {
      for (const each of [record, ...(isEntity(record) ? this.#db.all<Relation>(relationsOf, record.id) : [])]) {
        this.#eraseCopies(each)
        this.#db.run('DELETE FROM graph_versions WHERE subject = ?', publicId(each))
        // An empty row that belongs to no account stays, so that its id is never given to another.
        const [table, names] = isEntity(each)
          ? ['graph_entities', `, name = '', folded_name = ''`]
          : ['graph_relations', '']
        this.#db.run(
          `UPDATE ${table} SET self_id = -1, user_id = 0, group_id = 0, deleted = 1, type = '', properties = '{}'${names} WHERE id = ?`,
          each.id,
        )
      }
    })
  }

  #eraseCopies(record: Entity | Relation): void {
    const created = this.#scope
      .use(graphReader)
      .history(record)
      .find(({ action }) => action === 'create')
    eraseCopies(this.#scope, graphSource(record), record, created?.time)
  }

  /** Restores a version, by default the one before the last change. */
  rollback<Record extends Entity | Relation>(record: Record, version: number | undefined, author: number): Record {
    const reader = this.#scope.use(graphReader)
    const wanted = reader
      .history(record)
      .find((each) => (version ? each.version === version : each.version < record.version))
    if (!wanted) {
      const missing = version ? `第 ${version} 版` : '更早的版本'
      throw new Failure('param', `${publicId(record)} 没有${missing}`, { hint: '用 kg_entity_history 查' })
    }
    const twin = 'source' in record && reader.between(record, record.source, record.target, record.type)
    if (twin && twin.id !== record.id) throw new Failure('param', `已经有同样的关系（${publicId(twin)}）`)
    return this.#write(record, wanted.state, 'rollback', author)
  }

  #merge<Record extends Entity | Relation>(record: Record, state: State, author: number): Record {
    const properties = { ...JSON.parse(record.properties), ...state.properties }
    return this.#write(record, { ...state, properties }, record.version === 0 ? 'create' : 'update', author)
  }

  #write<Record extends Entity | Relation>(
    record: Record,
    state: State,
    action: Version['action'],
    author: number,
  ): Record {
    const type = state.type ?? record.type
    const properties = state.properties ? JSON.stringify(state.properties) : record.properties
    if (properties.length > MAX_PROPERTIES_CHARS)
      throw new Failure('limit', `属性合起来不能超过 ${MAX_PROPERTIES_CHARS} 字`)
    const name = isEntity(record) ? (state.name ?? record.name) : undefined
    const changes = {
      type,
      properties,
      version: record.version + 1,
      updated: Date.now(),
      deleted: Number(action === 'delete'),
    }

    return this.#db.transaction(() => {
      if (name !== undefined && action !== 'delete') this.#rename(record, name)
      this.#db.run(
        `UPDATE ${isEntity(record) ? 'graph_entities' : 'graph_relations'}
         SET (type, properties, version, updated, deleted) = (?, ?, ?, ?, ?) WHERE id = ?`,
        ...Object.values(changes),
        record.id,
      )
      const saved = JSON.stringify({ name, type, properties: JSON.parse(properties) })
      const subject = publicId(record)
      this.#db.run(
        'INSERT INTO graph_versions VALUES (?, ?, ?, ?, ?, ?)',
        subject,
        changes.version,
        action,
        saved,
        author,
        changes.updated,
      )
      this.#db.run(
        'DELETE FROM graph_versions WHERE subject = ? AND version <= ?',
        subject,
        changes.version - VERSIONS_KEPT,
      )
      this.#scope.use(erasure).restore(graphSource(record))
      noteRecords([record], graphSource)
      return { ...record, ...changes, ...(name !== undefined && { name }) }
    })
  }

  #rename(entity: Entity | Relation, name: string): void {
    const namesake = this.#scope.use(graphReader).named(entity, name)
    if (namesake && namesake.id !== entity.id) {
      throw new Failure('param', `这个作用域里已经有叫“${name}”的实体（${publicId(namesake)}）`, {
        hint: '先给它改名或删掉它',
      })
    }
    this.#db.run('UPDATE graph_entities SET name = ?, folded_name = ? WHERE id = ?', name, fold(name), entity.id)
  }

  #key({ user_id, group_id }: Place): number[] {
    return [this.#scope.use(accountId).known, user_id, group_id]
  }
}

export const graphWriter = accountService('graph writer', (scope) => new GraphWriter(scope))
