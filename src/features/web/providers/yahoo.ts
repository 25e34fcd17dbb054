import { unescape as percentDecoded } from 'node:querystring'
import { oneLine } from '../../../core/text.ts'
import type { OutsideService } from '../../../net/outside-service.ts'
import { BLOCKED, type Hit, type WebProvider } from '../provider.ts'

const MOST_PAGES = 3
const DATE = /^([A-Z][a-z]{2} \d{1,2}, \d{4}|\d+ \w+ ago) · /

export const yahoo: WebProvider = {
  name: 'yahoo',
  label: 'Yahoo',
  baseUrl: 'https://search.yahoo.com',
  suffix: /\/search$/,
  isKeyless: true,
  headers: () => ({ 'accept-language': 'en-US,en;q=0.9' }),

  async search(service, query, count) {
    const hits = await pageFrom(service, query, 1)
    // Yahoo fills its first page even for nonsense.
    if (hits.length === 0) throw service.failure(BLOCKED)
    for (let page = 2; page <= MOST_PAGES && hits.length < count; page++) {
      const more = await pageFrom(service, query, hits.length + 1).catch(() => [])
      const fresh = more.filter(({ url }) => !hits.some((hit) => hit.url === url))
      if (fresh.length === 0) break
      hits.push(...fresh)
    }
    return hits
  },
}

async function pageFrom(service: OutsideService, p: string, b: number): Promise<Hit[]> {
  const { parseMarkup, select, textOf } = await import('../../../net/markup.ts')
  const query = { p, b }
  // It answers a share of good requests with 500.
  const first = await service.request('/search', { query, tolerate: [500] })
  const reply = first.status === 500 ? await service.request('/search', { query }) : first
  return select(parseMarkup(reply.bytes.toString()), 'div.algo-sr').flatMap((block) => {
    const [heading] = select(block, '.compTitle')
    const { href, 'aria-label': label } = select(heading, 'a')[0]?.attribs ?? {}
    if (!href) return []
    const wrapped = /\/RU=(.+?)\/R[KS]=/.exec(href)?.[1]
    const text = textOf(select(block, '.compText')[0])
    return {
      title: oneLine(label ?? '') || textOf(select(heading, 'h3')[0]),
      url: wrapped ? percentDecoded(wrapped) : href,
      snippet: text.replace(DATE, ''),
      date: DATE.exec(text)?.[1] ?? '',
    }
  })
}
