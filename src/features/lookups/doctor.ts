import { type Check, probeService } from '../../runtime/finding.ts'
import { locateHost, shorten } from './sources/addresses.ts'
import { searchVideos } from './sources/bilibili.ts'
import { fuelPrices, morningPaper, randomJoke, randomSaying } from './sources/daily.ts'
import { eventsOn, searchBaike, searchWikipedia } from './sources/encyclopedias.ts'
import { describeRepository } from './sources/github.ts'
import { HOT_LISTS } from './sources/hot-lists.ts'
import { searchSongs } from './sources/music.ts'
import type { Lookup } from './sources/open.ts'
import { searchBingPictures, searchIllustrations, searchStickers } from './sources/pictures.ts'
import { translateText } from './sources/translation.ts'
import { weatherIn } from './sources/weather.ts'

/** For each tool's service, a question that is sure to have an answer. */
const PROBES: Record<string, (lookup: Lookup) => Promise<unknown>> = {
  search_wiki: (lookup) => searchWikipedia(lookup, '长城', 'zh'),
  search_baike: (lookup) => searchBaike(lookup, '长城'),
  get_history_today: (lookup) => eventsOn(lookup, 1, 1),
  translate: (lookup) => translateText(lookup, '你好', 'zh-CN', 'en'),
  get_weather: (lookup) => weatherIn(lookup, '北京', 1),
  get_ip_info: (lookup) => locateHost(lookup, 'example.com'),
  get_short_url: (lookup) => shorten(lookup, 'https://www.wikipedia.org/'),
  get_hitokoto: (lookup) => randomSaying(lookup),
  get_joke: randomJoke,
  get_morning_paper: morningPaper,
  get_oil_price: (lookup) => fuelPrices(lookup, '北京'),
  ...Object.fromEntries(Object.entries(HOT_LISTS).map(([platform, list]) => [`get_hot_search ${platform}`, list])),
  bilibili_search: (lookup) => searchVideos(lookup, '猫'),
  github_repo_info: (lookup) => describeRepository(lookup, 'nodejs/node'),
  search_music_qq: (lookup) => searchSongs(lookup, '茉莉花'),
  search_image_bing: (lookup) => searchBingPictures(lookup, '长城'),
  search_emoji: (lookup) => searchStickers(lookup, '猫'),
  get_illustration: (lookup) => searchIllustrations(lookup, ['scenery']),
}

export const checkLookups: Check = ({ root, online }) =>
  Promise.all(Object.entries(online ? PROBES : {}).map(([tool, ask]) => probeService(tool, () => ask({ scope: root }))))
