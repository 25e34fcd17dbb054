import { configuration } from '../../core/config.ts'
import { Failure } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import { MEGABYTE } from '../../core/size.ts'
import { SECOND } from '../../core/time.ts'
import { extractor, type Source } from '../../extract/extractor.ts'
import type { Reply, RequestOptions } from '../../net/exchange.ts'
import { lastNameIn, suggestedName } from '../../net/file-name.ts'
import { addressGuard } from '../../net/guard.ts'
import { http } from '../../net/http.ts'
import { READER } from '../../net/service-outcomes.ts'
import { openProvider } from './open-provider.ts'
import type { Page } from './provider.ts'
import { READERS, sectionOf } from './settings.ts'

export const LARGEST_PAGE_BYTES = 16 * MEGABYTE

const PAGE_HEADERS = {
  accept: 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8',
  'accept-language': 'zh-CN,zh;q=0.9,en;q=0.8',
}
const TRY_BROWSER = '网页可能靠脚本显示内容，或不欢迎程序访问；可以试试 website 工具'

/** A page's main text, by the configured reader. */
export async function readPage(scope: Scope, url: URL, signal?: AbortSignal): Promise<Page> {
  const settings = sectionOf(scope.use(configuration), 'web_read')
  const reader = READERS.find(({ name }) => name === settings.provider)
  if (!reader) {
    const page = await pageOf(scope, expectPage(await download(scope, url, { signal })), signal)
    if (!page.text.trim()) throw new Failure('service', `${url.host} 的这个网页里没有读到文字`, { hint: TRY_BROWSER })
    return page
  }
  await scope.use(addressGuard).refusePrivate(url)
  const service = openProvider(scope, reader, { ...settings, notedAs: READER }, signal)
  const page = await reader.read(service, url.href)
  if (!page.text.trim()) throw service.failure('没有读到文字')
  return page
}

/** Requests a page as a browser would, behind the guard. */
export function download(scope: Scope, url: URL, options: RequestOptions): Promise<Reply> {
  return scope.use(http).request(url, asBrowser(scope, options))
}

export function asBrowser(scope: Scope, options: RequestOptions): RequestOptions {
  const { timeout_seconds } = sectionOf(scope.use(configuration), 'web_read')
  return {
    maxBytes: LARGEST_PAGE_BYTES,
    timeoutMs: timeout_seconds * SECOND,
    ...options,
    headers: { ...PAGE_HEADERS, ...options.headers },
  }
}

type Download = Pick<Reply, 'bytes' | 'headers' | 'url'>

export function sourceOfReply({ bytes, headers, url }: Download): Source {
  const name = suggestedName(headers['content-disposition']) ?? lastNameIn(new URL(url))
  return { bytes, contentType: headers['content-type'], url, name }
}

export async function pageOf(scope: Scope, reply: Download, signal?: AbortSignal): Promise<Page> {
  return { url: reply.url, ...(await scope.use(extractor).extract(sourceOfReply(reply), { signal })) }
}

export function expectPage<T extends Pick<Reply, 'status' | 'url'>>(reply: T): T {
  if (reply.status >= 200 && reply.status < 300) return reply
  const hint = [403, 412, 503].includes(reply.status) ? TRY_BROWSER : undefined
  throw new Failure('service', `${new URL(reply.url).host} 回答 HTTP ${reply.status}`, { hint })
}
