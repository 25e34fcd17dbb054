import * as z from 'zod'
import type { Scope } from '../../core/scope.ts'
import { AUTHOR, listFilters, placeText, reachOf } from '../../runtime/panel/places.ts'
import { assertNoSecret } from '../../runtime/panel/revision.ts'
import { Conflict, found, route } from '../../runtime/panel/route.ts'
import { entityName, entityType, properties } from './fields.ts'
import { graphReader } from './reader.ts'
import { type Entity, isEntity, type Link, publicId, type Relation } from './records.ts'
import { graphWriter } from './writer.ts'

const DRAWN_ENTITIES = 100
const DRAWN_RELATIONS = 200
const DEPTH = 2

const id = z.string().max(20)

const recordOf = (account: Scope, recordId: string) =>
  found(account.use(graphReader).find('everything', recordId), `${recordId} `)

/** An entity's name, or a relation between the names of its ends. */
function titleOf(account: Scope, record: Entity | Relation): string {
  if (isEntity(record)) return record.name
  const [from, to] = [record.source, record.target].map((end) => titleOf(account, recordOf(account, `e${end}`)))
  return `${from} ${record.type} ${to}`
}

/** An end of a link is drawn even when it is not among the entities that were asked for. */
function drawing(entities: Entity[], links: Link[], total: number, hasMoreRelations: boolean) {
  const ends = links.flatMap((link) => [
    { id: link.source, name: link.source_name, type: undefined },
    { id: link.target, name: link.target_name, type: undefined },
  ])
  const nodes = new Map([...ends, ...entities].map(({ id, name, type }) => [id, { id: `e${id}`, name, type }]))
  return {
    total,
    hasMoreEntities: total > entities.length,
    hasMoreRelations,
    nodes: [...nodes.values()],
    edges: links.map((link) => ({
      id: publicId(link),
      from: `e${link.source}`,
      to: `e${link.target}`,
      type: link.type,
    })),
  }
}

export const graphRoutes = {
  'GET /graph': route({ ...listFilters, centre: id.optional() }, ({ place, query, centre }, { account }) => {
    const reader = account.use(graphReader)
    const reach = reachOf(place)
    const middle = centre ? recordOf(account, centre) : undefined
    if (middle && isEntity(middle)) {
      const { entities, links, isCut } = reader.subgraph(reach, middle, DEPTH)
      return drawing(entities, links, entities.length, isCut)
    }
    const { rows, total } = reader.entities(reach, { query, limit: DRAWN_ENTITIES })
    const ids = rows.map((entity) => entity.id)
    const links = reader.links(reach, ids, DRAWN_RELATIONS + 1)
    return drawing(rows, links.slice(0, DRAWN_RELATIONS), total, links.length > DRAWN_RELATIONS)
  }),

  'GET /graph/deleted': route({ place: placeText.optional() }, ({ place }, { account }) =>
    account
      .use(graphReader)
      .deleted(reachOf(place))
      .map((record) => ({ id: publicId(record), name: titleOf(account, record) })),
  ),

  'GET /graph/record': route({ id }, (input, { account }) => {
    const record = recordOf(account, input.id)
    const name = isEntity(record) ? record.name : undefined
    const reader = account.use(graphReader)
    const links = isEntity(record) ? reader.links('everything', [record.id], DRAWN_RELATIONS + 1) : []
    return {
      ...record,
      name,
      title: titleOf(account, record),
      hasMoreRelations: links.length > DRAWN_RELATIONS,
      relations: links.slice(0, DRAWN_RELATIONS).map((link) => ({
        id: publicId(link),
        text: `${link.source_name} ${link.type} ${link.target_name}`,
      })),
      history: reader.history(record),
    }
  }),

  /** `version` is the one that was edited. Of a relation only the properties change. */
  'PUT /graph/record': route(
    { id, version: z.int(), name: entityName.optional(), type: entityType.optional(), properties },
    ({ id, version, ...state }, { account }) => {
      const record = recordOf(account, id)
      if (record.version !== version || record.deleted) throw new Conflict('它')
      assertNoSecret(JSON.stringify(record))
      account.use(graphWriter).update(record, isEntity(record) ? state : { properties: state.properties }, AUTHOR)
    },
  ),

  'POST /graph/rollback': route({ id, version: z.int().positive() }, (input, { account }) => {
    account.use(graphWriter).rollback(recordOf(account, input.id), input.version, AUTHOR)
  }),

  'POST /graph/erase': route({ id }, (input, { account }) =>
    account.use(graphWriter).erase(recordOf(account, input.id)),
  ),

  'DELETE /graph/record': route({ id }, (input, { account }) =>
    account.use(graphWriter).delete(recordOf(account, input.id), AUTHOR),
  ),
}
