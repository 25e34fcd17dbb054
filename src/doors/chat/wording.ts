import { Failure } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import type { Caller } from '../../runtime/caller.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { isAtLeast, ROLE_LABELS } from '../../runtime/roles.ts'
import { StorageFailure } from '../../store/database.ts'

/** Its message may hold a path or a library's words, which are for the log alone. */
export const isForOperator = (failure: Failure): boolean =>
  failure.kind === 'internal' || failure.kind === 'config' || failure instanceof StorageFailure

/** A tool's failure, for someone who typed a command and never heard of the tool. */
export function withoutToolTalk(scope: Scope, caller: Caller, name: string, failure: Failure): Failure {
  const { registry, policy } = scope.use(pipeline)
  const tool = registry.find(name)
  if (!tool || !policy.obstacle(tool, caller)) return failure
  const role = policy.requiredRole(tool, caller)
  const isOutranked = role !== 'off' && !isAtLeast(policy.roleOf(caller), role)
  return new Failure('denied', isOutranked ? `只有${ROLE_LABELS[role]}能这样做` : '这个功能在这里没有开放')
}
