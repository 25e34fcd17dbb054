import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { isAddress, isLoopbackHost, isPublicAddress, parseAuthority } from '../../net/address.ts'
import { addressGuard } from '../../net/guard.ts'
import { parseHttpUrl } from '../../net/url.ts'
import { defineTool } from '../../runtime/tool.ts'
import { webUrl } from '../web/fields.ts'
import { locateHost, shorten } from './sources/addresses.ts'

const DOMAIN = /^([a-z\d][a-z\d-]*\.)+[a-z][a-z\d-]+$/

/** Anything looser, such as `..`, could leave the service with no address, and it would then describe the asker's. */
function hostIn(text: string): string {
  const host = parseAuthority(text.replace(/^https?:\/\/([^/?#]*).*/is, '$1'))?.host ?? ''
  if (isAddress(host) || isLoopbackHost(host) || DOMAIN.test(host)) return host
  throw new Failure('param', `${text} 不是 IP 地址或域名`)
}

export const getIpInfo = defineTool({
  name: 'get_ip_info',
  category: 'search',
  description: '查 IP 地址或域名的归属地和运营商',
  effect: 'read',
  role: 'member',
  traits: ['sends query'],
  input: z.object({ ip: z.string().trim().max(300).optional().describe('不填则查机器人所在的主机，仅限主人') }),
  aliases: { query_ip_info: { category: 'extra' } },
  prepare({ ip }, plan) {
    if (!ip) plan.require('owner', '查询机器人所在主机的地址')
  },
  summary: '上网查一个地址的归属地',
  run({ ip }, context) {
    if (!ip) return locateHost(context)
    const host = hostIn(ip)
    const isLocal = isLoopbackHost(host) || (isAddress(host) && !isPublicAddress(host))
    return isLocal ? { ip: host, location: '本机、内网或保留地址，没有归属地' } : locateHost(context, host)
  },
})

export const getShortUrl = defineTool({
  name: 'get_short_url',
  category: 'search',
  description: '把长网址变成短链接',
  effect: 'read',
  role: 'member',
  traits: ['fetches url'],
  input: z.object({ url: webUrl }),
  aliases: { create_short_url: { category: 'extra' } },
  summary: '把一个网址交给短链接服务',
  async run(args, context) {
    const url = parseHttpUrl(args.url)
    await context.use(addressGuard).refusePrivate(url)
    return { short_url: await shorten(context, url.href) }
  },
})
