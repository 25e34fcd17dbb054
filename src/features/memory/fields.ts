import * as z from 'zod'
import { configuration } from '../../core/config.ts'
import { Failure } from '../../core/failure.ts'
import { ownersOf } from '../../qq/owners.ts'
import { callersPlace } from '../../runtime/fields/places.ts'
import { type Place, placeName } from '../../runtime/place.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import type { Memory } from './memories.ts'
import { memorySettings } from './settings.ts'

/** Stands for the operator while no owner is configured. No QQ account has this number. */
const UNNAMED_OWNER = 1

export const memoryContent = z.string().trim().min(1).max(4000)

/** Where the caller's own memories go. Outside a chat, to the owner's private ones: global ones show in every group. */
export function personalPlace(plan: CallPlan): Place {
  if (plan.caller.chat) return callersPlace(plan)
  if (plan.callerRole !== 'owner')
    throw new Failure('param', '现在不在聊天里，需要用 user_id 或 group_id 指明是谁的记忆')
  return { group_id: 0, user_id: ownersOf(plan.scope)[0] ?? UNNAMED_OWNER }
}

export function checkRoom(plan: CallPlan, place: Place, count: () => number, what: '记忆' | '实体' | '关系'): void {
  const { max_entries } = plan.scope.use(configuration).read(memorySettings).memory
  if (plan.callerRole === 'owner' || count() < max_entries) return
  throw new Failure('limit', `${placeName(place)} 的${what}已有 ${max_entries} 条（可恢复的已删除项也算），存不下了`, {
    hint: `${what === '记忆' ? '先彻底忘掉不要的' : '改写已有的'}，或请主人调高 memory.max_entries`,
  })
}

export function memoryRow(memory: Memory) {
  const { id, path, content, category, sub_type, author, user_id, updated } = memory
  return {
    memory_id: id,
    scope: placeName(memory),
    path: path ?? undefined,
    category: category === 'custom' ? undefined : category,
    sub_type,
    author: author && author !== user_id ? author : undefined,
    updated: new Date(updated),
    content,
  }
}
