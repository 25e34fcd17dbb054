import * as z from 'zod'
import { Failure } from '../../../core/failure.ts'
import { MINUTE, SECOND } from '../../../core/time.ts'
import { optionalText } from '../../../net/optional-text.ts'
import { type Lookup, openService } from './open.ts'

const location = z.object({
  status: z.literal('success'),
  query: z.string(),
  country: optionalText,
  regionName: optionalText,
  city: optionalText,
  isp: optionalText,
  org: optionalText,
  timezone: optionalText,
})
const locationReply = z.union([location, z.object({ status: z.literal('fail'), message: z.string() })])

/** Where an address or a domain is. Without one, where this host is. */
export async function locateHost(lookup: Lookup, host = '') {
  const query = { lang: 'zh-CN', fields: ['message', ...Object.keys(location.shape)].join() }
  const service = openService(lookup, 'ip_api', {
    restAfter: ({ headers }) => (headers['x-rl'] === '0' ? Number(headers['x-ttl']) * SECOND : 0),
  })
  const reply = await service.json(`/json/${host}`, locationReply, { query })
  if (reply.status === 'fail') throw new Failure('param', `ip-api 查不到 ${host}：${reply.message}`)
  const { country, regionName, city, isp, org, timezone } = reply
  return { ip: reply.query, location: [...new Set([country, regionName, city])].join(' ').trim(), isp, org, timezone }
}

const BAD_URL = 1
const TOO_FAST = 3

const shortUrlReply = z.union([
  z.object({ shorturl: z.url() }),
  z.object({ errorcode: z.number(), errormessage: z.string() }),
])

export async function shorten(lookup: Lookup, url: string): Promise<string> {
  const service = openService(lookup, 'short_url')
  const reply = await service.json('/create.php', shortUrlReply, { query: { format: 'json', url } })
  if ('shorturl' in reply) return reply.shorturl
  if (reply.errorcode === BAD_URL) throw new Failure('param', `is.gd 不接受这个网址：${reply.errormessage}`)
  if (reply.errorcode === TOO_FAST) service.rest(MINUTE)
  throw service.failure(reply.errormessage)
}
