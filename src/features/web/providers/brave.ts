import * as z from 'zod'
import { Failure } from '../../../core/failure.ts'
import { optionalText } from '../../../net/optional-text.ts'
import { CHECK_KEY, type WebProvider } from '../provider.ts'

const MOST_WORDS = 50

export const brave: WebProvider = {
  name: 'brave',
  label: 'Brave Search',
  baseUrl: 'https://api.search.brave.com',
  suffix: /\/res\/v1(\/web\/search)?$/,
  headers: (key) => ({ 'x-subscription-token': key ?? '' }),
  hints: { 422: CHECK_KEY },
  longestQuery: 400,

  async search(service, q, count) {
    if (q.split(/\s+/).length > MOST_WORDS) {
      throw new Failure('param', `brave 的搜索词最多 ${MOST_WORDS} 个词`, { hint: '只留关键词' })
    }
    const { withoutTags } = await import('../../../net/markup.ts')
    const hit = z.object({ title: optionalText, url: z.string(), description: optionalText, page_age: optionalText })
    // With no results `web` is absent, and only `type` shows that this is an answer.
    const reply = z.union([
      z.object({ web: z.object({ results: z.array(hit) }) }),
      z.object({ type: z.literal('search'), web: z.null().optional() }),
    ])
    const language = isChinese(q) ? { search_lang: 'zh-hans' } : {}
    const query = { q, count, text_decorations: false, result_filter: 'web', ...language }
    const { web } = await service.json('/res/v1/web/search', reply, { query })
    return (web?.results ?? []).map(({ description, page_age, ...hit }) => ({
      ...hit,
      snippet: withoutTags(description),
      date: page_age,
    }))
  },
}

function isChinese(text: string): boolean {
  return /\p{sc=Han}/u.test(text) && !/[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(text)
}
