import { createHash } from 'node:crypto'
import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { MINUTE } from '../../core/time.ts'
import { parseHttpUrl } from '../../net/url.ts'
import { defineTool } from '../../runtime/tool.ts'
import { pageRenderer } from './browser.ts'
import { webUrl } from './fields.ts'
import { maxLength, offset, partOfPage } from './paging.ts'
import { download, expectPage, pageOf, readPage } from './read.ts'

const SHOWN_HEADER = /^(content-(type|length|disposition)|last-modified|etag|server|cache-control|accept-ranges)$/

export const webRead = defineTool({
  name: 'web_read',
  category: 'web',
  description: '读取网页或在线文档的正文',
  effect: 'read',
  role: 'member',
  traits: ['frequent', 'fetches url'],
  needs: { unlessNull: 'web_read' },
  timeoutMs: 3 * MINUTE,
  input: z.object({ url: webUrl, offset }),
  summary: '打开一个网页',
  run: (args, context) => partOfPage(args, 'web_read', context, (url) => readPage(context.scope, url, context.signal)),
})

const headers = z
  .record(z.string().max(100), z.string().max(4096))
  .refine((all) => Object.keys(all).length <= 30, '最多 30 个')

export const fetchUrl = defineTool({
  name: 'fetch_url',
  category: 'web',
  description: '发一个只读的 HTTP 请求，读取接口或网页的内容；HEAD 只看状态和响应头',
  effect: 'read',
  role: 'member',
  traits: ['fetches url'],
  needs: { unlessNull: 'web_read' },
  timeoutMs: 3 * MINUTE,
  input: z.object({
    url: webUrl,
    method: z.enum(['GET', 'HEAD']).optional(),
    headers: headers
      .refine((all) => !Object.keys(all).some((name) => /^x-.*method/i.test(name)), '不能用请求头改写方法')
      .optional(),
    max_length: maxLength,
    offset,
  }),
  aliases: {
    fetch_webpage: {
      category: 'search',
      description: '抓取网页的文字内容',
      input: z
        .object({ url: webUrl, maxLength, offset })
        .transform(({ maxLength, ...rest }) => ({ ...rest, max_length: maxLength })),
    },
  },
  summary: '访问一个网址',
  async run({ method, headers, ...wanted }, context) {
    const { scope, signal } = context
    if (method === 'HEAD') {
      const reply = await download(scope, parseHttpUrl(wanted.url), { method, headers, signal })
      const shown = Object.entries(reply.headers).filter(([name]) => SHOWN_HEADER.test(name))
      return { url: reply.url, status: reply.status, ...Object.fromEntries(shown) }
    }
    // What one person's Authorization header fetched is not for another who lacks it.
    const source = `fetch_url ${createHash('sha256')
      .update(JSON.stringify(headers ?? {}))
      .digest('base64url')}`
    return partOfPage(wanted, source, context, async (url) => {
      const reply = expectPage(await download(scope, url, { headers, signal }))
      if (reply.bytes.length === 0) return { url: reply.url, title: '', text: `（HTTP ${reply.status}，没有内容）` }
      return pageOf(scope, reply, signal)
    })
  },
})

export const website = defineTool({
  name: 'website',
  category: 'web',
  description: '用浏览器打开靠脚本显示内容的网页并读取；较慢，web_read 读不到时再用',
  effect: 'read',
  role: 'member',
  traits: ['fetches url'],
  needs: { unlessNull: 'web_read' },
  timeoutMs: 4 * MINUTE,
  input: z.object({
    url: webUrl,
    mode: z
      .enum(['text', 'markdown', 'html'])
      .default('markdown')
      .describe('markdown 正文，text 全部可见文字，html 源码'),
    wait: z.number().min(0).max(30_000).optional().describe('再等多少毫秒'),
    selector: z.string().min(1).max(300).optional().describe('等到这个 CSS 选择器出现'),
    max_length: maxLength,
    offset,
  }),
  summary: '用浏览器打开一个网页',
  run: ({ mode, wait, selector, ...wanted }, context) =>
    partOfPage(wanted, `website ${mode}`, context, async (address) => {
      const { scope, signal } = context
      const form = mode === 'text' ? 'text' : 'html'
      const { url, title, content } = await scope
        .use(pageRenderer)
        .render(address, { form, selector, waitMs: wait, signal })
      const html = { url, bytes: Buffer.from(content), headers: { 'content-type': 'text/html; charset=utf-8' } }
      const page = mode === 'markdown' ? await pageOf(scope, html, signal) : { url, title, text: content }
      if (page.text.trim()) return page
      throw new Failure('service', `${address.host} 的这个网页里没有读到文字`, {
        hint: '加大 wait，或把 mode 改成 text',
      })
    }),
})
