import { createHash, timingSafeEqual } from 'node:crypto'
import type { IncomingMessage } from 'node:http'
import type { Dialect } from './dialect-names.ts'

export type Access = 'granted' | 'absent' | 'wrong'

const digest = (text: string) => createHash('sha256').update(text).digest()

/** Not `new URL`, which throws on some paths and reads `//name` as a host. */
export function targetOf({ url = '/' }: IncomingMessage): { path: string; query: URLSearchParams } {
  const [path = '/', ...query] = url.split('?')
  return { path, query: new URLSearchParams(query.join('?')) }
}

export function checkAccess(dialect: Dialect, token: string, request: IncomingMessage): Access {
  if (!token) return 'granted'
  const header = request.headers.authorization
  const fromHeader = dialect === 'napcat' ? header?.replace(/^Bearer /, '') : /^Bearer (.*)/.exec(header ?? '')?.[1]
  const offered = fromHeader ?? targetOf(request).query.get('access_token')
  if (!offered) return 'absent'
  return timingSafeEqual(digest(offered), digest(token)) ? 'granted' : 'wrong'
}

/** How Lagrange and go-cqhttp say no, on either transport. */
export const bareStatus = (access: Access): number => (access === 'absent' ? 401 : 403)
