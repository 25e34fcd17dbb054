import { createHash } from 'node:crypto'
import * as z from 'zod'
import { Failure } from '../../../core/failure.ts'
import { sharedService } from '../../../core/scope.ts'
import { shortened } from '../../../core/text.ts'
import { HOUR, SECOND } from '../../../core/time.ts'
import { withoutTags } from '../../../net/markup.ts'
import { optionalText } from '../../../net/optional-text.ts'
import type { Ask } from '../../../net/outside-service.ts'
import { asVisitorOf, type Lookup, openService, settingsOf } from './open.ts'

type Parameters = Record<string, string | number>

const NOT_LOGGED_IN = -101
const NO_SUCH_VIDEO = [-400, -404, 62002, 62004, 62012]
/** Risk control and rate limits. An outdated signature gets the same answers. */
const BLOCKED = [-352, -401, -403, -412, -509]
const LOGIN_HINT = '请主人设置或更新 web_services.bilibili_sessdata'

/** The positions, within the day's two keys, of the characters that salt a signature. */
const SALT_POSITIONS = [
  46, 47, 18, 2, 53, 8, 23, 32, 15, 50, 10, 31, 58, 3, 45, 35, 27, 43, 5, 49, 33, 9, 42, 19, 29, 28, 14, 39, 12, 38, 41,
  13,
]

/** Bilibili's "WBI" request signature. */
export function signed(parameters: Parameters, keys: string, now = Date.now()): Parameters {
  const entries = Object.entries({ ...parameters, wts: Math.floor(now / SECOND) })
    .map(([name, value]) => [name, String(value).replace(/[!'()*]/g, '')] as const)
    .sort(([a], [b]) => (a < b ? -1 : 1))
  const query = entries.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join('&')
  const salt = SALT_POSITIONS.map((position) => keys[position]).join('')
  return {
    ...Object.fromEntries(entries),
    w_rid: createHash('md5')
      .update(query + salt)
      .digest('hex'),
  }
}

const challenge = z.object({ v_voucher: z.string() }).optional().catch(undefined)
const envelope = z.object({ code: z.number(), message: optionalText, data: challenge })
const keyInUrl = z
  .string()
  .regex(/\/\w{32}\.\w+$/)
  .transform((url) => url.replace(/^.*\/|\.\w+$/g, ''))
const keysReply = z.object({ data: z.object({ wbi_img: z.object({ img_url: keyInUrl, sub_url: keyInUrl }) }) })
const deviceReply = z.object({ data: z.object({ b_3: z.string().regex(/^[\w-]+$/) }) })

const lastVisit = sharedService('bilibili visit', () => ({ baseUrl: '', expires: 0, keys: '', device: '' }))

class Bilibili {
  readonly #lookup: Lookup
  readonly service
  #hasFreshKeys = false

  constructor(lookup: Lookup) {
    this.#lookup = lookup
    this.service = openService(lookup, 'bilibili', asVisitorOf('https://www.bilibili.com/'))
  }

  /** A signed request, from a visitor with a device cookie. Only what needs the operator's login is given it. */
  async ask<Data>(path: string, parameters: Parameters, data: z.ZodType<Data>, login?: string): Promise<Data> {
    const visit = await this.#visit()
    const session = login && `SESSDATA=${login.replace(/[^\w%*.-]/g, encodeURIComponent)}`
    const ask: Ask = {
      query: signed(parameters, visit.keys),
      headers: { cookie: [`buvid3=${visit.device}`, session].filter(Boolean).join('; ') },
    }
    const text = await this.service.text(path, ask)
    const { code, message, data: challenge } = this.service.parse(text, envelope)
    // A challenge may come with code 0.
    if (challenge || BLOCKED.includes(code)) {
      visit.expires = 0
      // The keys change daily.
      if (!this.#hasFreshKeys) {
        this.#hasFreshKeys = true
        return this.ask(path, parameters, data, login)
      }
      throw this.service.failure(`被风控拦截了，或没有权限（${code || '要求验证'}）`)
    }
    if (code === 0) return this.service.parse(text, z.object({ data })).data
    if ('bvid' in parameters && NO_SUCH_VIDEO.includes(code))
      throw new Failure('param', `B 站上看不到视频 ${parameters.bvid}：${message}`)
    throw this.service.failure(`${message}（${code}）`, code === NOT_LOGGED_IN ? LOGIN_HINT : undefined)
  }

  async #visit() {
    const visit = this.#lookup.scope.use(lastVisit)
    const { baseUrl } = this.service
    if (visit.baseUrl === baseUrl && visit.expires > Date.now()) return visit
    this.#hasFreshKeys = true
    const [nav, device] = await Promise.all([
      this.service.json('/x/web-interface/nav', keysReply),
      this.service.json('/x/frontend/finger/spi', deviceReply),
    ])
    const keys = nav.data.wbi_img.img_url + nav.data.wbi_img.sub_url
    return Object.assign(visit, { baseUrl, expires: Date.now() + HOUR, keys, device: device.data.b_3 })
  }
}

const trends = z.object({
  trending: z.object({
    list: z.array(z.object({ keyword: z.string(), show_name: optionalText, heat_score: z.number().optional() })).min(1),
  }),
})

export async function bilibiliTrends(lookup: Lookup) {
  const { trending } = await new Bilibili(lookup).ask('/x/web-interface/wbi/search/square', { limit: 50 }, trends)
  return trending.list.map(({ keyword, show_name, heat_score }) => ({ title: show_name || keyword, heat: heat_score }))
}

const foundVideo = z.object({
  title: z.string(),
  author: optionalText,
  bvid: optionalText,
  duration: optionalText,
  play: z.number().optional().catch(undefined),
})
const foundVideos = z.object({ numResults: z.number(), result: z.array(foundVideo).nullish() })

export async function searchVideos(lookup: Lookup, keyword: string) {
  const parameters = { search_type: 'video', keyword }
  const { result } = await new Bilibili(lookup).ask('/x/web-interface/wbi/search/type', parameters, foundVideos)
  return (result ?? [])
    .filter(({ bvid }) => bvid)
    .map(({ title, author, duration, play, bvid }) => ({
      title: withoutTags(title),
      author,
      duration: duration.replace(/:(\d)$/, ':0$1'),
      plays: play,
      url: `https://www.bilibili.com/video/${bvid}`,
    }))
}

const video = z.object({
  pages: z.array(z.object({ cid: z.number(), part: optionalText, duration: z.number() })),
  title: z.string(),
  desc: optionalText,
  owner: z.object({ mid: z.number(), name: z.string() }),
})
const chapter = z.object({
  title: z.string(),
  timestamp: z.number(),
  part_outline: z.array(z.object({ content: z.string() })).nullish(),
})
const conclusion = z.object({
  code: z.number(),
  stid: z.unknown().optional(),
  model_result: z.object({ summary: optionalText, outline: z.array(chapter).nullish() }).nullish(),
})

function whyNoSummary({ code, stid }: z.output<typeof conclusion>): string {
  if (code === -1) return '没有取到 AI 总结：这个视频不支持，或请求被 B 站拒绝了'
  return stid === '0' ? 'B 站刚把这个视频排进 AI 总结的队列，可以稍后再问' : 'B 站没有为这个视频生成 AI 总结'
}

const clockOf = (seconds: number) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`

/** The video's own description and, given a login, Bilibili's machine-made summary of one of its parts. */
export async function summariseVideo(lookup: Lookup, bvid: string, partNumber = 1) {
  const bilibili = new Bilibili(lookup)
  const { pages, title, desc, owner } = await bilibili.ask('/x/web-interface/wbi/view', { bvid }, video)
  const page = pages[partNumber - 1]
  if (!page) throw new Failure('param', `视频 ${bvid} 没有第 ${partNumber} P，它共有 ${pages.length} P`)
  const about = {
    title,
    part: pages.length > 1 ? `第 ${partNumber} P（共 ${pages.length} P）：${page.part}` : undefined,
    author: owner.name,
    duration: clockOf(page.duration),
    description: shortened(desc, 500),
  }
  const login = settingsOf(lookup).bilibili_sessdata
  if (!login) return { ...about, note: `没有 AI 总结：B 站只提供给登录用户，${LOGIN_HINT}` }

  const parameters = { bvid, cid: page.cid, up_mid: owner.mid, web_location: '333.788' }
  const concluded = await bilibili.ask('/x/web-interface/view/conclusion/get', parameters, conclusion, login)
  const { summary, outline } = concluded.model_result ?? {}
  if (!summary) return { ...about, note: whyNoSummary(concluded) }
  const chapters = outline?.map(({ timestamp, title, part_outline }) => ({
    at: clockOf(timestamp),
    title,
    points: part_outline?.map(({ content }) => content).join('；'),
  }))
  return { ...about, summary, chapters }
}
