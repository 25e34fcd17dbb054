import { createHmac } from 'node:crypto'
import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { WebSocket } from 'ws'
import { freePort } from '../../../../test/support/loopback.ts'
import { failureOf, testClient } from '../../../../test/support/onebot.ts'
import { recorded } from '../../../../test/support/recordings.ts'
import { testSimulator } from '../../../../test/support/simulator.ts'

const TOKEN = 'reverse-token'
const EVENT = JSON.stringify(recorded('napcat', 'event.group.text').event)
const sign = (body, key = TOKEN) => ({ 'x-signature': `sha1=${createHmac('sha1', key).update(body).digest('hex')}` })

async function listening() {
  const listen = `127.0.0.1:${await freePort()}`
  const connected = testClient({ listen, access_token: TOKEN })
  await connected.client.listen()
  return { ...connected, listen }
}

/** The handshake's HTTP status. */
async function dial(url, headers) {
  const socket = new WebSocket(url, { headers }).on('error', () => {})
  onTestFinished(() => socket.terminate())
  return Promise.race([once(socket, 'upgrade'), once(socket, 'unexpected-response')]).then(
    (args) => args.at(-1).statusCode,
  )
}

test('a reverse socket carries calls and events, whichever message format it uses', async () => {
  const { qq, events, listen } = await listening()
  expect(await failureOf(qq.api.getLogin())).toMatchObject({ kind: 'connect' })
  const sim = await testSimulator({ messageFormat: 'string' })
  await sim.connectReverse(`ws://${listen}/onebot/v11/ws`, { token: TOKEN })

  expect(await qq.api.getLogin()).toEqual({ user_id: 10001, nickname: '测试机器人' })
  sim.say({ groupId: 300001, userId: 20003, message: '[CQ:at,qq=all]' })
  await expect.poll(() => events[0]?.segments).toEqual([{ type: 'text', data: { text: '[CQ:at,qq=all]' } }])
})

test.each([
  [101, '/', { authorization: `Token ${TOKEN}` }],
  [101, `/?access_token=${TOKEN}`, {}],
  [401, '/', {}],
  [401, '/', { authorization: 'Bearer ' }],
  [403, '/', { authorization: 'Bearer wrong-token' }],
  [403, `/?access_token=${TOKEN}`, { origin: 'https://example.com' }],
])('a handshake gets %i at %s with %j', async (status, path, headers) => {
  const { listen, logged } = await listening()
  expect(await dial(`ws://${listen}${path}`, headers)).toBe(status)
  expect(logged.join()).not.toMatch(/reverse-token|wrong-token/)
})

test('a second account cannot take over a listener', async () => {
  const { listen } = await listening()
  const as = (selfId) => dial(`ws://${listen}`, { authorization: `Bearer ${TOKEN}`, 'x-self-id': selfId })
  expect([await as('10001'), await as('10001'), await as('10002')]).toEqual([101, 101, 409])
})

test.each([
  [204, sign(EVENT), EVENT],
  [204, { authorization: `Bearer ${TOKEN}` }, EVENT],
  [401, {}, EVENT],
  [403, sign(EVENT, 'wrong-token'), EVENT],
  [403, sign(EVENT), EVENT.replace('20003', '20001')],
  [403, { ...sign(EVENT), origin: 'null' }, EVENT],
  [400, sign('{'), '{'],
])('a posted event gets %i with %j', async (status, headers, body) => {
  const { listen, events } = await listening()
  const response = await fetch(`http://${listen}`, { method: 'POST', headers, body })
  expect([response.status, await response.text()]).toEqual([status, ''])
  await expect.poll(() => events).toHaveLength(status === 204 ? 1 : 0)
})

test('a port that is taken is a config failure', async () => {
  const { listen } = await listening()
  const failure = await failureOf(testClient({ listen, access_token: TOKEN }).client.listen())
  expect(failure).toMatchObject({ kind: 'config', message: expect.stringContaining('端口已被占用') })
})
