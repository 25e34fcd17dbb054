import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { getRequestListener } from '@hono/node-server'
import { createMcpHandler, inputRequired, ProtocolError, Server } from '@modelcontextprotocol/server'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { stdioService } from '../../../test/support/extensions.ts'
import { loopbackServer } from '../../../test/support/loopback.ts'
import { temporaryFolder } from '../../../test/support/temporary.ts'
import { overHttp, withServices } from '../../../test/support/upstream.ts'
import { configFile } from '../../core/config-file.ts'
import { MINUTE } from '../../core/time.ts'

const said = (text) => ({ content: [{ type: 'text', text }] })
const openStream = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).write(': hello\n\n')
const onCalls = (answer) => (message, response) =>
  message.method === 'tools/call' && (answer(response, message) ?? true)

function fakeTimers(...toFake) {
  vi.useFakeTimers({ toFake, shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
}

describe('before 2026-07-28', () => {
  test('a call whose stream is cut fails at once, unless the stream can be resumed', async () => {
    const { service, run } = await overHttp({}, { timeout_seconds: 300 })
    for (const cut of ['end', 'destroy']) {
      service.intercept = onCalls((response) => {
        openStream(response)
        response.write(': bye\n\n', () => response[cut]())
      })
      await expect(run('mcp__notes__wipe')).rejects.toMatchObject({ kind: 'service', outcomeUnknown: true })
    }

    let id: number
    const { url } = await loopbackServer((request, response) => {
      if (request.headers['last-event-id'] !== 'first') return service.serve(request, response)
      openStream(response)
      response.end(`data: ${JSON.stringify({ jsonrpc: '2.0', id, result: said('续上了') })}\n\n`)
    })
    service.intercept = onCalls((response, message) => {
      id = message.id
      openStream(response)
      response.end('id: first\nretry: 1\ndata: \n\n')
    })
    const { text } = await withServices({ notes: { transport: { type: 'http', url: `${url}/mcp` } } })
    expect(await text('mcp__notes__wipe')).toBe('续上了')
  })

  test('a call that timed out lets go of its socket, and a service that stays silent is replaced', async () => {
    const { service, text, run, root } = await overHttp()
    await run('mcp__notes__echo')
    root.use(configFile).save([{ path: ['mcp', 'notes', 'timeout_seconds'], value: 60 }])
    const held = []
    service.intercept = ({ method }, response) => method.startsWith('tools/') && held.push(response)
    fakeTimers('setTimeout', 'clearTimeout')
    const calling = text('mcp__notes__echo')
    await expect.poll(() => held).toHaveLength(1)
    vi.advanceTimersByTime(MINUTE)
    expect(await calling).toMatch(/^\[失败:timeout\]/)
    await expect.poll(() => [service.seen.cancelled, held[0].destroyed, held.length]).toEqual([1, true, 2])

    service.intercept = undefined
    vi.advanceTimersByTime(4 * MINUTE)
    await run('mcp__notes__echo')
    expect(service.handshakes).toBe(1)
    vi.advanceTimersByTime(2 * MINUTE)
    await expect.poll(() => service.handshakes).toBe(2)
  })

  test.each(['/mcp', '/sse'])('at %s, an error says whether the call may have run', async (path) => {
    const { service, run, text } = await overHttp({}, {}, path)
    const challenge = { 'www-authenticate': 'Bearer error="insufficient_scope", scope="write"' }
    for (const [status, outcomeUnknown, hint] of [
      [401, false, /凭据.*OAuth/],
      [403, false, /凭据.*OAuth/],
      [502, true, /./],
    ]) {
      service.intercept = onCalls((response) => response.writeHead(status, challenge).end())
      await expect(run('mcp__notes__wipe')).rejects.toMatchObject({
        message: expect.stringContaining(`HTTP ${status}`),
        hint: expect.stringMatching(hint),
        outcomeUnknown,
      })
    }
    service.intercept = onCalls((response) => service.handshakes === 1 && response.writeHead(404).end())
    expect(await text('mcp__notes__wipe')).toContain('"wipe"')
  })

  test('a list that changed unannounced is renewed once it is old and wanted', async () => {
    const { run, text } = await overHttp()
    await run('mcp__notes__grow', { name: 'fresh' })
    const search = () => text('tool_search', { query: 'fresh 测试' })
    expect(await search()).not.toContain('mcp__notes__fresh')
    fakeTimers('Date')
    vi.setSystemTime(Date.now() + 2 * MINUTE)
    await expect.poll(search).toContain('mcp__notes__fresh')
  })

  test('structured content is shown when the blocks lack it, and a stray block spoils nothing', async () => {
    const { run, status } = await overHttp({ tools: [{ name: 'slow', execution: { taskSupport: 'required' } }] })
    const give = (result) => run('mcp__notes__give', { result })
    const structuredContent = { notes: [{ id: 7, title: '周报' }] }
    const escaped = '{"notes": [{"id": 7, "title": "\\u5468\\u62a5"}]}'
    const image = { type: 'image', mimeType: 'image/png', data: 'iVBORw0KGgo=' }
    expect(await give({ ...said('找到一条'), structuredContent })).toBe('找到一条\n{"notes":[{"id":7,"title":"周报"}]}')
    expect(await give({ ...said(escaped), structuredContent })).toBe(escaped)
    expect(await give({ ...said('第一行\n第二行'), structuredContent: { result: '第一行\n第二行' } })).toBe(
      '第一行\n第二行',
    )
    expect(await give({ content: [image], structuredContent: { content: [image] } })).toMatchObject({ text: '' })
    const link = { type: 'resource_link', uri: 'notes://7' }
    const stray = {
      content: [{ type: 'text', text: '好', annotations: null }, link],
      structuredContent: null,
      isError: null,
    }
    expect(await give(stray)).toBe('好\n[资源] notes://7')
    expect(status().skipped).toEqual([expect.stringMatching(/^slow：.*tasks/)])
  })

  test('a program may answer in batches, and has time to save when it is closed', async () => {
    const savesTo = join(temporaryFolder(), 'state')
    const { text, services } = await withServices({ notes: stdioService({ batches: true, savesTo }) })
    expect(await text('mcp__notes__echo')).toContain('"echo"')
    await services.disconnect('notes')
    expect(readFileSync(savesTo, 'utf8')).toBe('saved')
  })

  test('a schema that takes for ever to check is given up on', async () => {
    const level = (depth) => [`d${depth}`, { anyOf: Array(2).fill({ $ref: `#/$defs/d${depth + 1}` }) }]
    const $defs = { ...Object.fromEntries(Array.from({ length: 26 }, (_, depth) => level(depth))), d26: {} }
    const inputSchema = { type: 'object', properties: { a: { $ref: '#/$defs/d0' } }, $defs }
    const { text } = await overHttp({ tools: [{ name: 'deep', inputSchema }] })
    expect(await text('mcp__notes__deep', { a: 1 })).toMatch(/^\[失败:limit\]/)
  })
})

describe('a service that speaks only 2026-07-28', () => {
  const tool = (name, properties = {}) => ({ name, inputSchema: { type: 'object', properties } })

  async function newest(tools, call) {
    const handler = createMcpHandler(
      ({ requestInfo }) => {
        const server = new Server({ name: 'new', version: '1' }, { capabilities: { tools: { listChanged: true } } })
        server.setRequestHandler('tools/list', () => ({ tools }))
        server.setRequestHandler('tools/call', ({ params }, { mcpReq }) =>
          call(params.name, mcpReq, requestInfo.headers),
        )
        return server
      },
      { legacy: 'reject' },
    )
    const subscriptions = []
    const { url, server } = await loopbackServer(getRequestListener(handler.fetch, { overrideGlobalObjects: false }))
    server.on('request', ({ headers }, response) => {
      if (headers['mcp-method'] === 'subscriptions/listen') subscriptions.push(response)
    })
    const app = await withServices({ notes: { transport: { type: 'http', url } } })
    return { ...app, handler, subscriptions, names: () => app.status().tools.map(({ name }) => name) }
  }

  test('gets the headers that its tools ask for, even after they change', async () => {
    const region = (header) => ({ region: { type: 'string', 'x-mcp-header': header } })
    const tools = [tool('find', region('Region')), tool('bad', region('two words'))]
    const { text, names } = await newest(tools, (_name, _request, headers) => {
      const value = headers.get(`mcp-param-${tools[0].inputSchema.properties.region['x-mcp-header']}`)
      if (!value) throw new ProtocolError(-32020, 'header missing')
      return said(value)
    })
    expect(await text('mcp__notes__find', { region: 'east' })).toBe('east')
    expect(names()).toEqual(['mcp__notes__find'])
    tools[0] = tool('find', region('Zone'))
    expect(await text('mcp__notes__find', { region: 'west' })).toBe('west')
  })

  test('may put a call off, but not ask for input; only an error before the tool ran is certain', async () => {
    const calls = {
      later: ({ requestState }) => (requestState() ? said(requestState()) : inputRequired({ requestState: '好了' })),
      ask: () => inputRequired({ inputRequests: { roots: inputRequired.listRoots() } }),
      refuse: () => Promise.reject(new ProtocolError(-32602, 'no such note')),
      break: () => Promise.reject(new Error('disk full')),
    }
    const { run } = await newest(
      Object.keys(calls).map((name) => tool(name)),
      (name, request) => calls[name](request),
    )
    expect(await run('mcp__notes__later')).toBe('好了')
    for (const [name, words, outcomeUnknown] of [
      ['ask', 'baibao 不支持', false],
      ['refuse', 'no such note', false],
      ['break', 'disk full', true],
    ]) {
      const failure = { kind: 'service', message: expect.stringContaining(words), outcomeUnknown }
      await expect(run(`mcp__notes__${name}`)).rejects.toMatchObject(failure)
    }
  })

  test('is followed through list changes, also after its subscription was cut', async () => {
    const tools = [tool('first')]
    const { run, names, handler, subscriptions } = await newest(tools, () => said('新'))
    expect(await run('mcp__notes__first')).toBe('新')
    subscriptions[0].destroy()
    tools.push(tool('missed'))
    await expect.poll(names).toContain('mcp__notes__missed')
    tools.push(tool('announced'))
    handler.notify.toolsChanged()
    await expect.poll(names).toContain('mcp__notes__announced')
  })
})
