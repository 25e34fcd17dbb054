import * as z from 'zod'
import { defineTool } from '../../runtime/tool.ts'
import { HOT_LISTS, type Trend } from './sources/hot-lists.ts'

const limit = z.int().positive().default(10)

const ranked = (trends: Trend[], count: number) =>
  trends.slice(0, count).map((trend, index) => ({ rank: index + 1, ...trend }))

export const getHotSearch = defineTool({
  name: 'get_hot_search',
  category: 'search',
  description: '看微博、知乎、百度、B 站或抖音现在的热搜榜',
  effect: 'read',
  role: 'member',
  input: z.object({ platform: z.enum(['weibo', 'zhihu', 'baidu', 'bilibili', 'douyin']).default('weibo'), limit }),
  run: async ({ platform, limit }, context) => ranked(await HOT_LISTS[platform](context), limit),
})

export const getDouyinHot = defineTool({
  name: 'get_douyin_hot',
  category: 'search',
  description: '看抖音现在的热榜',
  effect: 'read',
  role: 'member',
  input: z.object({ limit }),
  run: async ({ limit }, context) => ranked(await HOT_LISTS.douyin(context), limit),
})
