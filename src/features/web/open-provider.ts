import { configuration } from '../../core/config.ts'
import { Failure } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import { SECOND } from '../../core/time.ts'
import { BROWSER_USER_AGENT } from '../../net/client.ts'
import { OutsideService } from '../../net/outside-service.ts'
import { CHECK_KEY, type WebProvider } from './provider.ts'
import { connectionFor, sectionOf } from './settings.ts'

const AS_BROWSER = { 'user-agent': BROWSER_USER_AGENT, accept: 'text/html,application/xml;q=0.9,*/*;q=0.8' }
const TRY_LATER = '稍后再试；一直如此，主人可以检查这个服务的地址和网络，或换一个服务'
const bearer = (key: string | undefined): Record<string, string> => (key ? { authorization: `Bearer ${key}` } : {})

/** One use of a provider, at the address and with the key that the operator gave it. */
export function openProvider(
  scope: Scope,
  provider: WebProvider,
  settings: { connection?: string; timeout_seconds: number; notedAs?: string },
  signal?: AbortSignal,
): OutsideService {
  const { name, label, baseUrl, suffix = '', isKeyless, headers = bearer, hints } = provider
  const config = scope.use(configuration)
  const connection = isKeyless
    ? { base_url: sectionOf(config, 'web_search').base_urls[name], api_key: undefined }
    : connectionFor(config, provider, settings.connection)
  if (!connection) throw new Failure('config', `models.providers 里没有 ${label} 的连接`)
  const url = new URL(connection.base_url ?? baseUrl)
  url.pathname = url.pathname.replace(/\/+$/, '').replace(suffix, '')
  return new OutsideService(scope, {
    name: label,
    notedAs: settings.notedAs,
    baseUrl: url.href,
    headers: { ...(isKeyless ? AS_BROWSER : { accept: 'application/json' }), ...headers(connection.api_key) },
    timeoutMs: settings.timeout_seconds * SECOND,
    hints: isKeyless ? hints : { 401: CHECK_KEY, 403: CHECK_KEY, otherwise: TRY_LATER, ...hints },
    signal,
  })
}
