import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { speaker } from '../../../test/support/app.ts'
import { SERVICE_REPLIES as REPLIES } from '../../../test/support/service-replies.ts'
import { answer, webApp } from '../../../test/support/web.ts'

const member = () => speaker(20004)
const setUp = (routes = {}, web_services = {}) => webApp({ ...REPLIES, ...routes }, () => ({ web_services }))
const trend = (heat) => [{ rank: 1, title: '话题', heat }]

/** The tool, its arguments, the service that errors must name, and the result. */
const LOOKUPS = [
  [
    'search_wiki',
    { query: '长城' },
    '维基百科',
    { title: '长城', url: 'https://zh.wikipedia.org/wiki/长城', related: ['明长城'] },
  ],
  ['search_baike', { keyword: '长城' }, '百度百科', { summary: '古代的防御工程', facts: '位置：中国' }],
  [
    'get_history_today',
    { month: 1, day: 1 },
    '百度百科',
    {
      events: [
        { year: -45, event: '儒略历启用' },
        { year: 1999, event: '欧元诞生' },
      ],
    },
  ],
  ['translate', { text: '你好' }, 'MyMemory', { to: 'en', text: '<autodetect|en>你好' }],
  [
    'get_weather',
    { city: '北京' },
    'Open-Meteo',
    {
      place: '中国 北京市',
      now: expect.stringMatching(/^晴 -2℃/),
      forecast: [{ date: '2027-01-01', weather: '小雪', low_c: -8, high_c: 1, rain_percent: 40 }],
    },
  ],
  ['query_ip_info', { ip: 'https://Example.com/a' }, 'ip-api', { ip: '11.0.0.1', location: '中国 上海' }],
  ['create_short_url', { url: 'http://site.test/long' }, 'is.gd', { short_url: 'https://is.gd/abc' }],
  ['hitokoto', { type: 'i' }, '一言', { text: '白日依山尽', from: '登鹳雀楼', author: '' }],
  ['get_joke', {}, '60s API', '一个段子'],
  ['get_morning_paper', {}, '60s API', { date: '2027-01-01', news: [{ title: '第一条' }, { title: '第二条' }] }],
  [
    'get_oil_price',
    { province: '广西壮族自治区' },
    '60s API',
    { region: '广西', prices: [{ fuel: '92#汽油', yuan_per_litre: 7.1 }] },
  ],
  ['get_hot_search', {}, '微博热搜', trend(900)],
  ['get_hot_search', { platform: 'zhihu' }, '知乎热榜', trend('90万')],
  ['get_hot_search', { platform: 'baidu' }, '百度热搜', trend('900')],
  ['get_hot_search', { platform: 'bilibili' }, '哔哩哔哩', trend(900)],
  ['get_douyin_hot', { limit: 1 }, '抖音热榜', trend(900)],
  [
    'bilibili_search',
    { keyword: '红烧肉' },
    '哔哩哔哩',
    [{ title: '红烧肉 & 米饭', duration: '2:05', url: 'https://www.bilibili.com/video/BV1xx411c7mD' }],
  ],
  [
    'bilibili_video_summary',
    { bvid: 'BV1xx411c7mD' },
    '哔哩哔哩',
    { title: '红烧肉', duration: '2:05', note: expect.stringContaining('bilibili_sessdata') },
  ],
  [
    'github_repo_info',
    { repo_url: 'git@github.com:nodejs/node.git' },
    'GitHub',
    { stars: 12, top_contributors: ['octocat'], recent_commits: [{ message: 'Fix a leak' }] },
  ],
]

test('each lookup reads its service’s reply', async () => {
  const { run } = await setUp()
  for (const [name, args, , result] of LOOKUPS)
    expect([name, await run(name, args, member())]).toMatchObject([name, result])
})

test.each([
  ['is rate-limited', answer({ message: 'too many from 11.0.0.9' }, 429)],
  ['is down', answer('', 503)],
  ['was replaced by a web page', '<html>域名出售</html>'],
  ['changed its reply', { code: 200, data: [] }],
  ['answers nothing', ''],
])('a service that %s gives an error that names it, and not this host', async (_name, reply) => {
  const { text } = await webApp({ '*': reply })
  for (const [name, args, service] of LOOKUPS) {
    expect(await text(name, args)).toMatch(new RegExp(`^\\[失败:service\\] ${service}(?!.*11\\.0\\.0\\.9)`))
  }
})

test.each([
  ['search_wiki', { query: '无' }, '/wikipedia/w/api.php', { batchcomplete: true }, /没有关于/],
  ['search_baike', { keyword: '无' }, '/baike/api/openapi/BaikeLemmaCardApi', {}, /没有叫/],
  ['get_history_today', { month: 2, day: 30 }, '', {}, /失败:param/],
  ['get_weather', { city: '无' }, '/geocoding/v1/search', { generationtime_ms: 1 }, /失败:param/],
  ['get_weather', { city: '河北省北京' }, '', {}, /失败:param.*是不是 北京市/s],
  [
    'get_oil_price',
    { province: '火星' },
    '/sixty_seconds/v2/fuel-price',
    { code: 400, message: '暂不支持', data: null },
    /失败:param/,
  ],
  ['get_hot_search', {}, '/weibo/ajax/side/hotSearch', { data: { realtime: [] } }, /失败:service/],
  [
    'get_short_url',
    { url: 'site.test' },
    '/short_url/create.php',
    { errorcode: 3, errormessage: 'Rate limit' },
    /失败:service.*Rate limit/,
  ],
  [
    'translate',
    { text: 'hi' },
    '/mymemory/get',
    { responseStatus: '429', responseDetails: 'USED ALL', responseData: { translatedText: 'USED ALL' } },
    /失败:service/,
  ],
  [
    'bilibili_search',
    { keyword: '无' },
    '/bilibili/x/web-interface/wbi/search/type',
    { code: 0, data: { numResults: 0 } },
    /^（无）$/,
  ],
  [
    'bilibili_search',
    { keyword: '无' },
    '/bilibili/x/web-interface/wbi/search/type',
    { code: 0, data: { v_voucher: 'x' } },
    /失败:service/,
  ],
  [
    'bilibili_video_summary',
    { bvid: 'BV1xx411c7mD' },
    '/bilibili/x/web-interface/wbi/view',
    { code: -404, message: '啥都木有' },
    /失败:param/,
  ],
  ['github_repo_info', { repo_url: 'nodejs/gone' }, '', {}, /失败:param.*没有公开仓库/],
  [
    'github_repo_info',
    { repo_url: 'nodejs/node' },
    '/github/repos/nodejs/node',
    { ...REPLIES['/github/repos/nodejs/node'], private: true },
    /没有公开仓库/,
  ],
  ['github_repo_info', { repo_url: 'https://github.com/nodejs/../user' }, '', {}, /失败:param.*参数不对/],
])('%s %j, when %s answers %j', async (name, args, path, reply, expected) => {
  expect(await (await setUp({ [path]: reply })).text(name, args)).toMatch(expected)
})

test('a long text is translated in pieces that the service takes', async () => {
  const { run, requests } = await setUp()
  const text = `${'今天天气很好。'.repeat(60)}\n\n${'啊'.repeat(400)}`
  const translated = await run('translate', { text, from: '中文', to: 'JP' })
  expect(translated.text.replaceAll('<zh-CN|ja>', '')).toBe(text)
  expect(Math.max(...requests.map(({ query }) => Buffer.byteLength(query.q)))).toBeLessThanOrEqual(500)
})

describe('get_ip_info', () => {
  test('never asks about this host for anyone but the owner', async () => {
    const { text, requests } = await setUp()
    for (const ip of [undefined, '', ' ', '.', '..', '%2e', '?a', '#', '/', 'http://', '127.0.0.1', 'localhost', '0']) {
      expect(await text('get_ip_info', { ip }, member())).toMatch(/失败:(denied|param)|没有归属地/)
    }
    expect(requests).toEqual([])
  })

  test('tells the owner, as something that the group may not see', async () => {
    const { run } = await setUp({ '/ip_api/json/': { status: 'success', query: '11.0.0.9' } })
    const owner = speaker(20001)
    expect([(await run('get_ip_info', {}, owner)).ip, owner.turn.privacy.isPrivate]).toEqual(['11.0.0.9', true])
  })
})

test('failures are told in the service’s own words', async () => {
  const { text } = await setUp({
    '/weather/v1/forecast': answer({ error: true, reason: 'Daily API request limit exceeded.' }, 429),
    '/wikipedia/w/api.php': { error: { code: 'cirrussearch-too-busy-error', info: 'Search is too busy.' } },
    '/baike/api/openapi/BaikeLemmaCardApi': { errno: 2 },
    '/short_url/create.php': { errorcode: 1, errormessage: 'That domain is blocked' },
  })
  expect(await text('get_weather', { city: '北京' })).toMatch(/失败:service.*Daily API request limit/)
  expect(await text('search_wiki', { query: '长城' })).toMatch(/失败:service.*too busy/)
  expect(await text('search_baike', { keyword: '长城' })).toMatch(/失败:service.*拒绝了请求/)
  expect(await text('get_short_url', { url: 'site.test' })).toMatch(/失败:param.*blocked/)
})

test('a service that asks for a pause is not asked again until it ends', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.UTC(2027, 0, 1) })
  onTestFinished(() => vi.useRealTimers())
  const reset = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(Date.now() / 1000 + 60) }
  const { text, requests } = await setUp({
    '/ip_api/json/example.com': answer(REPLIES['/ip_api/json/example.com'], 200, { 'x-rl': '0', 'x-ttl': '60' }),
    '/short_url/create.php': { errorcode: 3, errormessage: 'Rate limit' },
    '/github/repos/nodejs/node': answer({ message: 'API rate limit exceeded' }, 403, reset),
    '/wikipedia/w/api.php': answer('', 429, { 'retry-after': '60' }),
  })
  const askAll = () =>
    Promise.all([
      text('get_ip_info', { ip: 'example.com' }),
      text('get_short_url', { url: 'site.test' }),
      text('github_repo_info', { repo_url: 'nodejs/node' }),
      text('search_wiki', { query: 'C#' }),
    ])
  expect((await askAll())[0]).toContain('上海')
  for (const said of await askAll()) expect(said).toMatch(/失败:service.*要等 60 秒/)
  expect(requests).toHaveLength(4)
  vi.setSystemTime(Date.now() + 60_000)
  await askAll()
  expect(requests).toHaveLength(8)
})

test('a translation is of this sentence, not of one that resembles it', async () => {
  const { text, routes } = await setUp()
  const entry = (segment, translation, by = 'someone') => ({ segment, translation, 'created-by': by })
  const translated = (...matches) => {
    const responseData = { translatedText: matches[0].translation }
    routes['/mymemory/get'] = { responseStatus: 200, responseData, matches }
    return text('translate', { text: '我不去。' })
  }
  const similar = entry('我去。', 'I am going.')
  expect(await translated(similar, entry('我不去。', 'I won&#39;t go.', 'MT!'))).toContain("I won't go.")
  expect(await translated(entry('我不去。', '我不去'), similar, entry('我不去', 'Not going'))).toContain('Not going')
  expect(await translated(similar)).toMatch(/^\[失败:service\]/)
  routes['/mymemory/get'] = { responseStatus: 200, responseData: { translatedText: 'MYMEMORY WARNING: YOU USED ALL' } }
  expect(await text('translate', { text: '我不去。' })).toMatch(/^\[失败:service\].*额度用完了/s)
})

test('an encyclopedia gives the article named, and says when it gives another', async () => {
  const page = (title, more) => ({ ns: 0, index: 1, title, fullurl: 'https://wiki.test/', ...more })
  const named = {
    长城: { pages: [page('長城', { varianttitles: { 'zh-cn': '长城' } })] },
    水星: { pages: [page('水星', { pageprops: { disambiguation: '' } })] },
    金箍棒: { pages: [page('孙悟空')], redirects: [{ tofragment: '兵器' }] },
    'C#': { pages: [page('C')] },
    'User:无': { pages: [page('User:无', { ns: 2, missing: true })] },
  }
  const baike = '/baike/api/openapi/BaikeLemmaCardApi'
  const { run } = await setUp({
    '/wikipedia/w/api.php': ({ query: { gsrwhat, gsrsearch } }) => ({
      batchcomplete: true,
      query: gsrwhat === 'nearmatch' ? named[gsrsearch] : { pages: [page('别的')] },
    }),
    [baike]: { ...REPLIES[baike], hasOther: 1, desc: '军事工程' },
  })
  const wiki = (query) => run('search_wiki', { query })
  expect(await wiki('长城')).toMatchObject({ title: '长城', note: undefined, related: ['别的'] })
  expect((await wiki('水星')).note).toContain('多个含义')
  expect((await wiki('金箍棒')).note).toContain('“兵器”一节')
  for (const query of ['孟姜女', 'C#', 'User:无'])
    expect(await wiki(query)).toMatchObject({ title: '别的', note: expect.stringContaining('未必') })
  expect((await run('search_baike', { keyword: '长城' })).note).toMatch(/别的含义.*军事工程/)
})

test('pinned rows, escapes and gaps in a reply do not spoil the rest', async () => {
  const forecast = REPLIES['/weather/v1/forecast']
  const { run } = await setUp({
    '/douyin/aweme/v1/hot/search/list/': {
      data: {
        word_list: [
          { word: '置顶', hot_value: 0, word_type: 14 },
          { word: '话题', hot_value: 9, word_type: 1 },
        ],
      },
    },
    '/baidu_top/board': String.raw`<!--s-data:{"cards":[{"content":[{"word":"2-\-0 \\-"}]}]}-->`,
    '/sixty_seconds/v2/fuel-price': {
      code: 200,
      data: {
        region: '北京',
        items: [
          { name: '92#', price: 7 },
          { name: '98#', price: null },
        ],
      },
    },
    '/weather/v1/forecast': { ...forecast, current: { ...forecast.current, wind_speed_10m: null } },
    '/github/repos/nodejs/node/commits': answer({ message: 'Git Repository is empty.' }, 409),
    '/github/repos/nodejs/node/contributors': answer('', 204),
  })
  expect(await run('get_douyin_hot')).toEqual(trend(9))
  expect(await run('get_hot_search', { platform: 'baidu' })).toMatchObject([{ title: '2--0 \\-' }])
  expect((await run('get_oil_price')).prices).toEqual([{ fuel: '92#', yuan_per_litre: 7 }])
  expect((await run('get_weather', { city: '北京' })).now).toMatch(/^晴 -2℃.*风速 \? /)
  expect(await run('github_repo_info', { repo_url: 'nodejs/node' })).toMatchObject({
    top_contributors: [],
    recent_commits: [],
  })
})
