import { gzipSync } from 'node:zlib'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { speaker } from '../../../test/support/app.ts'
import { GROUP, MEMBER, testChat } from '../../../test/support/chat.ts'
import { fileServer } from '../../../test/support/media.ts'
import { toolCall } from '../../../test/support/model-server.ts'
import { answer, webApp } from '../../../test/support/web.ts'
import { database } from '../../store/database.ts'

const url = 'http://site.test/page'
const plain = (text) => answer(text, 200, { 'content-type': 'text/plain; charset=utf-8' })
const LONG = Array.from({ length: 900 }, (_, line) => `第 ${line} 行😀，还没有完。`).join('\n')

describe('web_read', () => {
  test('gives the main text of a page in GBK, however the link was pasted', async () => {
    const page = Buffer.from('<meta charset="gbk"><title>\xb0\xd9\xb1\xa6</title><p>\xc4\xe3\xba\xc3</p>', 'latin1')
    const { run } = await webApp({ '/page': answer(page, 200, { 'content-type': 'text/html' }) })
    for (const pasted of [url, ` 【快看】 ${url}，复制打开`]) {
      expect(await run('web_read', { url: pasted }, speaker(20004))).toEqual({
        url,
        title: '百宝',
        text: '你好',
        next_offset: null,
      })
    }
  })

  test('a link without a scheme is https', async () => {
    const { text, internet } = await webApp()
    delete internet.routes['11.0.0.1']
    expect(await text('web_read', { url: 'site.test/page' })).toMatch(/^\[失败:service\].*连接被拒绝/)
    expect(internet.dialled).toEqual(['11.0.0.1:443'])
  })

  test('pages through one stored copy, under either of its URLs', async () => {
    const { run, routes, asked } = await webApp({
      '/short': answer('', 302, { location: '/page' }),
      '/page': plain(LONG),
    })
    const parts = [await run('web_read', { url: 'http://site.test/short' })]
    routes['/page'] = plain('改过了')
    while (parts.at(-1).next_offset !== null)
      parts.push(await run('web_read', { url, offset: parts.at(-1).next_offset }))
    expect(parts.length).toBeGreaterThan(2)
    expect(parts.map(({ text }) => text).join('')).toBe(LONG)
    expect(await run('web_read', { url, offset: 0 })).toEqual(parts[0])
    expect(asked('/page')).toHaveLength(1)
    await expect(run('web_read', { url, offset: 99_999 })).rejects.toMatchObject({ kind: 'param' })
    expect((await run('web_read', { url })).text).toBe('改过了')
  })

  test('a copy goes when the message that gave its address is recalled', async () => {
    const site = await fileServer({ '/a.txt': '名单' })
    const { sim, model, mention, turns, until, root } = await testChat({
      config: { network: { allow_hosts: ['127.0.0.1'] } },
    })
    const copies = () => root.use(database).all('SELECT text FROM pages')
    model.script(toolCall('call_tool', { name: 'web_read', arguments: { url: `${site.url}/a.txt` } }), '读完了')
    const id = mention(MEMBER, `读一下 ${site.url}/a.txt`, GROUP)
    await turns(1)
    expect(copies()).toEqual([{ text: '名单' }])
    sim.recall(id)
    await until(() => copies().length === 0)
  })

  test('a copy belongs to one chat, and expires', async () => {
    const { run, root } = await webApp({ '*': plain(LONG) })
    await run('web_read', { url }, speaker(20004))
    const readOn = (caller) => run('web_read', { url, offset: 10 }, caller)
    expect((await readOn(speaker(20003))).next_offset).toBeGreaterThan(10)
    await expect(readOn(speaker(20004, { groupId: 300002 }))).rejects.toMatchObject({ kind: 'param' })

    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 25 * 3_600_000 })
    onTestFinished(() => vi.useRealTimers())
    await expect(readOn(speaker(20004))).rejects.toMatchObject({ kind: 'param' })
    await run('web_read', { url: `${url}2` })
    expect(root.use(database).all('SELECT url FROM pages')).toEqual([{ url: `${url}2` }])
  })

  test.each([
    ['an error page', answer('<p>没有这一页</p>', 404), /service.*404/],
    ['a page with no text', '<div id="app"></div><script>draw()</script>', /service.*website/s],
    [
      'a compression bomb',
      answer(Buffer.concat(Array(500).fill(gzipSync(Buffer.alloc(2 ** 21)))), 200, { 'content-encoding': 'gzip' }),
      /limit/,
    ],
  ])('%s is a failure', async (_name, reply, expected) => {
    expect(await (await webApp({ '/page': reply })).text('web_read', { url })).toMatch(expected)
  })

  test('HTML nested 100,000 deep is cut or refused, while other calls are answered', async () => {
    const { run } = await webApp({ '/page': `${'<div>'.repeat(100_000)}深处` })
    const reading = run('web_read', { url }).then(
      ({ text }) => text,
      ({ kind }) => kind,
    )
    expect(await run('get_login_info')).toHaveProperty('user_id')
    expect(['深处', 'limit']).toContain(await reading)
  })
})

describe.each([
  {
    provider: 'deepseek',
    request: { path: '/v1/tools/fetch', json: { url } },
    found: { title: '标题', content: '正文' },
    unreadable: { title: '', content: ' ' },
  },
  {
    provider: 'tavily',
    request: { path: '/extract', json: { urls: [url] } },
    found: { results: [{ url, title: '标题', raw_content: '正文' }], failed_results: [] },
    unreadable: { results: [], failed_results: [{ url, error: 'Failed to fetch url' }] },
  },
  {
    provider: 'jina',
    request: { path: '/', json: { url }, headers: { accept: 'application/json' } },
    found: { code: 200, data: { url, title: '标题', content: '正文', warning: 'This is a cached snapshot' } },
    unreadable: { code: 200, data: { url, content: 'Forbidden', warning: 'Target URL returned error 403: Forbidden' } },
  },
])('web_read by $provider', ({ provider, request, found, unreadable }) => {
  test('follows its contract, and is not handed a private address', async () => {
    const { run, routes, requests } = await webApp({ '*': found }, (base_url) => ({
      models: { providers: { reader: { protocol: provider, base_url, api_key: 'key-0123456789' } } },
      web_read: { provider, connection: 'reader' },
    }))
    expect(await run('web_read', { url })).toEqual({ url, title: '标题', text: '正文', next_offset: null })
    await expect(run('web_read', { url: 'http://inside.test/' })).rejects.toMatchObject({ kind: 'denied' })
    expect(requests).toMatchObject([request])
    expect(requests[0].headers.authorization).toBe('Bearer key-0123456789')
    for (const reply of [unreadable, {}, answer({}, 429), answer('', 500)]) {
      routes['*'] = reply
      await expect(run('web_read', { url })).rejects.toMatchObject({ kind: 'service' })
    }
  })
})

describe('fetch_url', () => {
  test('sends the given headers, and keeps what they fetched from those without them', async () => {
    const { run } = await webApp({ '/page': ({ headers }) => plain(`${headers['x-key']}😀😀`) })
    const part = await run('fetch_url', { url, headers: { 'X-Key': 'abc' }, max_length: 4 })
    expect(part).toMatchObject({ text: 'abc😀', next_offset: 5 })
    await expect(run('fetch_webpage', { url, offset: 1, maxLength: 9 })).rejects.toMatchObject({ kind: 'param' })
  })

  test('HEAD reports any status, and nothing else may be asked', async () => {
    const { run } = await webApp()
    expect(await run('fetch_url', { url, method: 'HEAD' })).toMatchObject({
      status: 404,
      'content-type': 'text/html; charset=utf-8',
    })
    for (const args of [
      { method: 'POST' },
      { headers: { 'X-HTTP-Method-Override': 'DELETE' } },
      { headers: { a: 'b\r\nc: d' } },
    ]) {
      await expect(run('fetch_url', { url, ...args })).rejects.toMatchObject({ kind: 'param' })
    }
  })
})

test('every tool that takes a URL denies the OneBot server’s address before connecting', async () => {
  const { text, sim, internet } = await webApp()
  for (const name of ['web_read', 'fetch_url', 'fetch_webpage', 'website', 'get_short_url']) {
    for (const address of [sim.httpUrl, sim.httpUrl.replace('http://', ''), 'file:///config.yaml']) {
      expect(await text(name, { url: address }, speaker(20004))).toMatch(/^\[失败:denied\]/)
    }
  }
  expect(internet.dialled).toEqual([])
})
