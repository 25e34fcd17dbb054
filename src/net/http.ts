import { configuration } from '../core/config.ts'
import { sharedService } from '../core/scope.ts'
import { BROWSER_USER_AGENT, HttpClient } from './client.ts'
import { addressGuard } from './guard.ts'
import { ConnectionPool } from './pool.ts'

export { expectSuccess } from './client.ts'

export const guardedPool = sharedService('guarded connections', (scope) => {
  const pool = new ConnectionPool(scope, (endpoint, secure) => scope.use(addressGuard).connect(endpoint, secure))
  // A kept-alive connection must not outlast the exemption that let it open.
  scope.onClose(scope.use(configuration).changed.on(() => pool.renew()))
  return pool
})

/**
 * The client for every URL that comes from a model, a member or a page: `request`, `stream` and `fetchWithin`.
 * Private and reserved addresses are `denied`, at the start and after each redirect.
 */
export const http = sharedService('http', (scope) => new HttpClient(() => scope.use(guardedPool), BROWSER_USER_AGENT))
