import { configuration } from '../core/config.ts'
import { isShortId } from '../core/open-id.ts'
import type { Scope } from '../core/scope.ts'
import { coreSettings } from '../core/settings.ts'
import { qqAccount } from './account.ts'

/** The owners, first those whom this account can write to: an OpenID means nothing to an account of another kind. */
export function ownersOf(scope: Scope): number[] {
  const usesOpenIds = scope.find(qqAccount)?.connection.protocol.usesOpenIds ?? false
  const isForeign = (id: number) => Number(isShortId(id) !== usesOpenIds)
  const { owners } = scope.use(configuration).read(coreSettings)
  return owners.toSorted((one, other) => isForeign(one) - isForeign(other))
}
