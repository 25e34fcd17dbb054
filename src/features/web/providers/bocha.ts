import * as z from 'zod'
import { optionalText } from '../../../net/optional-text.ts'
import type { WebProvider } from '../provider.ts'

export const bocha: WebProvider = {
  name: 'bocha',
  label: '博查',
  baseUrl: 'https://api.bochaai.com',
  suffix: /\/v1(\/web-search)?$/,
  hints: { 403: '账户余额可能不足' },

  async search(service, query, count) {
    const page = z.object({
      name: optionalText,
      url: z.string(),
      snippet: optionalText,
      summary: optionalText,
      datePublished: optionalText,
      /** Despite its name, the time of publication. */
      dateLastCrawled: optionalText,
    })
    const reply = z.object({
      code: z.literal(200),
      data: z.object({ webPages: z.object({ value: z.array(page).nullish() }).nullish() }),
    })
    const { data } = await service.json('/v1/web-search', reply, { json: { query, count, summary: true } })
    return (data.webPages?.value ?? []).map((page) => ({
      title: page.name,
      url: page.url,
      snippet: page.summary || page.snippet,
      date: page.datePublished || page.dateLastCrawled,
    }))
  },
}
