import * as z from 'zod'
import { qqNumber } from '../../core/settings.ts'
import { accountStore } from '../../qq/account-id.ts'
import { callersPlace, callersReach, enterPlace } from '../../runtime/fields/places.ts'
import { placeName, placesAround, type Reach } from '../../runtime/place.ts'
import { Reference } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'
import { Page, page, paging } from '../../runtime/values.ts'
import {
  defaultPlace,
  entityAt,
  entityDetails,
  entityRow,
  entityType,
  linkRow,
  namedPlace,
  recordAt,
  recordId,
  scopeId,
  scopeText,
} from './fields.ts'
import { graphReader } from './reader.ts'

const MORE_RELATIONS = '关系太多，只给出了一部分；其余用 kg_entity_relations 逐个查'

const upTo100 = (fallback: number) =>
  z
    .int()
    .min(1)
    .default(fallback)
    .transform((count) => Math.min(count, 100))
const { offset } = paging

export const kgGetKnowledge = defineTool({
  name: 'kg_get_knowledge',
  category: 'knowledgeGraph',
  description: '取知识图谱里关于当前用户和本群的实体与关系',
  effect: 'read',
  role: 'member',
  input: z
    .object({
      user_id: qqNumber.optional(),
      group_id: qqNumber.optional(),
      max_entities: upTo100(15),
      include_relations: z.boolean().default(true),
    })
    .transform(({ user_id, group_id, ...rest }) => ({
      ...rest,
      place: new Reference('chat', (plan) => {
        const here = user_id || group_id ? callersPlace(plan) : defaultPlace(plan, 'read')
        return enterPlace(plan, { group_id: group_id ?? here.group_id, user_id: user_id ?? here.user_id }, 'read')
      }),
    })),
  async run({ place, max_entities, include_relations }, { scope }) {
    const graph = await accountStore(scope, graphReader)
    const reach = placesAround(place)
    const { rows, total } = graph.entities(reach, { limit: max_entities })
    const ids = rows.map(({ id }) => id)
    const most = 2 * max_entities
    const links = include_relations ? graph.links(reach, ids, most + 1) : undefined
    return {
      note: links && links.length > most ? MORE_RELATIONS : undefined,
      total_entities: total,
      entities: rows.map(entityRow),
      relations: links?.slice(0, most).map(linkRow),
    }
  },
})

export const kgListEntities = defineTool({
  name: 'kg_list_entities',
  category: 'knowledgeGraph',
  description: '列出知识图谱一个作用域里的实体',
  effect: 'read',
  role: 'member',
  input: z.object({ scope_id: scopeId('read'), type: entityType.optional(), offset, limit: upTo100(20) }),
  async run({ scope_id, ...filter }, { scope }) {
    const { rows, total } = (await accountStore(scope, graphReader)).entities([scope_id], filter)
    return new Page(rows, filter.offset ?? 0, total).map(entityRow)
  },
})

export const kgSearchEntities = defineTool({
  name: 'kg_search_entities',
  category: 'knowledgeGraph',
  description: '按名称模糊搜索知识图谱的实体',
  effect: 'read',
  role: 'member',
  traits: ['unlogged'],
  input: z
    .object({ query: z.string().trim().min(1).max(100), type: entityType.optional(), offset, limit: upTo100(10) })
    .transform((filter) => ({ filter, reach: new Reference('chat', callersReach) })),
  async run({ reach, filter }, { scope }) {
    const { rows, total } = (await accountStore(scope, graphReader)).entities(reach, filter)
    return new Page(rows, filter.offset ?? 0, total).map(entityDetails)
  },
})

export const kgEntityHistory = defineTool({
  name: 'kg_entity_history',
  category: 'knowledgeGraph',
  description: '查知识图谱里一个实体或关系的历史版本',
  effect: 'read',
  role: 'member',
  input: z.object({ entity_id: recordId('read'), offset, limit: upTo100(10) }),
  run({ entity_id, ...range }, context) {
    const versions = page(context.use(graphReader).history(recordAt(context, entity_id)), range)
    return versions.map(({ state, author, time, ...rest }) => ({
      ...rest,
      ...state,
      author: author || undefined,
      time: new Date(time),
    }))
  },
})

export const kgEntityRelations = defineTool({
  name: 'kg_entity_relations',
  category: 'knowledgeGraph',
  description: '列出知识图谱里与一个实体直接相连的关系',
  effect: 'read',
  role: 'member',
  input: z.object({ entity_id: recordId('read'), ...paging }),
  run({ entity_id, ...range }, context) {
    const { id } = entityAt(context, entity_id)
    return page(context.use(graphReader).links(entity_id.reach, [id], 10_000), range).map(linkRow)
  },
})

export const kgQuerySubgraph = defineTool({
  name: 'kg_query_subgraph',
  category: 'knowledgeGraph',
  description: '以一个实体为中心展开知识图谱的关系网',
  effect: 'read',
  role: 'member',
  input: z.object({ entity_id: recordId('read'), depth: z.int().min(1).max(3).default(1) }),
  run({ entity_id, depth }, context) {
    const { entities, links, isCut } = context
      .use(graphReader)
      .subgraph(entity_id.reach, entityAt(context, entity_id), depth)
    return {
      note: isCut ? MORE_RELATIONS : undefined,
      entities: entities.map(entityRow),
      relations: links.map(linkRow),
    }
  },
})

export const kgStats = defineTool({
  name: 'kg_stats',
  category: 'knowledgeGraph',
  description: '统计知识图谱的实体数、关系数和类型分布；scope_id 为 null 是可见范围的合计',
  effect: 'read',
  role: 'member',
  input: z.object({
    scope_id: scopeText
      .nullish()
      .transform(
        (text) =>
          new Reference(
            'chat',
            (plan): Reach => (text === null ? callersReach(plan) : [namedPlace(plan, text, 'read')]),
          ),
      ),
  }),
  async run({ scope_id: reach }, { scope }) {
    const scope_id = Array.isArray(reach) ? reach.map(placeName).join('、') : '全部'
    return { scope_id, ...(await accountStore(scope, graphReader)).statistics(reach) }
  },
})
