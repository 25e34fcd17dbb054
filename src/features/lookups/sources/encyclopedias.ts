import { unescape as percentDecoded } from 'node:querystring'
import * as z from 'zod'
import { shortened } from '../../../core/text.ts'
import { VERSION } from '../../../core/version.ts'
import { withoutTags } from '../../../net/markup.ts'
import { optionalText } from '../../../net/optional-text.ts'
import { asVisitorOf, type Lookup, openService, settingsOf } from './open.ts'

const SUMMARY_LENGTH = 1000

const article = z.object({
  ns: z.number(),
  index: z.number().default(0),
  title: z.string(),
  varianttitles: z.object({ 'zh-cn': z.string().optional() }).optional(),
  fullurl: z.string(),
  extract: optionalText,
  missing: z.boolean().optional(),
  pageprops: z.object({ disambiguation: z.string().optional() }).optional(),
})
const wikipediaReply = z.object({
  batchcomplete: z.literal(true),
  query: z
    .object({
      pages: z.array(article).default([]),
      redirects: z.array(z.object({ tofragment: z.string().optional() })).default([]),
    })
    .prefault({}),
})

const titleOf = ({ title, varianttitles }: z.output<typeof article>) => varianttitles?.['zh-cn'] ?? title

/** The article of that name, else the best match of a full-text search, else undefined. */
export async function searchWikipedia(lookup: Lookup, words: string, lang: string) {
  const baseUrl = settingsOf(lookup).base_urls.wikipedia.replace('{lang}', lang)
  // Wikimedia turns away clients that do not say what they are.
  const headers = { 'user-agent': `baibao/${VERSION} (QQ chat bot)` }
  const service = openService(lookup, 'wikipedia', { baseUrl, headers })
  async function search(gsrwhat: 'nearmatch' | 'text') {
    const { query } = await service.json('/w/api.php', wikipediaReply, {
      query: {
        ...{ action: 'query', format: 'json', formatversion: 2, variant: lang === 'zh' ? 'zh-cn' : undefined },
        ...{ generator: 'search', gsrsearch: words, gsrwhat, gsrlimit: 5, redirects: 1 },
        ...{ prop: 'extracts|info|pageprops', exintro: 1, explaintext: 1 },
        ...{ inprop: 'url|varianttitles', ppprop: 'disambiguation' },
      },
    })
    const articles = query.pages.filter(({ ns, missing }) => ns === 0 && !missing).sort((a, b) => a.index - b.index)
    return { articles, section: query.redirects.at(-1)?.tofragment }
  }
  // A title ends at #, so C# would name the letter C.
  const [named, found] = await Promise.all([words.includes('#') ? undefined : search('nearmatch'), search('text')])
  const best = named?.articles[0] ?? found.articles[0]
  if (!best) return undefined
  const notes = [
    !named?.articles[0] && '这是全文搜索的第一个结果，未必是要找的词条',
    best.pageprops?.disambiguation !== undefined && '这个词有多个含义，请用更具体的词条名再查',
    named?.section && `“${words}”在该词条的“${named.section}”一节，这里是整个词条的简介`,
  ]
  return {
    title: titleOf(best),
    note: notes.filter(Boolean).join('；') || undefined,
    summary: shortened(best.extract, SUMMARY_LENGTH),
    // Readable, and a ninth of the length.
    url: best.fullurl.replace(/(%[89A-F][\dA-F])+/g, (escaped) => percentDecoded(escaped)),
    related: found.articles.filter(({ title }) => title !== best.title).map(titleOf),
  }
}

/** A public identifier of this endpoint, not anyone's key. */
const BAIKE_APP_ID = 379020

const baikeFact = z.object({ name: z.string(), value: z.array(z.string()) })
const baikeReply = z.union([
  z.object({
    title: z.string(),
    desc: optionalText,
    hasOther: z.unknown().optional(),
    abstract: z.string(),
    url: z.string(),
    card: z.array(baikeFact).catch([]),
  }),
  z.object({ errno: z.number() }),
  z.strictObject({}).transform(() => undefined),
])

export async function searchBaike(lookup: Lookup, keyword: string) {
  const service = openService(lookup, 'baike', asVisitorOf('https://baike.baidu.com/'))
  const query = { appid: BAIKE_APP_ID, bk_key: keyword }
  const entry = await service.json('/api/openapi/BaikeLemmaCardApi', baikeReply, { query })
  if (!entry) return undefined
  if ('errno' in entry)
    throw service.failure(`拒绝了请求（errno ${entry.errno}）`, '再试一次，或改用 search_wiki、web_search')
  const facts = entry.card
    .slice(0, 10)
    .map(({ name, value }) => `${name}：${shortened(withoutTags(value.join('、')), 60)}`)
  return {
    title: entry.title,
    note: entry.hasOther ? `这个词还有别的含义，这里是：${entry.desc || '默认的一个'}` : undefined,
    summary: shortened(entry.abstract, SUMMARY_LENGTH),
    facts: facts.join('；'),
    url: entry.url,
  }
}

const historyEvent = z.object({ year: z.coerce.number(), title: z.string() })
const historyReply = z.record(z.string(), z.record(z.string(), z.array(historyEvent)))

export async function eventsOn(lookup: Lookup, month: number, day: number) {
  const [mm, dd] = [month, day].map((part) => String(part).padStart(2, '0')) as [string, string]
  const service = openService(lookup, 'baike', asVisitorOf('https://baike.baidu.com/'))
  const events = (await service.json(`/cms/home/eventsOnHistory/${mm}.json`, historyReply))[mm]?.[mm + dd]
  if (!events?.length) throw service.failure(`回复里没有 ${month} 月 ${day} 日的事件`)
  return events.map(({ year, title }) => ({ year, event: withoutTags(title) })).sort((a, b) => a.year - b.year)
}
