import { createServer } from 'node:http'
import { closeServer, listen } from '../../src/core/server.ts'
import { SERVICES } from '../../src/features/lookups/settings.ts'
import { SERVICE_REPLIES } from '../../test/support/service-replies.ts'

const PARAGRAPH =
  '马拉松组委会提醒各位选手，赛前请保证充足的睡眠，按时领取参赛物品，并留意沿途补给站和医疗点的位置。比赛当天部分道路将实行临时交通管制，建议乘坐地铁前往起点。'

function article(paragraphs) {
  const body = Array.from({ length: paragraphs }, (_, index) => `<p>第 ${index + 1} 条：${PARAGRAPH}</p>`)
  const links = Array.from({ length: 2 * paragraphs }, (_, index) => `<li><a href="/news/${index}">相关报道</a></li>`)
  return `<!doctype html><html><head><title>杭州马拉松报名须知</title></head><body><nav><ul>${links.join('')}</ul></nav>
    <article><h1>杭州马拉松报名须知</h1><p>全程马拉松的报名费为 200 元，报名在 9 月 12 日截止。</p>${body.join('')}</article></body></html>`
}

function results(url, query) {
  const items = ['报名须知', '路线公布', '往届回顾', '交通管制', '志愿者招募'].map(
    (title, index) =>
      `<item><title>${query} ${title}</title><link>${url}/article/${index}</link><description>${PARAGRAPH}</description></item>`,
  )
  return `<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel>${items.join('')}</channel></rss>`
}

/** One loopback server in place of the web: a search engine, articles, the keyless services, and `files` by path. */
export async function startSite({ scale = 1, files = {} } = {}) {
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, url)
    const send = (type, body) => response.writeHead(200, { 'content-type': type }).end(body)
    if (pathname in files) return send('application/octet-stream', files[pathname])
    if (pathname === '/search') return send('text/xml; charset=utf-8', results(url, searchParams.get('q')))
    if (pathname.startsWith('/article/')) return send('text/html; charset=utf-8', article(20 * scale))
    const route = SERVICE_REPLIES[pathname]
    const reply = typeof route === 'function' ? route({ query: Object.fromEntries(searchParams) }) : route
    if (reply === undefined) return response.writeHead(404).end()
    return typeof reply === 'string'
      ? send('text/html; charset=utf-8', reply)
      : send('application/json', JSON.stringify(reply))
  })
  const port = await listen(server, '127.0.0.1', 0, '')
  const url = `http://127.0.0.1:${port}`
  const config = {
    network: { allow_hosts: [`127.0.0.1:${port}`], public_dns_url: `${url}/dns` },
    web_search: { fallback: [], base_urls: { bing_rss: url, yahoo: url } },
    web_services: { base_urls: Object.fromEntries(Object.keys(SERVICES).map((key) => [key, `${url}/${key}`])) },
  }
  return { url, config, close: () => closeServer(server) }
}
