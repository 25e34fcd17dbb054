import { isIP } from 'node:net'
import QuickLRU from 'quick-lru'
import * as z from 'zod'
import { sharedService } from '../core/scope.ts'
import { HOUR, SECOND } from '../core/time.ts'
import { expectSuccess, HttpClient } from './client.ts'
import { unguardedPool } from './pool.ts'
import { urlBelow } from './url.ts'

const FAMILY_OF_RECORD_TYPE: Record<number, number> = { 1: 4, 28: 6 }
const REMEMBERED_NAMES = 1000
const SHORTEST_TTL_MS = 30 * SECOND

const dnsReply = z.object({
  Status: z.number(),
  Answer: z.array(z.object({ type: z.number(), TTL: z.number().default(0), data: z.string() })).nullish(),
})

/** DNS over HTTPS in its JSON form, with answers kept for their TTL. */
export class PublicDns {
  readonly #client: HttpClient
  readonly #answers = new QuickLRU<string, { addresses: Promise<string[]>; expires: number }>({
    maxSize: REMEMBERED_NAMES,
  })

  constructor(client: HttpClient) {
    this.#client = client
  }

  /** The name's A and AAAA records. Throws unless both questions are answered and there is an address. */
  resolve(host: string, serviceUrl: string): Promise<string[]> {
    const key = `${serviceUrl} ${host}`
    const known = this.#answers.get(key)
    if (known && known.expires > Date.now()) return known.addresses

    const addresses = Promise.all(['A', 'AAAA'].map((type) => this.#ask(serviceUrl, host, type))).then((answers) => {
      const records = answers.flat()
      if (records.length === 0) throw new Error('没有 A 或 AAAA 记录')
      const ttl = Math.min(HOUR, ...records.map(({ TTL }) => TTL * SECOND))
      entry.expires = Date.now() + Math.max(SHORTEST_TTL_MS, ttl)
      return records.map(({ data }) => data)
    })
    const entry = { addresses, expires: Number.POSITIVE_INFINITY }
    addresses.catch(() => this.#answers.delete(key))
    this.#answers.set(key, entry)
    return addresses
  }

  async #ask(serviceUrl: string, name: string, type: string) {
    const reply = await this.#client.request(urlBelow(serviceUrl, '', { name, type }), {
      headers: { accept: 'application/dns-json' },
      redirect: 'manual',
      maxBytes: 64 * 1024,
      timeoutMs: 5 * SECOND,
    })
    const { data } = dnsReply.safeParse(JSON.parse(expectSuccess(reply).bytes.toString()))
    if (!data) throw new Error('回复不是 DNS 的 JSON 格式')
    if (data.Status !== 0) throw new Error(data.Status === 3 ? '没有这个域名' : `DNS 状态码 ${data.Status}`)
    const records = (data.Answer ?? []).filter((record) => record.type in FAMILY_OF_RECORD_TYPE)
    if (records.some((record) => isIP(record.data) !== FAMILY_OF_RECORD_TYPE[record.type])) {
      throw new Error('记录里的地址无效')
    }
    return records
  }
}

export const publicDns = sharedService(
  'public DNS',
  (scope) => new PublicDns(new HttpClient(() => scope.use(unguardedPool))),
)
