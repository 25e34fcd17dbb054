import type { IncomingMessage } from 'node:http'
import { isSameSecret } from '../../../core/server.ts'
import { targetOf } from '../serving.ts'
import type { Dialect } from './dialect-names.ts'

export type Access = 'granted' | 'absent' | 'wrong'

export function checkAccess(dialect: Dialect, token: string, request: IncomingMessage): Access {
  if (!token) return 'granted'
  const header = request.headers.authorization
  const fromHeader = dialect === 'napcat' ? header?.replace(/^Bearer /, '') : /^Bearer (.*)/.exec(header ?? '')?.[1]
  const offered = fromHeader ?? (dialect !== 'napuketto' && targetOf(request).query.get('access_token'))
  if (!offered) return 'absent'
  return isSameSecret(offered, token) ? 'granted' : 'wrong'
}

/** How Lagrange and go-cqhttp say no, on either transport. */
export const bareStatus = (access: Access): number => (access === 'absent' ? 401 : 403)
