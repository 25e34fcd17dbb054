import * as z from 'zod'
import { defineSettings, secret } from '../../core/config.ts'
import { httpUrl } from '../../net/settings.ts'

/** The keyless services behind the lookup tools: what errors call each, and where it usually is. */
export const SERVICES = {
  wikipedia: ['维基百科', 'https://{lang}.wikipedia.org'],
  baike: ['百度百科', 'https://baike.baidu.com'],
  mymemory: ['MyMemory 翻译', 'https://api.mymemory.translated.net'],
  geocoding: ['Open-Meteo 地名查询', 'https://geocoding-api.open-meteo.com'],
  weather: ['Open-Meteo 天气', 'https://api.open-meteo.com'],
  ip_api: ['ip-api', 'http://ip-api.com'],
  short_url: ['is.gd 短链接', 'https://is.gd'],
  hitokoto: ['一言', 'https://v1.hitokoto.cn'],
  sixty_seconds: ['60s API', 'https://60s.viki.moe'],
  weibo: ['微博热搜', 'https://weibo.com'],
  zhihu: ['知乎热榜', 'https://api.zhihu.com'],
  baidu_top: ['百度热搜', 'https://top.baidu.com'],
  douyin: ['抖音热榜', 'https://aweme-lq.snssdk.com'],
  bilibili: ['哔哩哔哩', 'https://api.bilibili.com'],
  github: ['GitHub', 'https://api.github.com'],
  qq_music: ['QQ 音乐', 'https://u.y.qq.com'],
  bing_images: ['Bing 图片', 'https://www.bing.com'],
  duitang: ['堆糖', 'https://www.duitang.com'],
  safebooru: ['Safebooru', 'https://safebooru.org'],
} as const

export type ServiceKey = keyof typeof SERVICES

const baseUrls = Object.fromEntries(
  Object.entries(SERVICES).map(([key, [name, url]]) => [key, httpUrl.default(url).describe(name)]),
) as Record<ServiceKey, z.ZodDefault<typeof httpUrl>>

export const serviceSettings = defineSettings({
  root: {
    web_services: z
      .object({
        timeout_seconds: z.number().positive().max(60).default(15).describe('每个服务最多等多久'),
        github_token: secret.optional().describe('GitHub 令牌，只用来提高查询次数上限；私有仓库不会被读取'),
        bilibili_sessdata: secret.optional().describe('B 站登录 Cookie 里的 SESSDATA，读取视频的 AI 总结时需要'),
        base_urls: z.object(baseUrls).prefault({}).describe('各服务的地址，可以换成镜像或自建的实例'),
      })
      .prefault({})
      .describe('天气、热搜、百科等查询工具所用的外部服务'),
  },
})
