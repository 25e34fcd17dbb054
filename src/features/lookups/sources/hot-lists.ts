import * as z from 'zod'
import { optionalText } from '../../../net/optional-text.ts'
import { bilibiliTrends } from './bilibili.ts'
import { asVisitorOf, type Lookup, openService } from './open.ts'

export interface Trend {
  title: string
  heat?: number | string
}

/** A hot list is never empty, so an empty one is a block or a change. */
const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).min(1)
const heat = z.union([z.number(), z.string()]).optional().catch(undefined)

const weiboReply = z.object({
  data: z.object({ realtime: listOf(z.object({ word: z.string(), num: heat, is_ad: z.unknown().optional() })) }),
})
const zhihuReply = z.object({
  data: listOf(z.object({ target: z.object({ title: z.string() }), detail_text: optionalText })),
})
const douyinRow = z.object({ word: z.string(), hot_value: heat, word_type: z.unknown().optional() })
const douyinReply = z.object({ data: z.object({ word_list: listOf(douyinRow) }) })
const DOUYIN_PINNED = 14

const baiduRows = listOf(z.object({ word: z.string(), hotScore: heat, isTop: z.boolean().optional() }))
const baiduCard = z.object({
  content: z.union([
    baiduRows,
    z.tuple([z.object({ content: baiduRows })], z.unknown()).transform(([inner]) => inner.content),
  ]),
})
const baiduBoard = z.object({ cards: z.tuple([baiduCard], z.unknown()) })
const baiduReply = z.union([z.object({ data: baiduBoard }).transform(({ data }) => data), baiduBoard])

/** Each platform's own list, best first, without advertisements and pinned items. */
export const HOT_LISTS = {
  async weibo(lookup) {
    const { data } = await openService(lookup, 'weibo', asVisitorOf('https://weibo.com/')).json(
      '/ajax/side/hotSearch',
      weiboReply,
    )
    return data.realtime.filter(({ is_ad }) => !is_ad).map(({ word, num }) => ({ title: word, heat: num }))
  },

  async zhihu(lookup) {
    const service = openService(lookup, 'zhihu', asVisitorOf('https://www.zhihu.com/'))
    const { data } = await service.json('/topstory/hot-lists/total', zhihuReply, { query: { limit: 50 } })
    return data.map(({ target, detail_text }) => ({ title: target.title, heat: detail_text.replace(/\s|热度/g, '') }))
  },

  async baidu(lookup) {
    const service = openService(lookup, 'baidu_top', asVisitorOf('https://top.baidu.com/'))
    const page = await service.text('/board', { query: { tab: 'realtime' } })
    const data = page.split('<!--s-data:')[1]?.split('-->')[0] ?? ''
    // Hyphens are escaped for the comment's sake, which JSON does not allow.
    const [card] = service.parse(data.replace(/(\\\\)|\\(-)/g, '$1$2'), baiduReply).cards
    return card.content.filter(({ isTop }) => !isTop).map(({ word, hotScore }) => ({ title: word, heat: hotScore }))
  },

  bilibili: bilibiliTrends,

  async douyin(lookup) {
    const query = { aid: 1128, version_code: 880 }
    const { data } = await openService(lookup, 'douyin').json('/aweme/v1/hot/search/list/', douyinReply, { query })
    return data.word_list
      .filter(({ word_type }) => word_type !== DOUYIN_PINNED)
      .map(({ word, hot_value }) => ({ title: word, heat: hot_value }))
  },
} satisfies Record<string, (lookup: Lookup) => Promise<Trend[]>>
