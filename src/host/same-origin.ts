import { isIP } from 'node:net'
import type { MiddlewareHandler } from 'hono'
import type { Config } from '../core/config.ts'
import { panelSettings } from '../doors/panel/settings.ts'

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]']
const ANY_ADDRESS = ['0.0.0.0', '::']

/** How one container names another, or its host. No public DNS can rebind these. */
const CONTAINER_NAME = /^([\w-]+|host\.(docker|containers)\.internal)$/

const parse = (url: string | undefined) => (url && URL.canParse(url) ? new URL(url) : undefined)

/** Refuses what a web page elsewhere could send: a foreign Origin, or a foreign name rebound to our address. */
export function sameOrigin(config: Config): MiddlewareHandler {
  return async ({ req, text }, next) => {
    const { panel } = config.read(panelSettings)
    const published = parse(panel.public_url)
    const host = parse(`http://${req.header('host')}`)
    const isOurName =
      host &&
      ([...LOOPBACK_NAMES, panel.host, `[${panel.host}]`, published?.hostname].includes(host.hostname) ||
        CONTAINER_NAME.test(host.hostname) ||
        (ANY_ADDRESS.includes(panel.host) && isIP(host.hostname.replace(/[[\]]/g, '')) > 0))
    if (!isOurName) return text('不认识这个 Host。经反向代理访问时，请设置 panel.public_url', 403)

    const origin = req.header('origin')
    const ourOrigins = [host.origin, published?.origin]
    if (LOOPBACK_NAMES.includes(host.hostname)) {
      ourOrigins.push(...LOOPBACK_NAMES.map((name) => `http://${name}${host.port && `:${host.port}`}`))
    }
    return origin === undefined || ourOrigins.includes(origin) ? next() : text('不接受来自其他网站的请求', 403)
  }
}
