import * as z from 'zod'
import type { Scope } from '../../core/scope.ts'
import { AUTHOR, placeText, reachOf } from '../../runtime/panel/places.ts'
import { assertNoSecret } from '../../runtime/panel/revision.ts'
import { Conflict, found, route } from '../../runtime/panel/route.ts'
import { entityName, entityType, properties } from './fields.ts'
import { graphReader } from './reader.ts'
import { type Entity, isEntity, type Link, publicId } from './records.ts'
import { graphWriter } from './writer.ts'

const DRAWN_ENTITIES = 100
const DEPTH = 2

const id = z.string().max(20)

const recordOf = (account: Scope, recordId: string) =>
  found(account.use(graphReader).find('everything', recordId), `${recordId} `)

/** An end of a link is drawn even when it is not among the entities that were asked for. */
function drawing(entities: Entity[], links: Link[], total: number) {
  const ends = links.flatMap((link) => [
    { id: link.source, name: link.source_name, type: undefined },
    { id: link.target, name: link.target_name, type: undefined },
  ])
  const nodes = new Map([...ends, ...entities].map(({ id, name, type }) => [id, { id: `e${id}`, name, type }]))
  return {
    total,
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
  'GET /graph': route(
    { place: placeText.optional(), query: z.string().max(200).optional(), centre: id.optional() },
    ({ place, query, centre }, { account }) => {
      const reader = account.use(graphReader)
      const reach = reachOf(place)
      const middle = centre ? recordOf(account, centre) : undefined
      if (middle && isEntity(middle)) {
        const { entities, links } = reader.subgraph(reach, middle, DEPTH)
        return drawing(entities, links, entities.length)
      }
      const { rows, total } = reader.entities(reach, { query, limit: DRAWN_ENTITIES })
      const ids = rows.map((entity) => entity.id)
      return drawing(rows, reader.links(reach, ids, 2 * DRAWN_ENTITIES), total)
    },
  ),

  'GET /graph/deleted': route({ place: placeText.optional() }, ({ place }, { account }) =>
    account
      .use(graphReader)
      .deleted(reachOf(place))
      .map((record) => ({ id: publicId(record), name: isEntity(record) ? record.name : `关系：${record.type}` })),
  ),

  'GET /graph/record': route({ id }, (input, { account }) => {
    const record = recordOf(account, input.id)
    const name = isEntity(record) ? record.name : undefined
    const reader = account.use(graphReader)
    const links = isEntity(record) ? reader.links('everything', [record.id], DRAWN_ENTITIES) : []
    return {
      ...record,
      name,
      relations: links.map((link) => ({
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
