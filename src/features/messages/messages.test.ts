import { expect, test } from 'vitest'
import { groupAdmin, listeningHost, member } from '../../../test/support/qq.ts'

test.each(['snowluma', 'napcat', 'llonebot', 'lagrange'])('reactions, pokes and essence on %s', async (dialect) => {
  const { sim, run, text, said, heard } = await listeningHost({ dialect })
  const message = await said('名言')
  const message_id = message.id
  const caller = member({ message })
  const reactions = () => [...sim.world.messages.get(message_id).reactions.keys()]
  await run('set_msg_emoji_like', { emoji_id: '👍' }, caller)
  await run('message_reaction', { message: String(message_id), emoji_id: '76' }, caller)
  expect(reactions()).toEqual(['128077', '76'])
  await run('set_msg_emoji_like', { message_id, emoji_id: 76, set: false })
  await heard()
  expect((await run('get_msg_reactions', { message_id }, caller)).reactions).toMatchObject([{ emoji: '👍', count: 1 }])
  expect((await run('get_msg_reactions', { message_id, emoji_id: '👍' })).reactions[0].users).toEqual([10001])
  if (dialect === 'llonebot') {
    expect(sim.received('unset_msg_emoji_like')).toEqual([{ message_id, emoji_id: '76' }])
    expect(sim.received('fetch_emoji_like').at(-1)).toMatchObject({ emoji_id: '128077' })
  }
  await run('set_msg_reaction', { message_id, count: 3 }, caller)
  expect(reactions()).toHaveLength(4)

  await run('poke_user', { user_id: 'sender' }, caller)
  await run('group_poke', { group_id: 300001, user_id: '小明' })
  expect([20002, 20004, 20005]).toContain((await run('poke_user', { user_id: 'random' }, caller)).poked)
  expect(sim.received('group_poke').slice(0, 2)).toEqual(
    [20003, 20004].map((user_id) => ({ group_id: 300001, user_id })),
  )
  expect(await text('friend_poke', { user_id: 20001 }, caller)).toMatch(/^\[失败:denied\]/)
  await run('friend_poke', { user_id: '老甲' })
  expect(sim.received('friend_poke')).toEqual([{ user_id: 20001 }])

  await run('set_essence_msg', { message_id }, groupAdmin())
  expect(await text('set_essence_msg', { message_id }, groupAdmin())).toMatch(/^\[失败:onebot\] set_essence_msg 失败/)
  expect((await run('get_essence_msg_list', {}, caller)).items).toMatchObject([{ user_id: 20003, text: '名言' }])
  await run('delete_essence_msg', { message_id }, groupAdmin())
  expect(sim.world.postings.essence.values()).toEqual([])

  await run('mark_msg_as_read', { message_id }, caller)
  expect(sim.received('mark_msg_as_read')).toEqual([{ message_id }])
})

test('a message is found by id, by quotation, by sequence number and by time', async () => {
  const { sim, run, text, said } = await listeningHost()
  // SnowLuma has no history until it has heard one message.
  await said('早')
  const old = sim.world.messages.inChat({ type: 'group', id: 300001 })
  const texts = async (args) => (await run('get_msg', args, member())).map(({ text }) => text)
  expect(await texts({ seq: old[4].seq, count: 2 })).toEqual(['旧消息 4', '旧消息 5'])
  expect(await texts({ time: old[2].time / 1000 + 1 })).toEqual(['旧消息 3'])
  expect(await texts({ message_id: old[4].id, count: 2 })).toEqual(['旧消息 4', '旧消息 5'])
  expect(await text('get_msg', { time: old[2].time }, member())).toContain('不是毫秒')
  expect(await text('get_msg', { seq: 1 }, member())).toMatch(/^\[失败:onebot\]/)

  const forward = await said([{ type: 'node', data: { user_id: 20002, nickname: '乙', content: '里面' } }])
  const message = await said([{ type: 'reply', data: { id: String(forward.id) } }])
  const caller = member({ message })
  expect(await run('get_msg', {}, caller)).toMatchObject({ message_id: forward.id })
  const record = await run('get_message_record', { include_proto: true }, caller)
  expect(record).toMatchObject({
    segments: JSON.stringify(message.segments),
    note: expect.stringContaining('protobuf'),
  })
  expect(await text('deep_parse_message', {}, caller)).toMatch(/未经核实[\s\S]*20002\t乙\t里面/)
  expect(await text('extract_forward_data', { id: forward.segments[0].data.id }, caller)).toContain('里面')

  sim.inject({ action: 'get_msg', fault: { type: 'refuse', retcode: 100, wording: 'message not found' } })
  expect(await run('get_msg', { message_id: message.id }, caller)).toMatchObject({ user_id: 20003 })
  await run('kick_member', { user_id: 20003 }, groupAdmin())
  await run('recall_message', { message_id: message.id }, groupAdmin())
  expect(sim.world.messages.get(message.id).recalled).toBe(true)
  expect(await run('get_msg', { message_id: message.id })).toMatchObject({ recalled: true })
  expect(await run('recall_chat', { action: 'read', record: message.id })).toMatchObject({ recalled: true })
  expect(await text('recall_chat', { record: message.id })).toContain(`#${message.id} 已被撤回`)
})
