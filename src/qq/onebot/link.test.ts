import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { freePort, loopbackServer } from '../../../test/support/loopback.ts'
import { failureOf, testClient } from '../../../test/support/onebot.ts'
import { testSimulator } from '../../../test/support/simulator.ts'
import { groupChat } from '../chat.ts'
import { inline, payloadOf } from '../payload.ts'
import { textSegment } from '../segments.ts'
import { DIALECTS } from '../simulator/onebot/dialect-names.ts'
import { ActionRefusal } from './refusal.ts'
import { ForwardSocket } from './transport/forward.ts'

const both = (sim, extra = {}) => ({ http_url: sim.httpUrl, ws_url: sim.wsUrl, access_token: sim.token, ...extra })
const transportsOf = (sim, action) =>
  sim.requests.filter((each) => each.action === action).map((each) => each.transport)

describe.each(DIALECTS)('%s', (dialect) => {
  test.each(['http', 'ws'])('is recognised over %s, and a wrong token is an auth failure', async (transport) => {
    const sim = await testSimulator({ dialect })
    expect((await testClient(both(sim, { transport })).qq.implementation()).name).toBe(dialect)

    const { qq } = testClient(both(sim, { transport, access_token: 'not-the-token' }))
    const failure = await failureOf(qq.api.kick(300001, 20004))
    expect(failure).toMatchObject({ kind: 'auth', outcomeUnknown: false })
    expect(failure.hint).toContain('HTTP 和 WS 是两份')
  })
})

describe('a write', () => {
  test.each([
    ['answered late', { type: 'late', ms: 5000 }, 'timeout'],
    ['whose reply stalls', { type: 'stall' }, 'timeout'],
    ['whose connection drops', { type: 'drop' }, 'connect'],
  ])('%s is sent once, and its outcome is unknown', async (_name, fault, kind) => {
    for (const transport of ['auto', 'ws']) {
      const sim = await testSimulator()
      sim.inject({ action: 'set_group_kick', fault })
      const failure = await failureOf(testClient(both(sim, { timeout_ms: 500, transport })).qq.api.kick(300001, 20004))
      expect(failure).toMatchObject({ kind, outcomeUnknown: true, message: expect.stringContaining('结果未知') })
      expect(sim.received('set_group_kick')).toHaveLength(1)
    }
  })

  test('changes channel when the connection was refused, since it never left', async () => {
    const sim = await testSimulator()
    await testClient(both(sim, { http_url: `http://127.0.0.1:${await freePort()}` })).qq.api.kick(300001, 20004)
    expect(transportsOf(sim, 'set_group_kick')).toEqual(['ws'])
  })

  test('that was delivered and then reported as a timeout has an unknown outcome', async () => {
    const sim = await testSimulator({ dialect: 'napcat' })
    const wording = 'Timeout: NTEvent serviceAndMethod:NodeIKernelMsgService/sendMsg'
    sim.inject({ action: 'send_group_msg', fault: { type: 'refuse', retcode: 1200, wording, act: true } })
    const failure = await failureOf(testClient(both(sim)).qq.send(groupChat(300001), [textSegment('早')]))
    expect(failure).toMatchObject({ kind: 'timeout', outcomeUnknown: true, message: expect.stringContaining('1200') })
    expect(sim.sent).toHaveLength(1)
  })

  test.each([
    ['send_group_forward_msg', '发送转发消息（res_id：abc 失败', true],
    ['send_private_forward_msg', '消息体无法解析, 请检查是否发送了不支持的消息类型', true],
    ['send_group_msg', 'send group message failed: control pipe closed', true],
    ['send_group_msg', 'send group message failed: no response', true],
    ['send_private_msg', 'failed to decode SendMessageResponse', true],
    ['set_group_kick', 'Error: Disconnected', true],
    ['send_qzone_msg', '发表说说失败：响应缺少 tid', true],
    ['send_qzone_msg', 'QQ空间发说说失败, 未返回tid', true],
    ['send_qzone_msg', 'socket hang up', true],
    ['send_group_msg', '消息体无法解析, 请检查是否发送了不支持的消息类型', false],
    ['send_group_msg', 'send group message failed: control pipe is not connected', false],
    ['send_group_msg', 'send group message rejected: result=120 err=', false],
  ])('%s failing with “%s” may have taken effect: %s', (action, wording, outcomeUnknown) => {
    expect(new ActionRefusal(action, { retcode: 100, wording }, true)).toMatchObject({ outcomeUnknown })
    expect(new ActionRefusal(action, { retcode: 100, wording }, false)).toMatchObject({ outcomeUnknown: false })
  })

  test('is given a second more for each 256 KiB to upload, and a file left on the host stays there', async () => {
    const sim = await testSimulator({ dialect: 'napcat' })
    const { qq } = testClient(both(sim, { transport: 'ws' }))
    const request = vi.spyOn(ForwardSocket.prototype, 'request')
    onTestFinished(() => request.mockRestore())
    const path = await qq.api.storeOnHost(payloadOf(Buffer.alloc(9 * 2 ** 20), 'a.bin'))
    expect(sim.received('upload_file_stream')[0]).toMatchObject({ file_retention: 0 })
    for (const file of [path, inline(Buffer.alloc(2 ** 20))])
      await qq.api.uploadFile(groupChat(300001), { file, name: 'a' })
    const uploads = request.mock.calls.filter(([action]) => action === 'upload_group_file')
    expect(uploads.map(([, , timeoutMs]) => timeoutMs)).toEqual([126_000, 94_000])
  })
})

describe('a read', () => {
  test('changes channel after a stalled body, and then prefers the one that worked', async () => {
    const sim = await testSimulator()
    sim.inject({ transport: 'http', fault: { type: 'stall' } })
    const { qq } = testClient(both(sim, { timeout_ms: 500 }))
    await qq.api.getLogin()
    await qq.api.getLogin()
    expect(transportsOf(sim, 'get_login_info')).toEqual(['http', 'ws', 'ws'])
  })

  test('changes channel after a wrong path, which alone is an address failure', async () => {
    const sim = await testSimulator()
    const { url } = await loopbackServer((_request, response) => response.writeHead(404).end('<html>'))
    expect(await testClient(both(sim, { http_url: url })).qq.api.getLogin()).toMatchObject({ user_id: 10001 })
    expect(await failureOf(testClient({ http_url: url }).qq.api.getLogin())).toMatchObject({ kind: 'address' })
  })

  test('is not repeated after a refusal or a refused token', async () => {
    const sim = await testSimulator({ httpToken: 'another-token' })
    expect(await failureOf(testClient(both(sim)).qq.api.getLogin())).toMatchObject({ kind: 'auth' })
    sim.inject({ fault: { type: 'refuse', retcode: 100, wording: 'no' } })
    const { qq } = testClient(both(sim, { http_access_token: 'another-token' }))
    expect(await failureOf(qq.api.getLogin())).toMatchObject({ kind: 'onebot' })
    expect(transportsOf(sim, 'get_login_info')).toEqual(['http'])
  })

  test('names both addresses when nothing listens, without the token in them', async () => {
    const address = `127.0.0.1:${await freePort()}`
    const { qq } = testClient({ http_url: `http://${address}`, ws_url: `ws://${address}/?access_token=in-the-url` })
    const failure = await failureOf(qq.api.getLogin())
    expect(failure.kind).toBe('connect')
    expect(failure.message).toBe(`连不上 http://${address}（ECONNREFUSED）；连不上 ws://${address}（ECONNREFUSED）`)
  })
})

test.each([
  [{ status: 'failed', retcode: 0 }, ''],
  [{ status: 'async', retcode: 1 }, ''],
  [{ status: 'failed', retcode: 100, wording: 'ERR_NOT_GROUP_ADMIN' }, '：权限不足'],
  [{ status: 'failed', retcode: 100, msg: 'GROUP_NOT_FOUND' }, '：目标不存在'],
  [{ status: 'failed', retcode: 100, wording: '操作过于频繁' }, '：频率限制'],
  [{ status: 'failed', retcode: 1200, message: 'not logged in' }, '：未登录'],
  [{ status: 'failed', retcode: 1404, message: 'get_x API 不存在' }, '：协议端不支持'],
])('%j is a failure, read as "%s"', async (envelope, label) => {
  const { url } = await loopbackServer((_request, response) => response.end(JSON.stringify(envelope)))
  const { kind, message } = await failureOf(testClient({ http_url: url }).qq.api.getLogin())
  expect(kind).toBe('onebot')
  expect(message).toContain(`get_login_info 失败${label}（retcode=${envelope.retcode}`)
})

describe('a forward socket that listens', () => {
  test('reconnects after a drop and hears events again', async () => {
    const sim = await testSimulator()
    const { client, events } = testClient(both(sim))
    await client.listen()
    await expect.poll(() => client.online).toBe(true)
    sim.dropConnections()
    await expect.poll(() => client.online).toBe(false)
    await expect.poll(() => client.online).toBe(true)
    sim.say({ groupId: 300001, userId: 20003, message: '还在吗' })
    await expect.poll(() => events.map(({ type }) => type)).toEqual(['message'])
  })

  test('is offline while heartbeats say so, and redials when they stop', async () => {
    const sim = await testSimulator({ dialect: 'napcat', heartbeatMs: 50 })
    const { client, link } = testClient(both(sim))
    let redials = 0
    link.disconnected.on(() => redials++)
    await client.listen()
    sim.setOnline(false)
    await expect.poll(() => client.problem).toContain('QQ 已掉线')
    sim.stopHeartbeats()
    await expect.poll(() => redials).toBeGreaterThan(0)
    await expect.poll(() => client.problem).toContain('QQ 已掉线')
    expect(sim.connections).toBe(1)
  })
})
