import { Failure } from '../../core/failure.ts'
import type { GroupRole } from '../../qq/chat.ts'
import { findMember } from '../../qq/onebot/api/groups.ts'
import type { QQ } from '../../qq/qq.ts'

/** A lookup that failed is `unknown`, which is no reason to refuse or drop a reminder. */
export async function rankIn(qq: QQ, groupId: number, userId: number): Promise<GroupRole | 'absent' | 'unknown'> {
  try {
    return (await findMember(qq, groupId, userId))?.role ?? 'absent'
  } catch (error) {
    if (error instanceof Failure) return 'unknown'
    throw error
  }
}
