import * as z from 'zod'
import { defineTool } from '../../runtime/tool.ts'
import { text } from './fields.ts'

// Every pattern here starts at a boundary or repeats a bounded number of times, so each takes linear time.

const URL_CHARACTER = String.raw`(?:(?!(?:[,;']+|(?<=[a-z\d]))https?://)[\wÀ-ÖØ-öø-ž\-.~:/?#[\]@!$&'()*+,;=%])`
/** Chinese text runs straight on after a link, so it is part of one only as a path's last step or a query's value, or if more of the path follows. */
const CHINESE_PART = String.raw`(?<=[^/]/[\w%-]{1,50}/|=)\p{Script=Han}+|(?<=[^/:]/[\w%-]{0,50})\p{Script=Han}{1,50}(?=\.[a-z\d]{2,4}\b|/\w)`
const URL_PATTERN = new RegExp(
  String.raw`(?:https?://|(?<![\w.@/])www\.)(?=[\w[])(?:${URL_CHARACTER}|${CHINESE_PART}){1,4000}`,
  'giu',
)
const EMAIL = /(?<![\w%+-])[\w%+-][\w.%+-]{0,63}@(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}(?![a-z\d])/gi
const PHONE =
  /(?<![\d+]|\d\.)(?:(?:(?:\+|00)?86[- ]?)?(?<mobile>1[3-9]\d[- ]?\d{4}[- ]?\d{4})|[48]00[- ]?\d{3}[- ]?\d{4}|(?:\(0\d{2,3}\) ?|0(?:10|2\d|[3-9]\d\d)[- ]?)[1-9]\d{2,3}[- ]?\d{4}|\+(?!86)[1-9](?:[- ]?\d){7,13})(?![\d@])/g

const distinct = (found: string[]) => [...new Set(found)]

/** Without the sentence's punctuation, or a bracket that the link did not open. */
function trimmed(url: string): string {
  let depth = 0
  let end = 0
  for (let index = 0; index < url.length && depth >= 0; index++) {
    const character = url.charAt(index)
    depth += Number('(['.includes(character)) - Number(')]'.includes(character))
    if (depth === 0 && !".,;:!?'*".includes(character)) end = index + 1
  }
  return url.slice(0, end)
}

export const extractUrls = defineTool({
  name: 'extract_urls',
  category: 'utils',
  description: '找出文本里的所有网址',
  effect: 'read',
  role: 'member',
  input: z.object({ text }),
  run: ({ text }) => distinct((text.match(URL_PATTERN) ?? []).map(trimmed)),
})

export const extractEmails = defineTool({
  name: 'extract_emails',
  category: 'utils',
  description: '找出文本里的所有邮箱地址',
  effect: 'read',
  role: 'member',
  input: z.object({ text }),
  run: ({ text }) => distinct(text.normalize('NFKC').match(EMAIL) ?? []),
})

export const extractPhones = defineTool({
  name: 'extract_phones',
  category: 'utils',
  description: '找出文本里的手机号和电话号码',
  effect: 'read',
  role: 'member',
  input: z.object({ text }),
  run: ({ text }) =>
    distinct(
      Array.from(
        text.normalize('NFKC').matchAll(PHONE),
        (match) => match.groups?.mobile?.replace(/\D/g, '') ?? match[0],
      ),
    ),
})
