import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { dayInZone } from '../../core/time.ts'
import { defineTool } from '../../runtime/tool.ts'
import { eventsOn, searchBaike as lookUpBaike, searchWikipedia } from './sources/encyclopedias.ts'
import { translateText } from './sources/translation.ts'

const LEAP_YEAR = 2000
const LANGUAGE_CODES = new Map(
  Object.entries({
    'zh-CN': 'zh zh-hans cn chinese 中文 汉语 简体 简体中文',
    'zh-TW': 'zh-hant 繁体 繁体中文',
    en: 'english 英语 英文',
    ja: 'jp japanese 日语 日文',
    ko: 'korean 韩语 韩文',
    fr: 'french 法语',
    de: 'german 德语',
    es: 'spanish 西班牙语',
    ru: 'russian 俄语',
  }).flatMap(([code, names]) => names.split(' ').map((name) => [name, code] as const)),
)

const topic = z.string().trim().min(1).max(100)
const language = z
  .string()
  .trim()
  .transform((name) => LANGUAGE_CODES.get(name.toLowerCase()) ?? name)
  .refine((code) => /^([a-z]{2,3}(-[a-z]{2,4})?|auto)$/i.test(code), '应为 zh、en、ja 这样的语言代码')

export const searchWiki = defineTool({
  name: 'search_wiki',
  category: 'search',
  description: '查维基百科词条的简介',
  effect: 'read',
  role: 'member',
  traits: ['sends query'],
  input: z.object({ query: topic, lang: z.enum(['zh', 'en', 'ja']).default('zh') }),
  summary: '查维基百科',
  run: async ({ query, lang }, context) =>
    (await searchWikipedia(context, query, lang)) ?? `维基百科里没有关于“${query}”的词条`,
})

export const searchBaike = defineTool({
  name: 'search_baike',
  category: 'search',
  description: '查百度百科词条的简介和基本信息',
  effect: 'read',
  role: 'member',
  traits: ['sends query'],
  input: z.object({ keyword: topic.describe('词条名') }),
  summary: '查百度百科',
  run: async ({ keyword }, context) => (await lookUpBaike(context, keyword)) ?? `百度百科里没有叫“${keyword}”的词条`,
})

export const getHistoryToday = defineTool({
  name: 'get_history_today',
  category: 'search',
  description: '查历史上的今天（或某月某日）发生的大事',
  effect: 'read',
  role: 'member',
  input: z.object({ month: z.int().min(1).max(12).optional(), day: z.int().min(1).max(31).optional() }),
  async run(args, context) {
    const [, thisMonth = 1, today = 1] = dayInZone(Date.now(), context.timezone).split('-').map(Number)
    const { month = thisMonth, day = today } = args
    if (new Date(Date.UTC(LEAP_YEAR, month - 1, day)).getUTCDate() !== day)
      throw new Failure('param', `${month} 月没有 ${day} 日`)
    return { date: `${month}月${day}日`, events: await eventsOn(context, month, day) }
  },
})

export const translate = defineTool({
  name: 'translate',
  category: 'search',
  description: '机器翻译一段文字',
  effect: 'read',
  role: 'member',
  traits: ['sends query'],
  input: z.object({
    text: z.string().trim().min(1).max(1500),
    from: language.optional().describe('默认自动识别'),
    to: language.optional().describe('zh、en、ja 等；默认译成中文，中文则译成英文'),
  }),
  summary: '把一段文字交给翻译服务',
  async run({ text, from, to }, context) {
    const source = from === 'auto' ? undefined : from
    const isChinese = source?.startsWith('zh') ?? isMostlyChinese(text)
    const target = to && to !== 'auto' ? to : isChinese ? 'en' : 'zh-CN'
    return { to: target, text: await translateText(context, text, source, target) }
  },
})

function isMostlyChinese(text: string): boolean {
  const count = (pattern: RegExp) => text.match(pattern)?.length ?? 0
  return count(/[\p{sc=Hiragana}\p{sc=Katakana}]/gu) === 0 && count(/\p{sc=Han}/gu) > count(/[a-z]+/gi)
}
