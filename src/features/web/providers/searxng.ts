import * as z from 'zod'
import { optionalText } from '../../../net/optional-text.ts'
import type { WebProvider } from '../provider.ts'

/** SearXNG obeys such words: `!!` redirects to the first result, and `<500` leaves its engines half a second. */
const COMMAND = /(?<!\S)[!:<]\S+/g

export const searxng: WebProvider = {
  name: 'searxng',
  label: 'SearXNG',
  baseUrl: '',
  suffix: /\/search$/,
  hints: { 403: '在 SearXNG 的 settings.yml 里把 json 加进 search.formats' },

  async search(service, query) {
    const q = query.replace(COMMAND, '"$&"')
    // A table of keys and values is a result too, and has no address.
    const hit = z.object({ title: optionalText, url: optionalText, content: optionalText, publishedDate: optionalText })
    const reply = z.object({ results: z.array(hit), unresponsive_engines: z.array(z.unknown()).default([]) })
    const { results, unresponsive_engines } = await service.json('/search', reply, { query: { q, format: 'json' } })
    if (results.length === 0 && unresponsive_engines.length > 0) {
      throw service.failure(`上游引擎没有回答：${unresponsive_engines.flat().join(' ')}`)
    }
    return results.map(({ content, publishedDate, ...hit }) => ({ ...hit, snippet: content, date: publishedDate }))
  },
}
