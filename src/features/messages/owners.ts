import { Failure } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import { ownersOf } from '../../qq/owners.ts'

export function ownerAt(scope: Scope, index: number): number {
  const owners = ownersOf(scope)
  const owner = owners[index]
  if (owner) return owner
  if (owners.length === 0)
    throw new Failure('config', '还没有配置主人', { hint: '在 config.yaml 的 owners 里填上 QQ 号' })
  throw new Failure('param', `master_index：只有 ${owners.length} 位主人，从 0 数起`)
}
