import fc from 'fast-check'
import { expect, test } from 'vitest'
import { speaker, testApp } from '../../../test/support/app.ts'
import { Failure } from '../../core/failure.ts'
import { registerSecret } from '../../core/secrets.ts'
import { qqAccount } from '../../qq/account.ts'
import { decode, encode } from './protobuf.ts'

const DENIED = /^\[失败:denied\]/
const base64 = (message) => Buffer.from(encode(message)).toString('base64')

test('call_api is no way round a lock, a switch or a group’s rule', async () => {
  const builtinTools = { unlock: ['call_api'], disabledTools: ['kick_member'], disabledCategories: ['qzone'] }
  const { sim, run, text } = await testApp({
    config: { builtinTools, groups: { 300002: { tools: { message: 'off' } } } },
  })
  const actions = `get_cookies get_cookies_async GET_CREDENTIALS get_clientkey send_packet .send_packet send_pb
    set_group_kick set_group_kick_rate_limited set_group_kick_members .handle_quick_operation send_qzone_msg group_poke`
  for (const action of actions.split(/\s+/)) expect(await text('call_api', { action }), action).toMatch(DENIED)
  const message = [{ type: 'image', data: { file: 'file:///etc/passwd' } }]
  for (const params of [
    { group_id: 300002, message: '嗨' },
    { group_id: 300001, message },
    { group_id: 300001, message: JSON.stringify(message) },
    { group_id: 300001, message: '[CQ:image,file=C:\\secret.png]' },
  ]) {
    expect(await text('call_api', { action: 'send_msg', params })).toMatch(DENIED)
  }
  expect(await text('call_api', { action: '../get_cookies' })).toMatch(/^\[失败:param\]/)
  expect(await text('send_pb_message', { action: 'get_status' })).toMatch(/denied.*默认锁定/)
  expect(sim.requests).toEqual([])
  expect(await run('call_api', { action: 'can_send_image' })).toEqual({ yes: true })
})

test('unlocked credentials still never reach a group through call_api', async () => {
  const { text } = await testApp({
    config: { builtinTools: { unlock: ['call_api', 'get_cookies', 'get_csrf_token'] } },
  })
  expect(await text('call_api', { action: 'get_credentials' })).toContain('skey')
  expect(await text('call_api', { action: 'get_credentials' }, speaker(20001))).toMatch(DENIED)
})

test.each(['snowluma', 'napcat', 'llonebot', 'lagrange'])('a packet goes out as hex on %s', async (dialect) => {
  const { sim, run, text } = await testApp({ dialect, config: { builtinTools: { unlock: ['send_protocol_packet'] } } })
  const cmd = 'OidbSvcTrpcTcp.0x88d_0'
  expect(await run('send_protocol_packet', { cmd, pb_data: '{"1":150}' })).toEqual({ cmd, bytes: 3, reply: { 1: 150 } })
  expect(Object.values(sim.requests.at(-1).params)).toEqual(expect.arrayContaining([cmd, '089601']))
  expect(await text('send_pb_message', { cmd, seq: 7 })).toMatch(/^\[失败:unsupported\]/)
  expect(await text('send_pb_message', { action: 'get_status' })).toMatch(/call_api 默认锁定/)
  expect(await text('send_pb_message', { cmd, group_id: 1 }, { via: 'http', role: 'owner', groups: [1] })).toMatch(
    DENIED,
  )
})

test('a message in a packet leaves through the outbox, and a secret does not leave', async () => {
  const config = { builtinTools: { unlock: ['call_api', 'send_protocol_packet'] } }
  const { sim, run, text, account } = await testApp({ config })
  const sent = []
  account.use(qqAccount).events.on('sent', ({ chat, segments }) => sent.push([chat.id, segments[0].data.text]))
  const cmd = 'MessageSvc.PbSendMsg'
  const saying = (words) =>
    Buffer.from(encode({ 1: { 2: { 1: 300001 } }, 3: { 1: { 2: { 1: { 1: words } } } } })).toString('hex')
  await run('send_protocol_packet', { cmd, pb_data: saying('一') })
  await run('call_api', { action: 'send_packet', params: { cmd, data: saying('二') } })
  registerSecret('sk-packet-0123456789abcdef')
  expect(await text('send_protocol_packet', { cmd, pb_data: saying('sk-packet-0123456789abcdef') })).toMatch(DENIED)
  expect([sent.flat(), sim.received('send_packet').length]).toEqual([[300001, '一', 300001, '二'], 2])
})

test('protobuf is decoded within limits, and a QQ message read from it', async () => {
  const { run, text } = await testApp()
  const message = { 1: 150, 2: ['你好', 'hex:ff00'], 3: { 1: { 2: 2 ** 40 } } }
  expect(await run('decode_protobuf', { data: base64(message) })).toEqual(message)
  expect(await run('decode_protobuf', { data: '08 96 01' })).toEqual({ 1: 150 })
  expect(await text('decode_protobuf', { data: 'EgVh' })).toMatch(/^\[失败:param\]/)
  let deep = Buffer.from([8, 1])
  for (let depth = 0; depth < 40; depth++) deep = Buffer.from([10, deep.length, ...deep])
  for (const bytes of [deep, Buffer.alloc(50_000, 8), Buffer.alloc(1_100_000, 1)]) {
    expect(await text('decode_protobuf', { data: bytes.toString('base64') })).toMatch(/^\[失败:limit\]/)
  }

  const head = { 1: 20003, 6: 1_798_000_000, 9: { 1: 300001, 4: '红红' } }
  const serialized = base64({ 1: head, 3: { 1: { 2: [{ 1: { 1: '看' } }, { 8: { 2: 'x' } }] } } })
  expect(await run('deserialize_message', { serialized })).toEqual({
    ...{ group_id: 300001, user_id: 20003, name: '红红' },
    ...{ time: new Date(1_798_000_000_000), text: '看[图片]' },
  })
  expect(await text('deserialize_message', { serialized: base64(message) })).toMatch(/^\[失败:param\]/)
})

test('no bytes make the decoder throw anything but a failure', () => {
  fc.assert(
    fc.property(fc.uint8Array({ max: 40, maxLength: 60 }), (bytes) => {
      try {
        JSON.stringify(decode(Buffer.from(bytes)))
      } catch (error) {
        expect(error).toBeInstanceOf(Failure)
      }
    }),
    { numRuns: 500 },
  )
  expect(decode(Buffer.from([0x12, 0x7f]))).toBeUndefined()
})
