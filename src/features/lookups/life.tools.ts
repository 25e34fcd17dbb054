import * as z from 'zod'
import { defineTool } from '../../runtime/tool.ts'
import { fuelPrices, morningPaper, randomJoke, randomSaying } from './sources/daily.ts'
import { weatherIn } from './sources/weather.ts'

const placeName = z.string().trim().min(1).max(50)

export const getWeather = defineTool({
  name: 'get_weather',
  category: 'search',
  description: '查城市现在的天气和未来几天的预报',
  effect: 'read',
  role: 'member',
  traits: ['sends query'],
  input: z.object({
    city: placeName.describe('如 杭州；重名时写 朝阳,辽宁'),
    days: z.int().min(1).max(16).default(3).describe('含今天'),
  }),
  summary: '上网查天气',
  run: ({ city, days }, context) => weatherIn(context, city, days),
})

export const getOilPrice = defineTool({
  name: 'get_oil_price',
  category: 'search',
  description: '查一个省今天的油价和下次调价的趋势',
  effect: 'read',
  role: 'member',
  traits: ['sends query'],
  input: z.object({ province: placeName.default('北京') }),
  summary: '上网查油价',
  run: ({ province }, context) => fuelPrices(context, province),
})

export const getMorningPaper = defineTool({
  name: 'get_morning_paper',
  category: 'search',
  description: '读今天的新闻早报（60 秒读懂世界）',
  effect: 'read',
  role: 'member',
  input: z.object({}),
  run: (_args, context) => morningPaper(context),
})

export const getJoke = defineTool({
  name: 'get_joke',
  category: 'search',
  description: '随机取一个段子',
  effect: 'read',
  role: 'member',
  input: z.object({}),
  run: (_args, context) => randomJoke(context),
})

export const getHitokoto = defineTool({
  name: 'get_hitokoto',
  category: 'search',
  description: '随机取一句名言或台词（一言）',
  effect: 'read',
  role: 'member',
  input: z.object({
    type: z
      .enum([...'abcdefghijkl'])
      .optional()
      .describe('a动画 b漫画 c游戏 d文学 e原创 f网络 g其他 h影视 i诗词 j网易云 k哲学 l抖机灵'),
  }),
  aliases: { hitokoto: { category: 'extra' } },
  run: ({ type }, context) => randomSaying(context, type),
})
