import * as z from 'zod'
import { optionalText } from '../../../net/optional-text.ts'
import type { WebProvider } from '../provider.ts'

export const deepseek: WebProvider = {
  name: 'deepseek',
  label: 'DeepSeek',
  baseUrl: 'https://api.deepseek.com',
  suffix: /(\/anthropic|\/beta)?(\/v1)?(\/chat\/completions|\/messages|\/tools\/(search|fetch))?$/,
  longestQuery: 128,

  /** The chat key opens these too. A connection that the operator names may be a gateway. */
  borrows({ protocol, base_url }, isNamed) {
    if (!base_url) return false
    return isNamed ? ['openai', 'anthropic'].includes(protocol) : new URL(base_url).host === 'api.deepseek.com'
  },

  async search(service, query, count) {
    const hit = z.object({
      title: optionalText,
      url: z.string(),
      snippet: optionalText,
      summary: optionalText,
      date: optionalText,
    })
    const reply = z.object({ results: z.array(hit) })
    const { results } = await service.json('/v1/tools/search', reply, { json: { query, count } })
    return results.map(({ summary, snippet, ...hit }) => ({ ...hit, snippet: summary || snippet }))
  },

  async read(service, url) {
    const reply = z.object({ title: optionalText, content: z.string() })
    const { title, content } = await service.json('/v1/tools/fetch', reply, { json: { url } })
    return { url, title, text: content }
  },
}
