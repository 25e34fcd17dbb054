import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { accountStore } from '../../qq/account-id.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { type Place, placeName, placesAround } from '../../runtime/place.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { Reference } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'
import { checkRoom } from '../memory/fields.ts'
import {
  entityAt,
  entityDetails,
  entityName,
  entityType,
  type Located,
  locate,
  namedPlace,
  properties,
  recordAt,
  recordId,
  relationAt,
  scopeId,
  scopeText,
} from './fields.ts'
import { graphReader } from './reader.ts'
import { type Entity, isEntity, publicId, type Relation } from './records.ts'
import { graphWriter } from './writer.ts'

/** An end of a relation: the nearest entity of exactly that name, else that id. */
async function locateEnd(plan: CallPlan, place: Place, given: string): Promise<Located> {
  const graph = await accountStore(plan.scope, graphReader)
  const named = placesAround(place)
    .map((each) => graph.named(each, given))
    .find(Boolean)
  if (named || /^e\d+$/.test(given)) return locate(plan, named ? publicId(named) : given, 'read')
  throw new Failure('param', `${placeName(place)} 里没有叫“${given}”的实体`, { hint: '先用 kg_save_entity 保存它' })
}

const permanent = z.boolean().optional().describe('连同历史彻底抹除，不能回滚')

function weighErasure(args: { permanent?: boolean }, plan: CallPlan): void {
  plan.effect = args.permanent ? 'destructive' : 'write'
}

function remove({ use, caller }: ToolContext, record: Entity | Relation, isPermanent = false): void {
  if (isPermanent) use(graphWriter).erase(record)
  else use(graphWriter).delete(record, caller.userId ?? 0)
}

export const kgSaveEntity = defineTool({
  name: 'kg_save_entity',
  category: 'knowledgeGraph',
  description: '把人、物、地点、概念或事件存进知识图谱；同名的合并属性',
  effect: 'write',
  role: 'member',
  traits: ['unlogged'],
  input: z.object({ name: entityName, type: entityType, scope_id: scopeId('write'), properties }),
  async prepare({ name, scope_id }, plan) {
    const graph = await accountStore(plan.scope, graphReader)
    if (!graph.named(scope_id, name)) checkRoom(plan, scope_id, () => graph.size(scope_id, 'graph_entities'), '实体')
  },
  summary: '往知识图谱里存一个条目',
  run: ({ name, type, scope_id, properties = {} }, { use, caller }) =>
    entityDetails(use(graphWriter).saveEntity(scope_id, name, type, properties, caller.userId ?? 0)),
})

export const kgUpdateEntity = defineTool({
  name: 'kg_update_entity',
  category: 'knowledgeGraph',
  description: '修改知识图谱里实体的名称、类型或属性；properties 整体替换',
  effect: 'write',
  role: 'member',
  traits: ['unlogged'],
  input: z
    .object({
      entity_id: recordId('write'),
      name: entityName.optional(),
      type: entityType.optional(),
      properties,
    })
    .refine(({ name, type, properties }) => name || type || properties, '没有说要改什么'),
  summary: '修改知识图谱里的一个条目',
  run: ({ entity_id, ...state }, context) =>
    entityDetails(context.use(graphWriter).update(entityAt(context, entity_id), state, context.caller.userId ?? 0)),
})

export const kgDeleteEntity = defineTool({
  name: 'kg_delete_entity',
  category: 'knowledgeGraph',
  description: '从知识图谱删除实体和它的关系，可以回滚',
  effect: 'destructive',
  role: 'member',
  input: z.object({ entity_id: recordId('write'), permanent }),
  prepare: weighErasure,
  summary: ({ permanent }) => `从知识图谱里${permanent ? '彻底' : ''}删除一个条目和它的关系`,
  run({ entity_id, permanent }, context) {
    remove(context, entityAt(context, entity_id, permanent), permanent)
    return { deleted: entity_id.id }
  },
})

export const kgSaveRelation = defineTool({
  name: 'kg_save_relation',
  category: 'knowledgeGraph',
  description: '在知识图谱里记下两个实体的关系；两端是 ID 或准确的名称',
  effect: 'write',
  role: 'member',
  traits: ['unlogged'],
  input: z
    .object({
      from_entity: entityName,
      to_entity: entityName,
      relation_type: entityName,
      scope_id: scopeText.optional(),
      properties,
    })
    .transform(({ from_entity, to_entity, scope_id, ...rest }) => {
      const place = (plan: CallPlan) => namedPlace(plan, scope_id, 'write')
      const end = (given: string) => new Reference('content', (plan) => locateEnd(plan, place(plan), given))
      return { ...rest, place: new Reference('chat', place), from: end(from_entity), to: end(to_entity) }
    }),
  prepare({ place, from, to, relation_type }, plan) {
    const graph = plan.scope.use(graphReader)
    if (!graph.between(place, Number(from.id.slice(1)), Number(to.id.slice(1)), relation_type))
      checkRoom(plan, place, () => graph.size(place, 'graph_relations'), '关系')
  },
  summary: '往知识图谱里记一条关系',
  run({ place, from, to, relation_type, properties = {} }, context) {
    const [source, target] = [entityAt(context, from), entityAt(context, to)]
    const relation = context
      .use(graphWriter)
      .saveRelation(place, source, target, relation_type, properties, context.caller.userId ?? 0)
    return {
      relationship_id: publicId(relation),
      from: source.name,
      relation_type,
      to: target.name,
      scope_id: placeName(place),
    }
  },
})

export const kgDeleteRelation = defineTool({
  name: 'kg_delete_relation',
  category: 'knowledgeGraph',
  description: '从知识图谱删除一条关系，可以回滚',
  effect: 'destructive',
  role: 'member',
  input: z.object({ relationship_id: recordId('write').describe('见 kg_entity_relations'), permanent }),
  prepare: weighErasure,
  summary: ({ permanent }) => `从知识图谱里${permanent ? '彻底' : ''}删除一条关系`,
  run({ relationship_id, permanent }, context) {
    remove(context, relationAt(context, relationship_id, permanent), permanent)
    return { deleted: relationship_id.id }
  },
})

export const kgRollback = defineTool({
  name: 'kg_rollback',
  category: 'knowledgeGraph',
  description: '把知识图谱的实体或关系恢复到某个版本，已删除的也可以',
  effect: 'write',
  role: 'member',
  input: z.object({
    entity_id: recordId('write').describe('实体或关系的 ID'),
    version: z.int().positive().optional().describe('默认上一版'),
  }),
  summary: ({ version }) => `把知识图谱里的一项恢复到${version ? `第 ${version} 版` : '上一版'}`,
  run({ entity_id, version }, context) {
    const record = context.use(graphWriter).rollback(recordAt(context, entity_id), version, context.caller.userId ?? 0)
    return isEntity(record) ? entityDetails(record) : { relationship_id: entity_id.id, version: record.version }
  },
})
