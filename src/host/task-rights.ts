import { Failure } from '../core/failure.ts'
import type { Scope } from '../core/scope.ts'
import { tokenMayDelegate } from '../doors/mcp/token-jobs.ts'
import type { Task } from '../features/tasks/task.ts'
import { qqAccount } from '../qq/account.ts'
import { findMember } from '../qq/onebot/api/groups.ts'
import { QQ } from '../qq/qq.ts'
import { isServed } from '../runtime/admission.ts'
import { pipeline } from '../runtime/pipeline.ts'

/** Asks the policy again each time a task leaves the queue, with its creator's rank as it then stands. */
export async function lapseOfRights(account: Scope, { chat, creator }: Task): Promise<string | undefined> {
  const { userId, token } = creator
  if (token && !tokenMayDelegate(account, token)) return '发起它的令牌已经失效'
  const { registry, policy } = account.use(pipeline)
  const delegate = registry.builtin('delegate')
  if (!delegate || !chat || userId === undefined) return undefined
  if (!isServed(account, chat)) return '这个会话已经停用'
  try {
    const member = chat.type === 'group' ? await findMember(new QQ(account.use(qqAccount)), chat.id, userId) : undefined
    if (chat.type === 'group' && !member) return '发起人已不在这个群里'
    return policy.obstacle(delegate, { via: 'task', userId, chat, groupRole: member?.role })?.message
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    // With QQ out of reach, only what needs no QQ rank is allowed.
    return policy.obstacle(delegate, { via: 'task', userId, chat })?.message
  }
}
