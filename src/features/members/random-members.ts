import { randomInt } from 'node:crypto'
import { Failure } from '../../core/failure.ts'
import type { GroupRole } from '../../qq/chat.ts'
import type { Member } from '../../qq/roster.ts'
import type { ToolContext } from '../../runtime/context.ts'

export const EVERY_ROLE: GroupRole[] = ['owner', 'admin', 'member']

export interface Pool {
  group_id: number
  roles: GroupRole[]
  exclude_bot?: boolean
  /** Leaves out the caller. */
  exclude_self?: boolean
}

/** Up to `count` different items, each as likely as any other. */
export function sample<Item>(items: readonly Item[], count: number): Item[] {
  const rest = [...items]
  return Array.from({ length: Math.min(count, rest.length) }, () => rest.splice(randomInt(rest.length), 1)).flat()
}

export async function drawMembers(pool: Pool, count: number, { qq, caller }: ToolContext): Promise<Member[]> {
  const { group_id, roles, exclude_bot = true, exclude_self } = pool
  const excluded = [exclude_bot && (await qq.selfId()), exclude_self && caller.userId]
  const members = await qq.api.listMembers(group_id)
  const eligible = members.filter(({ userId, role }) => roles.includes(role) && !excluded.includes(userId))
  if (eligible.length === 0) throw new Failure('param', '群里没有符合条件的成员')
  return sample(eligible, count)
}
