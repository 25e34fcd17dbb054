import { createHmac } from 'node:crypto'
import { json, text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { testHost } from '../../../test/support/app.ts'
import { loopbackServer } from '../../../test/support/loopback.ts'
import { testScope } from '../../../test/support/scope.ts'
import { configFile } from '../../core/config-file.ts'
import { maskSecrets } from '../../core/secrets.ts'
import { models } from '../../llm/models.ts'
import { payloadFor, webhook } from './webhook.ts'

/** `statuses` answer the first requests; the rest get 200. */
async function receiver(...statuses) {
  const bodies = []
  const { url } = await loopbackServer(async (request, response) => {
    bodies.push(await json(request))
    response.writeHead(statuses.shift() ?? 200).end()
  })
  return { url: `${url}/hook/0123456789`, bodies, told: () => bodies.map(({ kind, state }) => `${kind} ${state}`) }
}

test('an account whose heartbeats say offline, and then stop, is one incident with one recovery', async () => {
  const { url, told, bodies } = await receiver()
  const { sim, root } = await testHost({ heartbeatMs: 20, config: { alerts: { min_free_mb: 0 } } })
  expect(() => root.use(configFile).save([{ path: ['alerts', 'offline_seconds'], value: 9_999_999 }])).toThrow('86400')
  root.use(configFile).save([{ path: ['alerts'], value: { webhook: url, offline_seconds: 0.05, min_free_mb: 0 } }])
  sim.setOnline(false)
  await expect.poll(told).toEqual(['offline firing'])
  expect(bodies[0].text).toMatch(/10001 离线了.*掉线/)
  sim.dropConnections()
  await expect.poll(() => sim.connections).toBe(1)
  sim.setOnline(true)
  await expect.poll(told).toEqual(['offline firing', 'offline recovered'])
  expect(maskSecrets(url)).toBe('***')
})

test('a refused key is told once however many requests it fails, and so is its recovery', async () => {
  const { url, told } = await receiver()
  let status = 401
  const provider = await loopbackServer((_request, response) => {
    const reply = { choices: [{ index: 0, message: { role: 'assistant', content: '好' }, finish_reason: 'stop' }] }
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(status === 200 ? reply : {}))
  })
  const providers = { main: { protocol: 'openai', base_url: provider.url, api_key: 'sk-refused-key' } }
  const config = { alerts: { webhook: url, min_free_mb: 0 }, models: { providers, chat: ['main/m'] } }
  const { account } = await testHost({ config })
  const ask = () => account.use(models).ask({ text: '在吗' }, { payer: { selfId: 10001 } })
  for (let round = 0; round < 3; round++) await expect(ask()).rejects.toThrow()
  status = 200
  await ask()
  await expect.poll(told).toEqual(['model firing', 'model recovered'])
})

test('a low disk is told once, and again when there is room', async () => {
  const { url, told } = await receiver()
  const { root } = await testHost({ config: { alerts: { webhook: url, min_free_mb: 2 ** 40 } } })
  const limit = (value) => root.use(configFile).save([{ path: ['alerts', 'min_free_mb'], value }])
  await expect.poll(told).toEqual(['disk firing'])
  limit(2 ** 41)
  limit(0)
  await expect.poll(told).toEqual(['disk firing', 'disk recovered'])
})

test('tries again after a passing fault but not after a refusal, and keeps the order', async () => {
  const { url, told } = await receiver(503, 200, 404)
  const scope = testScope({ alerts: { webhook: url } })
  scope.use(webhook).tell({ kind: 'disk', state: 'firing', message: '' })
  await scope.use(webhook).tell({ kind: 'disk', state: 'recovered', message: '' })
  expect(told()).toEqual(['disk firing', 'disk firing', 'disk recovered'])
  expect(scope.logged.at(-1)).toContain('HTTP 404')
})

test.each([
  [{ errcode: 410100 }, /稍后重试/],
  [{ errcode: 660026, errmsg: 'sending too many messages per minute' }, /稍后重试/],
  [{ code: 9499, msg: 'too many request' }, /稍后重试/],
  [{ code: 9499, msg: 'Bad Request' }, /^(?!.*稍后重试).*Bad Request/s],
  [{ errcode: 310000 }, /^(?!.*稍后重试).*关键词 baibao/s],
])('a robot that answers %j with status 200 has not taken the alert', async (reply, logged) => {
  const { url } = await loopbackServer((_request, response) => response.end(JSON.stringify(reply)))
  const scope = testScope({ alerts: { webhook: url } })
  scope.use(webhook).tell({ kind: 'disk', state: 'firing', message: '' })
  await expect.poll(() => scope.logged[0]).toMatch(logged)
})

test('follows a redirect that keeps the alert, and reports one that would drop it', async () => {
  const arrived = []
  const { url } = await loopbackServer((request, response) => {
    if (request.url === '/new') arrived.push(request.method)
    response.writeHead(Number(request.url.slice(1)) || 200, { location: '/new' }).end()
  })
  const [kept, dropped] = [308, 301].map((status) => testScope({ alerts: { webhook: `${url}/${status}` } }))
  for (const scope of [kept, dropped]) await scope.use(webhook).tell({ kind: 'disk', state: 'firing', message: '' })
  expect([arrived, kept.logged, dropped.logged]).toEqual([['POST'], [], [expect.stringContaining('跳转')]])
})

test('writes the shape that a chat service’s robot takes', () => {
  const shape = (url) => payloadFor(url, { kind: 'disk', state: 'firing', message: '满了' }, new Date())
  expect(shape('https://oapi.dingtalk.com/robot/send')).toEqual({ msgtype: 'text', text: { content: 'baibao：满了' } })
  expect(shape('https://open.feishu.cn/hook')).toEqual({ msg_type: 'text', content: { text: 'baibao：满了' } })
  const long = payloadFor('https://qyapi.weixin.qq.com/', { message: '满'.repeat(1000) }, new Date())
  expect(Buffer.byteLength(long.text.content)).toBeLessThanOrEqual(2048)
})

test('with a secret, the receiver can check who sent an alert', async () => {
  const secret = 'signing-secret-0042'
  let isGenuine = false
  const { url } = await loopbackServer(async (request, response) => {
    const digest = createHmac('sha256', secret)
      .update(await text(request))
      .digest('hex')
    isGenuine = request.headers['x-baibao-signature'] === `sha256=${digest}`
    response.end()
  })
  const { root } = await testHost({ config: { alerts: { webhook: `${url}/hook/signed`, secret, min_free_mb: 0 } } })
  await root.use(webhook).tell({ kind: 'disk', state: 'firing', message: '满了' })
  expect(isGenuine).toBe(true)
})
