import { configuration } from '../../../core/config.ts'
import type { Scope } from '../../../core/scope.ts'
import { SECOND } from '../../../core/time.ts'
import { BROWSER_USER_AGENT } from '../../../net/client.ts'
import { OutsideService, retryAfter, type ServiceOptions } from '../../../net/outside-service.ts'
import { SERVICES, type ServiceKey, serviceSettings } from '../settings.ts'

/** What a lookup needs from its caller. A tool's context is one. */
export interface Lookup {
  scope: Scope
  signal?: AbortSignal
}

/** For a site's own endpoints, which answer only what looks like its own pages. */
export const asVisitorOf = (site: string) => ({ headers: { 'user-agent': BROWSER_USER_AGENT, referer: site } })

export const settingsOf = ({ scope }: Lookup) => scope.use(configuration).read(serviceSettings).web_services

export function openService(lookup: Lookup, key: ServiceKey, options: Partial<ServiceOptions> = {}): OutsideService {
  const { base_urls, timeout_seconds } = settingsOf(lookup)
  return new OutsideService(lookup.scope, {
    name: SERVICES[key][0],
    notedAs: SERVICES[key][0],
    baseUrl: base_urls[key],
    timeoutMs: timeout_seconds * SECOND,
    signal: lookup.signal,
    restAfter: retryAfter,
    ...options,
    hints: { otherwise: `稍后再试；一直失败的话，主人可以换掉 web_services.base_urls.${key}`, ...options.hints },
  })
}
