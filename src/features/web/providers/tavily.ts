import * as z from 'zod'
import { optionalText } from '../../../net/optional-text.ts'
import type { WebProvider } from '../provider.ts'

export const tavily: WebProvider = {
  name: 'tavily',
  label: 'Tavily',
  baseUrl: 'https://api.tavily.com',
  suffix: /\/(search|extract)$/,
  headers: (key): Record<string, string> =>
    key ? { authorization: `Bearer ${key}` } : { 'x-tavily-access-mode': 'keyless' },
  hints: { 432: '套餐额度已用完', 433: '按量付费的额度已用完' },
  longestQuery: 400,

  async search(service, query, count) {
    const hit = z.object({ title: optionalText, url: z.string(), content: optionalText, published_date: optionalText })
    const reply = z.object({ results: z.array(hit) })
    const { results } = await service.json('/search', reply, { json: { query, max_results: count } })
    return results.map(({ content, published_date, ...hit }) => ({ ...hit, snippet: content, date: published_date }))
  },

  async read(service, url) {
    const reply = z.object({
      results: z.array(z.object({ title: optionalText, raw_content: optionalText })),
      failed_results: z.array(z.object({ error: optionalText })).default([]),
    })
    const { results, failed_results } = await service.json('/extract', reply, {
      json: { urls: [url], format: 'markdown' },
    })
    const [page] = results
    if (!page) throw service.failure(`读不了这个网页 ${failed_results[0]?.error ?? ''}`.trim())
    return { url, title: page.title, text: page.raw_content }
  },
}
