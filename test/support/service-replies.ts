import type { Json, JsonObject } from './json.ts'

const ok = (data: unknown, code = 0) => ({ code, message: '', data })
const article = (index: number, title: string) => ({
  ns: 0,
  index,
  title,
  extract: '古代的防御工程',
  fullurl: encodeURI(`https://zh.wikipedia.org/wiki/${title}`),
})
const place = { latitude: 39.9, longitude: 116.4, country: '中国' }
const tile = (name: string) =>
  `<a class="iusc" m="${JSON.stringify({ murl: `http://site.test/${name}.png`, turl: `http://site.test/small-${name}.png`, purl: 'http://site.test/' }).replaceAll('"', '&quot;')}"></a>`
const post = (id: number, rating: string) => ({
  id,
  rating,
  file_url: `http://site.test/${rating}.png`,
  sample_url: '',
})

/** For `webApp`: a good reply from each keyless service, written for these tests in the shape that its clients read. */
export const SERVICE_REPLIES: JsonObject = {
  '/wikipedia/w/api.php': { batchcomplete: true, query: { pages: [article(2, '明长城'), article(1, '长城')] } },
  '/baike/api/openapi/BaikeLemmaCardApi': {
    title: '长城',
    abstract: '古代的防御工程',
    url: 'http://baike.test/1',
    card: [{ key: 'm1', name: '位置', value: ['<a href="/2">中国</a>'] }],
  },
  '/baike/cms/home/eventsOnHistory/01.json': {
    '01': {
      '0101': [
        { year: '1999', title: '<a href="/3">欧元</a>诞生' },
        { year: '-45', title: '儒略历启用' },
      ],
    },
  },
  '/mymemory/get': ({ query }: Json) => ({
    responseStatus: 200,
    responseDetails: '',
    responseData: { translatedText: `<${query.langpair}>${query.q}` },
  }),
  '/geocoding/v1/search': ({ query: { name } }: Json) => ({
    results: [
      name === '北京市'
        ? { ...place, name, admin1: name, population: 19_000_000, feature_code: 'PPLC' }
        : { ...place, name, admin1: '重庆市', feature_code: 'PPL' },
    ],
  }),
  '/weather/v1/forecast': {
    current: {
      weather_code: 0,
      temperature_2m: -2,
      apparent_temperature: -6,
      relative_humidity_2m: 30,
      wind_speed_10m: 9,
    },
    daily: {
      time: ['2027-01-01'],
      weather_code: [71],
      temperature_2m_min: [-8],
      temperature_2m_max: [1],
      precipitation_probability_max: [40],
    },
  },
  '/ip_api/json/example.com': {
    status: 'success',
    query: '11.0.0.1',
    country: '中国',
    regionName: '上海',
    city: '上海',
    isp: '电信',
  },
  '/short_url/create.php': { shorturl: 'https://is.gd/abc' },
  '/hitokoto/': { hitokoto: '白日依山尽', from: '登鹳雀楼', from_who: null },
  '/sixty_seconds/v2/duanzi': ok({ index: 1, duanzi: '一个段子' }, 200),
  '/sixty_seconds/v2/60s': ok({ date: '2027-01-01', news: ['第一条', { title: '第二条', link: '' }], tip: '早' }, 200),
  '/sixty_seconds/v2/fuel-price': ({ query }: Json) =>
    ok({ region: query.region, items: [{ name: '92#汽油', price: 7.1 }], trend: null }, 200),
  '/weibo/ajax/side/hotSearch': {
    ok: 1,
    data: {
      realtime: [
        { word: '广告', is_ad: 1 },
        { word: '话题', num: 900 },
      ],
    },
  },
  '/zhihu/topstory/hot-lists/total': { data: [{ target: { title: '话题' }, detail_text: '90 万热度' }] },
  '/baidu_top/board': `<div><!--s-data:${JSON.stringify({
    data: {
      cards: [
        {
          content: [
            { word: '置顶', isTop: true },
            { word: '话题', hotScore: '900' },
          ],
        },
      ],
    },
  })}--></div>`,
  '/douyin/aweme/v1/hot/search/list/': {
    data: {
      word_list: [
        { word: '话题', hot_value: 900 },
        { word: '其次', hot_value: 800 },
      ],
    },
  },
  '/bilibili/x/web-interface/nav': ok(
    { wbi_img: { img_url: `https://i.test/${'a'.repeat(32)}.png`, sub_url: `https://i.test/${'b'.repeat(32)}.png` } },
    -101,
  ),
  '/bilibili/x/frontend/finger/spi': ok({ b_3: 'DEVICE-1infoc' }),
  '/bilibili/x/web-interface/wbi/search/square': ok({
    trending: { list: [{ keyword: 'huati', show_name: '话题', heat_score: 900 }] },
  }),
  '/bilibili/x/web-interface/wbi/search/type': ok({
    numResults: 2,
    result: [
      { title: '课程', bvid: '' },
      {
        title: '<em class="keyword">红烧肉</em> &amp; 米饭',
        author: '厨房',
        bvid: 'BV1xx411c7mD',
        duration: '2:5',
        play: 30,
      },
    ],
  }),
  '/bilibili/x/web-interface/wbi/view': ok({
    pages: [{ cid: 7, part: '红烧肉', duration: 125 }],
    title: '红烧肉',
    desc: '家常做法',
    owner: { mid: 8, name: '厨房' },
  }),
  '/bilibili/x/web-interface/view/conclusion/get': ok({
    code: 0,
    model_result: {
      summary: '先焯水再炖',
      outline: [{ title: '备料', timestamp: 61, part_outline: [{ timestamp: 62, content: '切块' }] }],
    },
  }),
  '/github/repos/nodejs/node': {
    ...{
      full_name: 'nodejs/node',
      private: false,
      description: null,
      html_url: 'https://github.com/nodejs/node',
      license: null,
    },
    ...{ stargazers_count: 12, forks_count: 3, open_issues_count: 4, created_at: '2014-11-26T19:57:11Z' },
  },
  '/github/repos/nodejs/node/commits': [
    { commit: { message: 'Fix a leak\n\nDetails.', author: { name: 'octocat', date: '2026-12-31T00:00:00Z' } } },
  ],
  '/github/repos/nodejs/node/contributors': [{ login: 'octocat' }],
  '/qq_music/cgi-bin/musicu.fcg': {
    code: 0,
    search: ok({
      body: { item_song: [{ id: 42, mid: '00ab', title: '<em>茉莉花</em>', singer: [{ name: '合唱团' }] }] },
    }),
  },
  '/bing_images/images/async': tile('one') + tile('two'),
  '/duitang/napi/blog/list/by_search/': {
    status: 1,
    data: { object_list: [{ photo: { path: 'http://site.test/sticker.png' } }] },
  },
  '/safebooru/index.php': [post(1, 'questionable'), post(2, 'general'), post(3, 'safe')],
}
