import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, onTestFinished, test, vi } from 'vitest'
import { closeServer } from '../../src/core/server.ts'
import { webhook } from '../../src/features/alerts/webhook.ts'
import { serveEmbeddings } from '../support/embeddings.ts'
import { testPanel } from './support.ts'

/** Answers every request with `service.status`, or never while that is undefined. */
async function brokenService() {
  const service = { status: undefined, url: '' }
  const server = createServer((_request, response) => service.status && response.writeHead(service.status).end())
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => closeServer(server))
  service.url = `http://127.0.0.1:${server.address().port}`
  return service
}

const timeout_ms = 300
const ENTRIES = {
  onebot: (url) => ({ http_url: url, access_token: 'a-wrong-token', timeout_ms }),
  milky: (url) => ({ url, access_token: 'a-wrong-token', timeout_ms }),
  qq_official: (url) => ({ app_id: '100000001', app_secret: 'a-wrong-one', api_url: url, token_url: url, timeout_ms }),
}

test('a connection of each kind is tested before it is saved: refusing, failing and hanging', async () => {
  const [{ api, configText }, service] = [await testPanel(), await brokenService()]
  for (const [protocol, entryAt] of Object.entries(ENTRIES)) {
    const edits = [{ path: [protocol], value: [entryAt(service.url)] }]
    for (const [status, cause] of [
      [401, /401|令牌|AppSecret/],
      [500, /500/],
      [undefined, /没有(响应|回应|回答)|超时|毫秒|秒内/],
    ]) {
      service.status = status
      await expect(api.post('/checks/connection', { protocol, edits, index: 0 }), protocol).rejects.toThrow(cause)
    }
  }
  expect(configText()).not.toContain(service.url)
})

/** Makes whatever would wait between ten seconds and a minute give up at once. A longer wait hangs the test. */
async function impatiently(work) {
  const real = setTimeout
  const spy = vi
    .spyOn(globalThis, 'setTimeout')
    .mockImplementation((run, delay, ...rest) => real(run, delay >= 10_000 && delay <= 60_000 ? 150 : delay, ...rest))
  return work().finally(() => spy.mockRestore())
}

test('every other service that refuses, fails or hangs is named with the cause and the remedy, and shows in the health', async () => {
  const service = await brokenService()
  const { url } = service
  const connection = (protocol) => ({ protocol, base_url: url, api_key: 'a-key-of-the-tests' })
  const { api, model, configText } = await testPanel({
    config: {
      web_search: { provider: 'tavily' },
      web_read: { provider: 'jina' },
      network: { allow_hosts: [new URL(url).host] },
      mcp: { notes: { enabled: false, transport: { type: 'http', url } } },
      models: {
        providers: { main: connection('openai'), tavily: connection('tavily'), jina: connection('jina') },
        speech: ['main/voice'],
        image: ['main/painter'],
      },
    },
  })
  const refusalOf = (path, input) => api.post(path, input).then(String, ({ message }) => message)
  const healthOf = async (name) => {
    const { state, reason } = (await api.get('/status')).health.find((part) => part.name === name)
    return state === 'failing' && reason
  }
  const trial = async (toolName, args, part) => [
    (await api.post('/tools/test', { toolName, arguments: args })).result,
    await healthOf(part),
  ]
  const embedding = [{ path: ['models', 'embedding'], value: ['main/vectors'] }]
  const OF_MODELS = [/密钥被拒绝.*api_key/s, /出了故障.*base_url.*500/s, /太久没有动静.*timeout_seconds/s]
  const OF_THE_WEB = [/密钥无效.*api_key/s, /HTTP 500.*怎么办.*换一个服务/s, /秒内没有回答.*怎么办.*换一个服务/s]
  const SERVICES = [
    [() => refusalOf('/checks/model', { edits: [], model: 'main/any' }), OF_MODELS],
    [() => refusalOf('/checks/embedding', { edits: embedding }), OF_MODELS],
    [() => trial('web_search', { query: '长城' }, '搜索网页'), OF_THE_WEB],
    [() => trial('web_read', { url }, '读取网页'), OF_THE_WEB],
    [
      async () => {
        const told = [(await api.post('/services/reconnect', { name: 'notes' })).problem]
        await api.post('/services/disconnect', { name: 'notes' })
        return told
      },
      [/401.*怎么办.*凭据/s, /500.*怎么办.*url/s, /没有及时回答.*怎么办.*url/s],
    ],
    [() => refusalOf('/binding/qr', { portal_url: url }), [/401.*手动填写/s, /500.*手动填写/s, /秒内没有.*手动填写/s]],
  ]
  for (const [index, status] of [401, 500, undefined].entries()) {
    service.status = status
    for (const [attempt, expected] of SERVICES)
      for (const told of [await (status ? attempt() : impatiently(attempt))].flat())
        expect.soft(told).toMatch(expected[index])
  }
  expect([model.requests, configText().includes('main/vectors')]).toEqual([[], false])

  service.status = 402
  const drawn = await trial('generate_image', { prompt: '猫', auto_send: false }, 'main/painter')
  const spoken = await trial('send_tts', { text: '你好', group_id: 300001, speaker: 'alloy' }, 'main/voice')
  expect([...drawn, ...spoken]).toEqual(Array(4).fill(expect.stringContaining('充值')))
})

test('a model that works passes, one that never finishes is given up, and a lost alert shows', async () => {
  const service = await brokenService()
  const { api, model, root } = await testPanel({ config: { alerts: { webhook: service.url } } })
  serveEmbeddings(model)
  const edits = [{ path: ['models', 'embedding'], value: ['main/vectors'] }]
  expect(await api.post('/checks/embedding', { edits })).toContain('main/vectors 给出了 64 维')

  const trickle = createServer((_request, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const timer = setInterval(() => response.write('data: {"choices":[{"index":0,"delta":{"content":"嗯"}}]}\n\n'), 10)
    response.on('close', () => clearInterval(timer))
  })
  await once(trickle.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => closeServer(trickle))
  const slow = [
    {
      path: ['models', 'providers', 'slow'],
      value: { protocol: 'openai', base_url: `http://127.0.0.1:${trickle.address().port}/v1` },
    },
    { path: ['models', 'timeout_seconds'], value: 0.3 },
  ]
  await expect(api.post('/checks/model', { edits: slow, model: 'slow/any' })).rejects.toThrow(/没有答完|没有动静/)

  const alerted = async (status) => {
    service.status = status
    await root.use(webhook).tell({ kind: 'disk', state: 'firing', message: '满了' })
    return (await api.get('/status')).health.find(({ kind }) => kind === 'outside')
  }
  expect(await alerted(401)).toMatchObject({ state: 'failing', reason: expect.stringMatching(/401.*怎么办/s) })
  expect(await alerted(200)).toMatchObject({ state: 'ok' })
})
