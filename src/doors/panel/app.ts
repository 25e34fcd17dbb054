import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { serveStatic } from '@hono/node-server/serve-static'
import { type Context, Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { compress } from 'hono/compress'
import { NONCE, secureHeaders } from 'hono/secure-headers'
import { Failure } from '../../core/failure.ts'
import { logger } from '../../core/log.ts'
import { MEGABYTE } from '../../core/size.ts'
import { panelAccess } from './access.ts'
import { failureResponse, refusal, success } from './envelope.ts'
import type { PanelHost } from './host.ts'
import { playground } from './playground.ts'
import type { PanelRoute } from './route.ts'
import { sessionRoutes } from './session.ts'

const LARGEST_REQUEST = 16 * MEGABYTE
const [SELF, NONE] = [["'self'"], ["'none'"]]

const SECURITY = {
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    // The component kit and the editor write style elements.
    styleSrc: [...SELF, NONCE],
    imgSrc: [...SELF, 'data:'],
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
  },
  xFrameOptions: 'DENY',
  // Whether a domain is HTTPS alone is for the operator's proxy to say.
  strictTransportSecurity: false,
}

/** The panel: its API under `/api`, and the front end. */
export function panelApp(host: PanelHost, operations: Record<string, PanelRoute>): Hono {
  const page = join(host.assetsFolder, 'index.html')
  const app = new Hono().use(secureHeaders(SECURITY), compress()).use(async (context, next) => {
    await next()
    const isHashed = context.req.path.startsWith('/assets/') && context.res.ok
    context.header('cache-control', isHashed ? 'max-age=31536000, immutable' : 'no-store')
  })
  app.route('/api', api(host, operations))
  if (!existsSync(page)) return app.get('/', ({ text }) => text('面板还没有构建，请运行 npm run build', 503))
  return app
    .get('/', ({ html, get }) =>
      html(readFileSync(page, 'utf8').replaceAll('{nonce}', get('secureHeadersNonce') ?? '')),
    )
    .get('/assets/*', serveStatic({ root: host.assetsFolder }))
}

function api(host: PanelHost, operations: Record<string, PanelRoute>): Hono {
  const routes = sessionRoutes(host.root.use(panelAccess)).use(
    bodyLimit({ maxSize: LARGEST_REQUEST, onError: () => refusal(413, '请求超过了 16 MB') }),
  )
  for (const [name, route] of Object.entries(operations)) {
    const [method = '', path = ''] = name.split(' ')
    routes.on(method, path, (context) => answer(host, route, context))
  }
  return routes.all('*', () => refusal(404, '没有这个接口'))
}

async function answer(host: PanelHost, route: PanelRoute, { req }: Context): Promise<Response> {
  try {
    const input = ['GET', 'HEAD'].includes(req.method) ? withoutEmpty(req.query()) : parseBody(await req.text())
    const result = await route.run(input, {
      host,
      root: host.root,
      signal: req.raw.signal,
      get account() {
        const named = req.header('x-baibao-account')
        return named === 'playground'
          ? host.root.use(playground).account
          : host.accounts.find(Number(named) || undefined)
      },
    })
    return result instanceof Response ? result : success(result)
  } catch (error) {
    if (!(error instanceof Failure)) host.root.use(logger).error(`面板的 ${req.path} 出错`, error)
    return failureResponse(error)
  }
}

/** `?group_id=` names no group. */
const withoutEmpty = (query: Record<string, string>) =>
  Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ''))

function parseBody(text: string): unknown {
  try {
    return JSON.parse(text || '{}')
  } catch {
    throw new Failure('param', '请求的内容不是有效的 JSON')
  }
}
