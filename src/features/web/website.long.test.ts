import { pipeline, Readable } from 'node:stream'
import { createGzip, gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { loopbackServer } from '../../../test/support/loopback.ts'
import { answer, webApp } from '../../../test/support/web.ts'
import { configFile } from '../../core/config-file.ts'
import { PageRenderer, pageRenderer } from './browser.ts'
import { findBrowser } from './browser-path.ts'

const url = 'http://site.test/page'
const hasBrowser = findBrowser() !== undefined
if (!hasBrowser) console.warn('SKIPPED: the website tool needs an installed Chrome, Edge or Chromium')

// CI runners forbid the user namespaces that the sandbox needs.
const unsandboxed = () => ({ web_read: { browser_sandbox: false } })

test('without a browser, it says how to get one', async () => {
  const { text } = await webApp({}, () => ({ web_read: { browser_path: '/no/such/chrome' } }))
  expect(await text('website', { url })).toMatch(/^\[失败:unsupported\].*Chromium/s)
})

describe.skipIf(!hasBrowser)('in a browser', () => {
  test('scripts run, and nothing that they ask for escapes the guard', async () => {
    const inside = await loopbackServer((_request, response) => response.end('secret'))
    let connections = 0
    inside.server.on('connection', () => connections++)
    const page = `<title>动态页</title><body><iframe src="${inside.url}"></iframe><script>
      const socket = new Promise((done) => { new WebSocket('ws://127.0.0.1:${inside.port}').onclose = done })
      const asks = ['${inside.url}', 'http://localhost:${inside.port}', '/away'].map((to) => fetch(to, { mode: 'no-cors' }))
      Promise.allSettled([socket, ...asks]).then(() => fetch('/data')).then((reply) => reply.text()).then((text) => {
        document.body.insertAdjacentHTML('beforeend', '<p id="done">' + text + '</p>')
      })</script>`
    const routes = { '/page': page, '/data': '脚本写的正文', '/away': answer('', 302, { location: inside.url }) }
    const { run, text, internet } = await webApp(routes, unsandboxed)
    internet.routes[`127.0.0.1:${inside.port}`] = inside

    const read = (mode) => run('website', { url, mode, selector: '#done' })
    const [markdown, visible, html] = await Promise.all(['markdown', 'text', 'html'].map(read))
    expect(markdown).toEqual({ url, title: '动态页', text: '脚本写的正文', next_offset: null })
    expect([visible.text.trim(), html.text]).toEqual(['脚本写的正文', expect.stringContaining('<p id="done">')])
    expect(await text('website', { url: 'http://site.test/away' })).toMatch(/^\[失败:denied\]/)
    expect(await text('website', { url: 'http://site.test/gone', wait: 0 })).toMatch(/^\[失败:service\].*404/)
    expect(await text('website', { url, selector: 'p[' })).toMatch(/^\[失败:param\]/)
    expect(connections).toBe(0)
  })

  test('an endless reply is refused for its size, compressed or not; a compressed page is read', async () => {
    const endless = () =>
      Readable.from({ [Symbol.iterator]: () => ({ next: () => ({ value: '<p>字</p>'.repeat(9999) }) }) })
    const pages = {
      '/asks': `<script>const ask = new XMLHttpRequest(); ask.open('GET', '/bomb', false); ask.send()</script>`,
      '/page': Buffer.from('d6d0cec4', 'hex'),
    }
    const site = await loopbackServer(({ url: path }, response) => {
      response.setHeader('content-type', 'text/html; charset=gbk')
      if (path === '/endless') return pipeline(endless(), response, () => {})
      response.setHeader('content-encoding', 'gzip')
      if (path === '/bomb') pipeline(endless(), createGzip(), response, () => {})
      else response.end(gzipSync(pages[path] ?? ''))
    })
    const { run, text, internet } = await webApp({}, unsandboxed)
    internet.routes['11.0.0.1'] = site
    for (const path of ['endless', 'asks'])
      expect(await text('website', { url: `http://site.test/${path}` })).toMatch(/^\[失败:limit\].*16 MB/)
    expect((await run('website', { url, mode: 'text', wait: 0 })).text).toBe('中文')
  })

  test('a page that never yields times out, the next one works, and the idle browser closes', async () => {
    const { run, text, root } = await webApp(
      { '/page': '<p>好的</p>', '/spin': '<script>for (;;);</script>' },
      unsandboxed,
    )
    const renderer = root.provide(pageRenderer, new PageRenderer(root, 200))
    const allow = (value) => root.use(configFile).save([{ path: ['web_read', 'timeout_seconds'], value }])
    allow(0.5)
    expect(await text('website', { url: 'http://site.test/spin' })).toMatch(/^\[失败:timeout\]/)
    allow(40)
    expect((await run('website', { url, mode: 'text', wait: 0 })).text).toBe('好的')
    await expect.poll(() => renderer.isRunning).toBe(false)
  })
})
