import { getConnInfo } from '@hono/node-server/conninfo'
import { type Context, Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { generateCookie, getCookie } from 'hono/cookie'
import { RETRY_AFTER, TOO_MANY_ATTEMPTS } from '../../core/attempts.ts'
import { bearerToken } from '../../core/server.ts'
import { type PanelAccess, SESSION_LIFETIME } from './access.ts'
import { refusal, success } from './envelope.ts'

const LARGEST_LOGIN = 4096

/** Browsers share cookies between the ports of a host, and two homes may be open side by side. */
const cookieName = ({ req }: Context) => `baibao_${new URL(req.url).port}`

function sessionCookie(context: Context, session: string, lifetime: number) {
  const secure = context.req.header('origin')?.startsWith('https:')
  const options = { httpOnly: true, sameSite: 'Strict', path: '/', secure, maxAge: lifetime / 1000 } as const
  return { 'set-cookie': generateCookie(cookieName(context), session, options) }
}

/** Logging in and out. Whatever is routed after these needs a session or the token. */
export function sessionRoutes(access: PanelAccess): Hono {
  function refuseToken(context: Context, token: string, message: string): Response | undefined {
    const verdict = access.checkToken(getConnInfo(context).remote.address ?? '', token)
    if (verdict === 'limited') return refusal(429, TOO_MANY_ATTEMPTS, RETRY_AFTER)
    return verdict === 'wrong' ? refusal(401, message, { 'www-authenticate': 'Bearer' }) : undefined
  }

  return new Hono()
    .post('/login', bodyLimit({ maxSize: LARGEST_LOGIN, onError: () => refusal(413, '请求太大') }), async (context) => {
      const { code, token = '' } = (await context.req.json().catch(() => null)) ?? {}
      if (typeof code === 'string') {
        if (!access.redeem(code)) return refusal(401, '这个登录链接用过了或已过期。运行 baibao login 再取一个')
      } else {
        const refused = refuseToken(context, String(token).trim(), '令牌不对')
        if (refused) return refused
      }
      return success(null, sessionCookie(context, access.sessions.issue(), SESSION_LIFETIME))
    })
    .use(async (context, next) => {
      if (access.sessions.isValid(getCookie(context, cookieName(context)))) return next()
      return refuseToken(context, bearerToken(context.req.raw), '请先登录') ?? next()
    })
    .post('/logout', (context) => {
      access.sessions.revoke(getCookie(context, cookieName(context)))
      return success(null, sessionCookie(context, '', 0))
    })
}
