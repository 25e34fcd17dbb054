import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { accountStore } from '../../qq/account-id.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { type Access, callersReach, enterPlace } from '../../runtime/fields/places.ts'
import { GLOBAL, type Place, parsePlace, placeName, placeOf, placesAround, type Reach } from '../../runtime/place.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { Reference } from '../../runtime/reference.ts'
import { personalPlace } from '../memory/fields.ts'
import { graphReader } from './reader.ts'
import { ENTITY_TYPES, type Entity, isEntity, type Link, publicId, type Relation } from './records.ts'

export const entityType = z.enum(ENTITY_TYPES)
export const entityName = z.string().trim().min(1).max(100)
export const properties = z.record(z.string().max(100), z.unknown()).optional()

export const scopeText = z
  .string()
  .trim()
  .refine(parsePlace, '应为 global、user:QQ号、group:群号 或 group:群号:user:QQ号')
  .describe('global|user:U|group:G|group:G:user:U，默认当前会话')

/** As for a memory. Outside a chat only the owner has a place of their own, so others must name one to write. */
export function defaultPlace(plan: CallPlan, access: Access): Place {
  if (plan.caller.chat || plan.callerRole === 'owner') return personalPlace(plan)
  if (access === 'read') return GLOBAL
  throw new Failure('param', '现在不在聊天里，需要用 scope_id 指明存在哪里')
}

export function namedPlace(plan: CallPlan, text: string | undefined, access: Access): Place {
  return enterPlace(plan, parsePlace(text ?? '') ?? defaultPlace(plan, access), access)
}

export const scopeId = (access: Access) =>
  scopeText.optional().transform((text) => new Reference('chat', (plan) => namedPlace(plan, text, access)))

/** An entity or relation that the caller was allowed to reach, and what else they may see from there. */
export interface Located {
  id: string
  reach: Reach
}

export async function locate(plan: CallPlan, id: string, access: Access): Promise<Located> {
  const record = (await accountStore(plan.scope, graphReader)).find('everything', id)
  if (!record) throw new Failure('param', `图谱里没有 ${id}`, { hint: '用 kg_search_entities 查到 ID' })
  // What was deleted is only for those who could restore it.
  const place = enterPlace(plan, placeOf(record), record.deleted ? 'write' : access)
  plan.note(isEntity(record) ? `条目：“${record.name}”` : `关系：“${record.type}”`)
  // A token's other groups have no bearing on this record.
  const usual = plan.caller.groups ? [] : callersReach(plan)
  const reach = Array.isArray(usual) ? [...placesAround(place), ...usual] : usual
  // A question to confirm shows the id alone.
  return Object.assign({ id, reach }, { toJSON: () => id })
}

export const recordId = (access: Access) =>
  z
    .string()
    .trim()
    .max(100)
    .transform((id) => new Reference('content', (plan) => locate(plan, id, access)))
    .describe('见 kg_search_entities')

/** The record as it is now, deleted or not. */
export function recordAt({ use }: Pick<ToolContext, 'use'>, { id, reach }: Located): Entity | Relation {
  const record = use(graphReader).find(reach, id)
  if (!record) throw new Failure('param', `图谱里没有 ${id}`)
  return record
}

function living(context: Pick<ToolContext, 'use'>, located: Located): Entity | Relation {
  const record = recordAt(context, located)
  if (record.deleted) throw new Failure('param', `${located.id} 已删除`, { hint: '可以用 kg_rollback 恢复' })
  return record
}

export function entityAt(context: Pick<ToolContext, 'use'>, located: Located, evenDeleted = false): Entity {
  const record = (evenDeleted ? recordAt : living)(context, located)
  if (!isEntity(record)) throw new Failure('param', `${located.id} 是关系，这里需要实体的 ID`)
  return record
}

export function relationAt(context: Pick<ToolContext, 'use'>, located: Located, evenDeleted = false): Relation {
  const record = (evenDeleted ? recordAt : living)(context, located)
  if (isEntity(record)) throw new Failure('param', `${located.id} 是实体，这里需要关系的 ID`)
  return record
}

const shown = (json: string) => (json === '{}' ? undefined : JSON.parse(json))

export const entityRow = (entity: Entity) => ({
  entity_id: publicId(entity),
  name: entity.name,
  type: entity.type,
  properties: shown(entity.properties),
})

export const entityDetails = (entity: Entity) => ({
  ...entityRow(entity),
  scope_id: placeName(entity),
  version: entity.version,
})

export const linkRow = (link: Link) => ({
  relationship_id: publicId(link),
  from: link.source_name,
  from_id: `e${link.source}`,
  relation_type: link.type,
  to: link.target_name,
  to_id: `e${link.target}`,
  properties: shown(link.properties),
})
