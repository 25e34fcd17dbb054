import * as z from 'zod'
import { Failure } from '../../../core/failure.ts'
import { optionalText } from '../../../net/optional-text.ts'
import { type Lookup, openService } from './open.ts'

const sayingReply = z.object({ hitokoto: z.string().min(1), from: optionalText, from_who: optionalText })

export async function randomSaying(lookup: Lookup, type?: string) {
  const saying = await openService(lookup, 'hitokoto').json('/', sayingReply, { query: { encode: 'json', c: type } })
  return { text: saying.hitokoto, from: saying.from, author: saying.from_who }
}

const answered = <Data extends z.ZodType>(data: Data) => z.object({ code: z.literal(200), data })

const jokeReply = answered(z.object({ duanzi: z.string().min(1) }))

export async function randomJoke(lookup: Lookup): Promise<string> {
  return (await openService(lookup, 'sixty_seconds').json('/v2/duanzi', jokeReply)).data.duanzi
}

const headline = z.union([z.string(), z.object({ title: z.string() }).transform(({ title }) => title)])
const paperReply = answered(z.object({ date: z.string(), news: z.array(headline).min(1), tip: optionalText }))

export async function morningPaper(lookup: Lookup) {
  const { date, news, tip } = (await openService(lookup, 'sixty_seconds').json('/v2/60s', paperReply)).data
  return { date, news: news.map((title) => ({ title })), tip }
}

const fuelReply = z.union([
  answered(
    z.object({
      region: z.string(),
      items: z.array(z.object({ name: z.string(), price: z.number().nullable() })),
      trend: z.object({ description: z.string() }).nullish(),
      updated: optionalText,
    }),
  ),
  z.object({ code: z.literal(400) }),
])

export async function fuelPrices(lookup: Lookup, province: string) {
  const region = province.replace(/(?<=..)(省|市|(壮族|回族|维吾尔)?自治区)$/, '')
  const service = openService(lookup, 'sixty_seconds')
  const reply = await service.json('/v2/fuel-price', fuelReply, { query: { region } })
  if (reply.code === 400) throw new Failure('param', `查不到 ${province} 的油价`, { hint: '写省份名，如 广东' })
  const { items, trend, updated } = reply.data
  const prices = items.flatMap(({ name, price }) => (price ? { fuel: name, yuan_per_litre: price } : []))
  if (prices.length === 0) throw service.failure('回复里没有油价')
  return {
    region: reply.data.region,
    prices,
    trend: trend?.description,
    updated,
  }
}
