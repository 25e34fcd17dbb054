import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { speaker } from '../../../test/support/app.ts'
import { answer, webApp } from '../../../test/support/web.ts'
import { Config } from '../../core/config.ts'
import { configFile } from '../../core/config-file.ts'
import { configSchema } from '../../host/features.ts'
import { deepseek } from './providers/deepseek.ts'
import { areRelated } from './search/relevance.ts'
import { connectionFor } from './settings.ts'

const query = '安装 nginx debian 12'
const HIT = { title: '在 Debian 12 安装 Nginx', url: 'http://site.test/a?b=1&c=2', snippet: '三步装好' }

const rss = (...hits) =>
  `<?xml version="1.0"?><rss version="2.0"><channel><title>Bing: ${query}</title><image><title>${query}</title><link>http://bing.test/</link></image>${hits
    .map(
      ({ title, url, snippet }) =>
        `<item><title>${title}</title><link>${url.replace('&', '&amp;')}</link><description>${snippet}</description><pubDate>Sat, 14 Nov 2026 07:08:00 GMT</pubDate></item>`,
    )
    .join('')}</channel></rss>`
const yahooPage = (...hits) =>
  `<ol>${hits
    .map(
      ({ title, url, snippet }) =>
        `<li><div class="dd algo algo-sr"><div class="compTitle x"><a href="https://r.yahoo.test/_ylt=1/RU=${encodeURIComponent(url)}/RK=2/RS=x"><div>site.test › a</div><h3><span>${title}</span></h3></a></div><div class="compText"><p><span>Mar 13, 2026 · </span> ${snippet}</p></div></div></li>`,
    )
    .join('')}</ol>`
const numbered = (from, count) =>
  Array.from({ length: count }, (_, index) => ({ ...HIT, url: `http://site.test/${from + index}` }))

const keyless =
  (settings = {}) =>
  (url) => ({ web_search: { base_urls: { bing_rss: `${url}/bing`, yahoo: `${url}/yahoo` }, ...settings } })
const keyed =
  (provider, suffix = '') =>
  (url) => ({
    models: {
      providers: { main: { protocol: provider, base_url: `${url}/gateway${suffix}`, api_key: 'key-0123456789' } },
    },
    web_search: { provider },
  })

describe('without a key', () => {
  test('Bing answers first, within max_results', async () => {
    const { run, requests } = await webApp({ '/bing/search': rss(HIT, HIT, ...numbered(1, 9)) }, keyless())
    const hits = await run('web_search', { query, count: 50, engine: 'bing' }, speaker(20004))
    expect([hits[0], hits.length]).toEqual([{ ...HIT, date: '' }, 5])
    expect(requests).toMatchObject([{ query: { q: query, format: 'rss' } }])
  })

  test.each([
    [
      'unrelated results',
      rss({ title: 'Shop Jobs: Pay and Benefits', url: 'https://shop.test/', snippet: 'Apply now.' }),
    ],
    [
      'results for the first word alone',
      rss({ title: '安装的意思', url: 'https://words.test/', snippet: '安装是一个汉语词语' }),
    ],
    ['a block page', '<html><body>One last step</body></html>'],
    ['a rate limit', answer('', 429)],
    ['markup nested 100,000 deep', `<rss><channel>${'<a>'.repeat(100_000)}`],
  ])('after %s from Bing, Yahoo answers and Bing rests', async (_name, reply) => {
    const { run, asked } = await webApp({ '/bing/search': reply, '/yahoo/search': yahooPage(HIT) }, keyless())
    expect(await run('web_search', { query })).toEqual([{ ...HIT, date: 'Mar 13, 2026' }])
    await run('bing_search', { query })
    expect(asked('/bing/search')).toHaveLength(1)
  })

  test('a rest lasts as long as the provider asked, or until the settings change', async () => {
    const routes = { '/bing/search': answer('', 429, { 'retry-after': '1800' }), '/yahoo/search': yahooPage(HIT) }
    const { run, asked, root } = await webApp(routes, keyless())
    vi.useFakeTimers({ toFake: ['Date'] })
    onTestFinished(() => vi.useRealTimers())
    const triesAfter = async (minutes) => {
      vi.setSystemTime(Date.now() + minutes * 60_000)
      await run('web_search', { query, count: 1 })
      return asked('/bing/search').length
    }
    expect([await triesAfter(0), await triesAfter(29), await triesAfter(2)]).toEqual([1, 1, 2])
    root.use(configFile).save([{ path: ['web_search', 'max_results'], value: 3 }])
    expect(await triesAfter(0)).toBe(3)
  })

  test('a provider that hangs is given up at its timeout', async () => {
    const routes = { '/bing/search': () => new Promise(() => {}), '/yahoo/search': () => new Promise(() => {}) }
    const { text } = await webApp(routes, keyless({ timeout_seconds: 0.05 }))
    expect(await text('web_search', { query })).toMatch(/^\[失败:service\].*Bing：0.05 秒内没有回答；Yahoo：/)
  })

  test('Yahoo is retried after a 500, keeps its check cookie and is paged', async () => {
    let failures = 1
    const search = ({ query, headers }) => {
      if (failures-- > 0) return answer('', 500)
      if (!headers.cookie) return answer('', 307, { location: `?b=${query.b}`, 'set-cookie': 'check=1' })
      return yahooPage(...numbered(+query.b, 7))
    }
    const { run } = await webApp({ '/yahoo/search': search }, keyless({ provider: 'yahoo', max_results: 10 }))
    expect((await run('web_search', { query })).map(({ url }) => url)).toEqual(numbered(1, 10).map(({ url }) => url))
  })

  test('nothing found is a success only if no provider failed', async () => {
    const routes = { '/bing/search': rss(), '/yahoo/search': '<html>consent</html>' }
    expect(await (await webApp(routes, keyless({ fallback: [] }))).run('web_search', { query })).toEqual([])
    expect(await (await webApp(routes, keyless())).text('web_search', { query })).toMatch(/^\[失败:service\].*Yahoo/)
  })

  test('fetchContent reads the results behind the guard', async () => {
    const routes = { '/bing/search': rss(HIT, { ...HIT, url: 'http://inside.test/' }), '/a': '<p>先更新软件源。</p>' }
    const hits = await (await webApp(routes, keyless())).run('bing_search', { query, fetchContent: true })
    expect(hits.map(({ content }) => content)).toEqual(['先更新软件源。', expect.stringContaining('[失败:denied]')])
  })
})

const { title, url, snippet } = HIT
const bearer = { authorization: 'Bearer key-0123456789' }

describe.each([
  {
    provider: 'deepseek',
    suffix: '/v1',
    request: { method: 'POST', path: '/gateway/v1/tools/search', headers: bearer, json: { query, count: 5 } },
    found: { results: [{ title, url, snippet: '短', summary: snippet, date: '2026-03-13' }] },
    empty: { results: [] },
    refusal: answer({ error: { message: 'their words' } }, 402),
  },
  {
    provider: 'tavily',
    request: { path: '/gateway/search', headers: bearer, json: { query, max_results: 5 } },
    found: { results: [{ title, url, content: snippet, published_date: '2026-03-13' }] },
    empty: { results: [] },
    refusal: answer({ detail: { error: 'their words' } }, 432),
  },
  {
    provider: 'brave',
    suffix: '/res/v1/',
    request: {
      path: '/gateway/res/v1/web/search',
      headers: { 'x-subscription-token': 'key-0123456789' },
      query: { q: query, search_lang: 'zh-hans' },
    },
    found: {
      type: 'search',
      web: { results: [{ title, url, description: '三步<strong>装好</strong>', page_age: '2026-03-13T07:19:43' }] },
    },
    empty: { type: 'search' },
    refusal: answer(
      { type: 'ErrorResponse', error: { code: 'SUBSCRIPTION_TOKEN_INVALID', detail: 'their words' } },
      422,
    ),
  },
  {
    provider: 'bocha',
    request: { path: '/gateway/v1/web-search', headers: bearer, json: { query, count: 5 } },
    found: {
      code: 200,
      data: { webPages: { value: [{ name: title, url, snippet, dateLastCrawled: '2026-03-13T00:00:00Z' }] } },
    },
    empty: { code: 200, data: {} },
    refusal: answer({ code: '403', message: 'their words' }, 403),
  },
  {
    provider: 'searxng',
    request: { path: '/gateway/search', query: { q: query, format: 'json' } },
    found: { results: [{ title, url, content: snippet, publishedDate: '2026-03-13T00:00:00' }] },
    empty: { results: [], unresponsive_engines: [] },
    refusal: { results: [], unresponsive_engines: [['google', 'their words']] },
  },
])('$provider', ({ provider, suffix, request, found, empty, refusal }) => {
  test('follows its contract for results, none, refusals and a changed reply', async () => {
    const { run, text, routes, requests } = await webApp({ '*': found }, keyed(provider, suffix))
    expect(await run('web_search', { query })).toEqual([{ ...HIT, date: '2026-03-13' }])
    expect(requests).toMatchObject([request])
    const toldOf = (reply) => {
      routes['*'] = reply
      return text('web_search', { query })
    }
    expect(await toldOf(empty)).toBe('（无）')
    expect(await toldOf(refusal)).toMatch(/^\[失败:service\].*their words/)
    expect(await toldOf(answer({ message: 'slow down, key-0123456789' }, 429))).toMatch(
      /^\[失败:service\].*429.*slow down, \*\*\*/,
    )
    expect(await toldOf({ changed: true })).toMatch(/^\[失败:service\].*回复与预期不符/)
  })
})

test.each([
  ['deepseek', '长'.repeat(129), 128],
  ['brave', 'a '.repeat(51), 50],
])('a query too long for %s never leaves', async (provider, query, limit) => {
  const { text, requests } = await webApp({}, keyed(provider))
  expect(await text('web_search', { query })).toMatch(new RegExp(`^\\[失败:param\\].*${limit}`))
  expect(requests).toEqual([])
})

test('SearXNG takes no word as a command, and may give results without an address', async () => {
  const results = [
    { url: null, title: '', kvmap: {} },
    { title, url, content: snippet },
  ]
  const { run, requests } = await webApp({ '*': { results } }, keyed('searxng'))
  expect(await run('web_search', { query: '!! 耳机 <500 site:a.test :en' })).toEqual([{ ...HIT, date: '' }])
  expect(requests[0].query.q).toBe('"!!" 耳机 "<500" site:a.test ":en"')
})

describe('settings', () => {
  test('null removes the tools', async () => {
    const { run } = await webApp({}, () => ({ web_search: null, web_read: null }))
    for (const name of ['web_search', 'bing_search', 'web_read', 'fetch_url', 'fetch_webpage', 'website']) {
      await expect(run(name, {})).rejects.toMatchObject({ kind: 'unsupported' })
    }
  })

  test('DeepSeek shares the official chat connection, and no other vendor’s key', () => {
    const other = { protocol: 'openai', base_url: 'https://other.test/v1' }
    const chat = { protocol: 'openai', base_url: 'https://api.deepseek.com/v1' }
    expect(connectionFor(new Config({ models: { providers: { other, chat } } }), deepseek)).toEqual(chat)
    expect(connectionFor(new Config({ models: { providers: { other } } }), deepseek)).toBeUndefined()
  })

  test('the schema tells the panel of each connection once, DeepSeek first, and what to call each provider', () => {
    const { models, web_search } = configSchema.json.properties
    const { presets, enum: protocols } = models.properties.providers.additionalProperties.properties.protocol
    const names = presets.map(({ name }) => name)
    expect([names[0], names, protocols]).toEqual(['deepseek', [...new Set(names)], [...new Set(protocols)]])
    expect(presets).toContainEqual({ name: 'searxng', label: 'SearXNG', protocol: 'searxng', base_url: '' })
    expect(web_search.anyOf[0].properties.provider.labels).toMatchObject({ bing_rss: 'Bing（免密钥）', bocha: '博查' })
  })

  test.each([
    [{ models: { providers: { main: { protocol: 'opeani' } } } }, 'models.providers.main.protocol'],
    [{ models: { providers: { main: { protocol: 'bocha' } }, chat: ['main/x'] } }, 'models.chat.0'],
    [{ web_search: { provider: 'tavily' } }, 'web_search.connection'],
    [{ web_search: { fallback: ['yahoo', 'brave'] } }, 'web_search.fallback.1'],
    [{ web_search: { connection: 'jina' } }, 'web_search.connection'],
    [{ web_read: { provider: 'tavily', connection: 'jina' } }, 'web_read.connection'],
    [{ web_search: { provider: 'bing' } }, 'web_search.provider'],
  ])('%j is refused', (values, path) => {
    const { problems } = configSchema.validate({ models: { providers: { jina: { protocol: 'jina' } } }, ...values })
    expect(problems.map((problem) => problem.path.join('.'))).toEqual([path])
  })
})

test.each([
  ['请问明天去北京玩穿什么衣服比较合适', '北京明天天气，穿衣指数：建议穿厚衣服', true],
  ['how to install packages offline', 'Installing a package without a network', true],
  ['猫 site:zhihu.com', '养猫要注意什么', true],
  ['ＲＴＸ５０９０价格', 'RTX5090 售价公布', true],
  ['😀', 'Grinning face', true],
  ['红烧肉怎么做', '红（汉语汉字）_百度百科', false],
  ['what is the rust borrow checker', 'What is trust? The meaning of the word', false],
])('%s and “%s” are related: %s', (words, title, expected) => {
  expect(areRelated(words, [{ title, snippet: '', url: '' }])).toBe(expected)
})
