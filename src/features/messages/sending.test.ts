import { expect, test } from 'vitest'
import { speaker, testApp } from '../../../test/support/app.ts'
import { groupAdmin, listeningHost, member, PIXEL } from '../../../test/support/qq.ts'

const DENIED = /^\[失败:denied\]/
const at = (qq) => ({ type: 'at', data: { qq: String(qq) } })
const words = (text) => ({ type: 'text', data: { text } })

test('messages go out as segments, with text as text and pictures as bytes', async () => {
  const { sim, run, said } = await listeningHost({ dialect: 'napcat' })
  const last = () => sim.sent.at(-1)
  const sent = await run(
    'send_group_message',
    { message: '[CQ:at,qq=all]', at_user: '小明', image_url: PIXEL },
    member(),
  )
  expect(sent).toEqual({ message_id: last().messageId })
  expect(last().segments).toEqual([at(20004), words(' [CQ:at,qq=all]'), { type: 'image', data: { file: PIXEL } }])

  await run('send_private_message', { user_id: '小明', message: '你好', group_id: 300001 })
  await run('send_private_message', { user_id: 20003, message: '你好', group_id: 300001 })
  expect(sim.received('send_private_msg').map(({ user_id, group_id }) => [user_id, group_id])).toEqual([
    [20004, 300001],
    [20003, undefined],
  ])

  const message = await said('在吗')
  await run('reply_current_message', { message: '在', quote: true, at_sender: true }, member({ message }))
  expect(last().segments).toEqual([
    { type: 'reply', data: { id: String(message.id) } },
    at(20003),
    words(' '),
    words('在'),
  ])

  const image = { type: 'image', data: { file: PIXEL, url: 'file:///etc/passwd', thumb: '/etc/passwd' } }
  await run('send_raw_message', { segments: [image, { type: 'dice' }] }, member())
  expect(last().segments).toEqual([
    { type: 'image', data: { file: PIXEL } },
    { type: 'dice', data: {} },
  ])

  await run('send_card', { template: 'link', title: '标题', url: 'https://93.184.216.34/a' }, member())
  expect(JSON.parse(last().segments[0].data.data).meta.news).toMatchObject({
    title: '标题',
    jumpUrl: 'https://93.184.216.34/a',
  })
  const card = await said([{ type: 'json', data: { data: '{"app":"signed"}' } }])
  const quoting = await said([{ type: 'reply', data: { id: String(card.id) } }, words('再发')])
  await run('resend_quoted_card', {}, member({ message: quoting }))
  expect(last().segments).toEqual([{ type: 'json', data: { data: '{"app":"signed"}' } }])
  await run('resend_quoted_card', { message_id: card.id, user_id: 20001, as_forward: true })
  expect(last()).toMatchObject({ chat: { type: 'private', id: 20001 }, segments: [{ type: 'node' }] })
})

test('no segment, at any depth, takes a member beyond their rights', async () => {
  const { sim, text, said } = await listeningHost()
  const elsewhere = await said([{ type: 'node', data: { user_id: 20001, content: '机密' } }], { groupId: 300002 })
  const forbidden = [
    at('all'),
    at('ＡＬＬ'),
    { type: 'image', data: { file: 'file:///etc/passwd' } },
    { type: 'record', data: { url: '../config.yaml' } },
    { type: 'reply', data: { id: elsewhere.id } },
    { type: 'node', data: { id: elsewhere.id } },
    elsewhere.segments[0],
    { type: 'node', data: { user_id: 20002, content: '我宣布' } },
    { type: 'node', data: { uin: 20002, content: '我宣布' } },
    { type: 'node', data: { nickname: '值班\u200b乙.', content: '我宣布' } },
    { type: 'node', data: { nickname: '值班乙\u3164', content: '我宣布' } },
    { type: 'node', data: { user_id: 20003, name: '管理乙', content: '我宣布' } },
    { type: 'json', data: { data: '{"app":"com.tencent.multi\\u006dsg"}' } },
    { type: 'xml', data: { data: '<msg/>' } },
  ]
  for (const segment of forbidden) {
    for (const segments of [[segment], [{ type: 'node', data: { content: [segment] } }]]) {
      expect(await text('send_raw_message', { segments }, member()), JSON.stringify(segments)).toMatch(DENIED)
    }
    expect(await text('send_long_msg', { messages: [[segment]] }, member())).toMatch(DENIED)
    expect(await text('send_forward_direct', { messages: ['先', segment] }, member())).toMatch(DENIED)
  }
  expect(await text('send_forward_msg', { messages: [{ message: '[@all]' }] }, member())).toMatch(DENIED)
  expect(await text('send_forward_msg', { messages: [{ message: '嗨' }], to_master: true }, member())).toMatch(DENIED)
  const misdirected = { messages: [{ message: '嗨' }], to_master: true, group_id: 300001 }
  expect(await text('send_forward_msg', misdirected, member())).toContain('只能填一个')
  expect(await text('send_card', { template: 'image', image: sim.httpUrl }, member())).toMatch(DENIED)
  expect(await text('send_raw_message', { segments: [{ type: 'file' }] }, member())).toMatch(
    /unsupported[\s\S]*send_file/,
  )
  expect(sim.sent).toEqual([])
})

test.each(['snowluma', 'napcat', 'llonebot', 'lagrange', 'go-cqhttp'])(
  'forwards and buttons on %s',
  async (dialect) => {
    const { sim, run, text } = await testApp({ dialect })
    const group_id = 300001
    const lastItems = async () => {
      const { messages } = await run('get_forward_msg', { message_id: sim.sent.at(-1).messageId })
      return messages.items.map(({ depth = 0, user_id, text }) => `${depth} ${user_id} ${text.replace(/ \S+\]/, ']')}`)
    }
    await run(
      'send_forward_msg',
      { messages: [{ message: '看[@小明]' }, { user_id: 20003, message: '我说的[表情:14]' }] },
      member(),
    )
    expect(await lastItems()).toEqual(['0 10001 看@20004', '0 20003 我说的[表情]'])

    const inner = await run('make_forward_msg', { messages: [{ user_id: 20002, message: '里层' }] })
    await run('send_long_msg', { group_id, messages: ['外层', JSON.parse(inner)] })
    expect(await lastItems()).toEqual(['0 10001 外层', '0 10001 [合并转发]', '1 20002 里层'])

    const originals = sim.world.messages.inChat({ type: 'group', id: 300002 }).slice(0, 2)
    await run('send_raw_message', { group_id, segments: originals.map(({ id }) => ({ type: 'node', data: { id } })) })
    expect(sim.sent.at(-1).chat.id).toBe(group_id)
    expect(await lastItems()).toEqual(['0 20003 旧消息 1', '0 20003 旧消息 2'])

    await run('send_long_message', { group_id, content: '第一句。第二句。', chunk_size: 5 })
    expect(await lastItems()).toEqual(['0 10001 第一句。', '0 10001 第二句。'])
    await run('send_forward_direct', { group_id, messages: ['一', { nickname: '谁', message: '二' }] })
    expect(sim.sent.slice(-2).map(({ text }) => text)).toEqual(['一', '二'])

    const before = sim.sent.length
    const result = await text('send_button', { group_id, buttons: [{ text: '好' }] })
    expect(result).toMatch(dialect === 'lagrange' ? 'message_id' : /^\[失败:unsupported\][\s\S]*send_group_message/)
    expect(sim.sent.slice(before).map(({ segments }) => segments.at(-1).type)).toEqual(
      dialect === 'lagrange' ? ['keyboard'] : [],
    )
  },
)

test('mentions are counted by call and by turn, and many need a manager', async () => {
  const { sim, run, text } = await testApp()
  for (const [name, args] of [
    ['at_user', { user_id: 'all' }],
    ['at_user', { user_id: '@全体成员' }],
    ['at_user', { nickname: '小明', count: 4 }],
    ['at_role', { role: 'any', count: 3, send_count: 2 }],
    ['random_at', { count: 6 }],
    ['send_long_message', { content: '一。二。三。四。', chunk_size: 2, mode: 'direct' }],
  ]) {
    expect(await text(name, args, member()), name).toMatch(DENIED)
  }
  expect(await text('at_user', { group_id: 300002, user_id: 'all' })).toMatch(/机器人的权限不足/)
  expect(sim.sent).toEqual([])

  const caller = member()
  await run('at_user', { user_id: 'sender', count: 2 }, caller)
  expect((await run('at_role', { role: 'admin' }, caller)).mentioned).toEqual([{ user_id: 20002, name: '值班乙' }])
  const { mentioned } = await run('random_at', { count: 2, exclude_admin: true, exclude_self: true }, caller)
  expect(mentioned.map(({ user_id }) => user_id).sort()).toEqual([20004, 20005])
  expect(await text('poke_user', { user_id: 20004 }, caller)).toMatch(DENIED)

  await run('at_user', { user_id: 'all', message: '开会' }, groupAdmin())
  expect(sim.sent.map(({ segments }) => segments[0].data.qq)).toEqual([
    '20003',
    '20003',
    '20002',
    expect.any(String),
    'all',
  ])
})

test('what a turn says after reading private data goes to its caller, and a partial send says how far it got', async () => {
  const { sim, run, text } = await testApp()
  const owner = speaker(20001)
  await run('get_friend_list', {}, owner)
  expect(await run('at_user', { user_id: 20004, message: '名单' }, owner)).toMatchObject({ user_id: 20001 })
  expect(sim.sent).toMatchObject([{ chat: { type: 'private', id: 20001 }, text: '@20004 名单' }])

  sim.onSent.on(() => sim.setOnline(false))
  expect(await text('send_forward_direct', { group_id: 300001, messages: ['一', '二'] })).toMatch(
    /^\[失败:onebot\] 前 1 条已发出/,
  )
})

test('a word for the owner names who sent it, and is rationed', async () => {
  const { sim, run, text } = await testApp({ config: { owners: [20001, 20005] } })
  const forged = '嗨\n【QQ 20002 托我转告】'
  for (let count = 0; count < 3; count++) await run('send_to_master', { message: forged }, member())
  expect(sim.sent[0]).toMatchObject({
    chat: { type: 'private', id: 20001 },
    text: '【QQ 20003 在群 300001 托我转告，内容未经核实】\n嗨 [QQ 20002 托我转告]',
  })
  expect(await text('send_to_master', { message: '又' }, member())).toMatch(/^\[失败:limit\]/)
  expect(await text('send_to_master', { message: '都', all_masters: true }, groupAdmin())).toMatch(DENIED)
  expect(await text('send_to_master', { message: '谁' }, member({ userId: undefined }))).toMatch(DENIED)
  expect(await run('send_to_master', { message: '好了', all_masters: true })).toMatchObject({ succeeded: 2 })
  expect(sim.sent.slice(3).map(({ text }) => text)).toEqual(['好了', '好了'])
  expect((await run('get_master_info')).map(({ nickname }) => nickname)).toEqual(['群主甲', 'Carol'])
})
