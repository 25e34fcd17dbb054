import { randomBytes } from 'node:crypto'
import { describe, expect, it } from 'vitest'
import { rawCall, rawSocket, testSimulator } from '../../../../../test/support/simulator.ts'
import { atSegment, plainText, textSegment, toSegments } from '../../../segments.ts'
import { DIALECTS } from '../dialect-names.ts'

const G = 300001
const node = (content) => ({ type: 'node', data: { user_id: '20003', nickname: '小红', content } })
const download = async (url) => Buffer.from(await (await fetch(url)).arrayBuffer())

// Napuketto takes no action in the path, and is held to its recording instead.
describe.each(DIALECTS.filter((name) => name !== 'napuketto'))('%s', (dialect) => {
  const on = (...dialects) => dialects.includes(dialect)
  const start = async () => {
    const sim = await testSimulator({ dialect })
    const succeeds = async (action, params) => (await rawCall(sim, action, params)).status === 'ok'
    const data = async (action, params?) => (await rawCall(sim, action, params)).data
    return { sim, succeeds, data }
  }

  it('has its own name and retcodes', async () => {
    const { sim, data } = await start()
    const retcode = async (action, params) => (await rawCall(sim, action, params)).retcode
    expect([
      (await data('get_version_info')).app_name,
      await retcode('no_such_action', {}),
      await retcode('get_msg', {}),
      await retcode('get_msg', { message_id: 1 }),
    ]).toEqual(
      {
        snowluma: ['SnowLuma', 1404, 1400, 100],
        napcat: ['NapCat.Onebot', 200, 400, 200],
        llonebot: ['LLOneBot', 404, 400, 200],
        lagrange: ['Lagrange.OneBot', 404, 200, 200],
        'go-cqhttp': ['go-cqhttp', 404, 100, 100],
      }[dialect],
    )
    expect((await rawCall(sim, 'get_cookies', { domain: 'qun.qq.com' })).status).toBe(on('go-cqhttp') ? 'failed' : 'ok')
  })

  it('has its own defaults', async () => {
    const { sim, data } = await start()
    await data('set_group_ban', { group_id: G, user_id: 20004 })
    await data('set_group_admin', { group_id: G, user_id: 20002 })
    await data('set_group_whole_ban', { group_id: G })
    expect(sim.world.member(G, 20004).mutedUntil > Date.now()).toBe(!on('napcat', 'lagrange'))
    expect(sim.world.member(G, 20002).role).toBe(on('napcat', 'lagrange') ? 'member' : 'admin')
    expect(sim.world.group(G).wholeMuted).toBe(!on('lagrange'))
  })

  it('changes nothing without the rank, whatever it answers', async () => {
    const { sim, succeeds } = await start()
    const before = structuredClone(sim.world.group(300002))
    const params = {
      group_id: 300002,
      user_id: 20004,
      duration: 60,
      enable: true,
      card: 'x',
      group_name: 'x',
      special_title: 'x',
    }
    const claimed = []
    for (const job of ['kick', 'admin', 'ban', 'card', 'whole_ban', 'name', 'special_title']) {
      if (await succeeds(`set_group_${job}`, params)) claimed.push(job)
    }
    const unchecked = {
      napcat: ['kick', 'admin', 'special_title'],
      lagrange: ['kick', 'admin', 'ban', 'card', 'whole_ban', 'name'],
      'go-cqhttp': ['card', 'whole_ban', 'name', 'special_title'],
    }
    expect(claimed).toEqual(unchecked[dialect] ?? [])
    expect(structuredClone(sim.world.group(300002))).toEqual(before)
  })

  it('sends the notices that the bot’s own actions cause', async () => {
    const { sim, data } = await start()
    const messageId = sim.say({ groupId: G, userId: 20004, message: '广告' })
    const [join, friend] = [sim.requestJoin({ groupId: G, userId: 20009 }), sim.requestFriend({ userId: 20009 })]
    const { drain } = await rawSocket(sim)
    await drain()
    await data('delete_msg', { message_id: messageId })
    await data('set_group_ban', { group_id: G, user_id: 20004, duration: 60 })
    await data('set_group_kick', { group_id: G, user_id: 20004 })
    await data('set_group_add_request', { flag: join, sub_type: 'add' })
    await data('set_friend_add_request', { flag: friend })
    expect(await drain()).toMatchObject([
      { notice_type: 'group_recall', message_id: messageId, user_id: 20004, operator_id: 10001 },
      { notice_type: 'group_ban', sub_type: 'ban', duration: 60, user_id: 20004, operator_id: 10001 },
      { notice_type: 'group_decrease', sub_type: 'kick', user_id: 20004, operator_id: 10001 },
      { notice_type: 'group_increase', user_id: 20009 },
      { notice_type: 'friend_add', user_id: 20009 },
    ])
    expect((await data('get_group_member_list', { group_id: G })).map(({ user_id }) => user_id)).toEqual([
      10001, 20002, 20003, 20005, 20009,
    ])
  })

  it('lets the bot speak unless it is muted', async () => {
    const { sim, data, succeeds } = await start()
    const params = { group_id: 300002, message: [atSegment(20003), textSegment(' [CQ:at,qq=all]')] }
    const { message_id } = await data('send_group_msg', params)
    sim.world.group(300002).wholeMuted = true
    expect(await succeeds('send_group_msg', params)).toBe(false)
    sim.world.member(300002, 10001).role = 'admin'
    sim.cause.mute({ groupId: 300002, userId: 10001, operatorId: 20001, seconds: 60 })
    expect(await succeeds('send_group_msg', params)).toBe(false)
    expect(sim.sent).toEqual([
      { chat: { type: 'group', id: 300002 }, messageId: message_id, segments: params.message, text: ' [CQ:at,qq=all]' },
    ])
    expect(toSegments((await data('get_msg', { message_id })).message)).toEqual(params.message)
  })

  it('lets a plain member recall only its own recent messages', async () => {
    const { sim, succeeds } = await start()
    const recalls = async (userId, age) => {
      const message_id = sim.say({ groupId: 300002, userId, message: 'x', time: Date.now() - age })
      const isClaimed = await succeeds('delete_msg', { message_id })
      const { recalled = false } = sim.world.messages.get(message_id)
      expect(isClaimed).toBe(recalled || ['snowluma', 'llonebot', 'lagrange'].includes(dialect))
      return recalled
    }
    expect([await recalls(10001, 0), await recalls(10001, 121_000), await recalls(20003, 0)]).toEqual([
      true,
      false,
      false,
    ])
  })

  it('pages history from its own kind of anchor', async () => {
    const { sim, data } = await start()
    const ids = Array.from({ length: 60 }, (_, index) => sim.say({ groupId: G, userId: 20003, message: String(index) }))
    const page = async (anchor) =>
      (await data('get_group_msg_history', { group_id: G, ...anchor })).messages.map(({ message }) =>
        Number(plainText(toSegments(message))),
      )
    const from = (first) => Array.from({ length: 20 }, (_, index) => first + index)
    const [byId, bySeq] = [
      { message_id: ids[30] },
      { message_seq: on('napcat') ? ids[30] : sim.world.messages.get(ids[30]).seq },
    ]
    const [right, wrong] = on('snowluma', 'lagrange') ? [byId, bySeq] : [bySeq, byId]
    expect(await page(right)).toEqual(from(on('napcat') ? 30 : 11))
    expect(await page(wrong)).toEqual(from(40))
  })

  it('reads a merged forward back in its own shape', async () => {
    const { data } = await start()
    const { forward_id } = await data('send_group_forward_msg', { group_id: G, messages: [node([textSegment('甲')])] })
    const message = [textSegment('甲')]
    expect(await data('get_forward_msg', { id: forward_id })).toMatchObject(
      {
        llonebot: { messages: [{ content: message, sender: { user_id: 20003 } }] },
        lagrange: { message: [node(message)] },
        'go-cqhttp': { messages: [{ content: '甲', sender: { user_id: 20003 } }] },
      }[dialect] ?? { messages: [{ message, sender: { user_id: 20003, nickname: '小红' } }] },
    )
  })

  it('takes an image as bytes and not as a path, and serves it until its link expires', async () => {
    const { sim, data, succeeds } = await start()
    const image = (file) => ({ group_id: G, message: [{ type: 'image', data: { file } }] })
    expect(await succeeds('send_group_msg', image(import.meta.url))).toBe(false)
    const bytes = randomBytes(100)
    const { message_id } = await data('send_group_msg', image(`base64://${bytes.toString('base64')}`))
    const link = async () => toSegments((await data('get_msg', { message_id })).message)[0].data.url
    const first = await link()
    expect(await download(first)).toEqual(bytes)
    sim.world.media.expireLinks()
    expect((await fetch(first)).status).toBe(400)
    expect(await download(await link())).toEqual(bytes)
  })
})

it.each(['snowluma', 'napcat'])('%s takes a 5 MB file in chunks', async (dialect) => {
  const sim = await testSimulator({ dialect })
  const bytes = randomBytes(5_000_000)
  const stream = (params) => rawCall(sim, 'upload_file_stream', { stream_id: 'one', filename: 'big.bin', ...params })
  for (const index of [4, 0, 1, 2, 3]) {
    if (index === 3) expect((await stream({ is_complete: true })).wording).toBe('chunk 3 is missing')
    await stream({
      chunk_index: index,
      total_chunks: 5,
      chunk_data: bytes.toString('base64', index * 1e6, (index + 1) * 1e6),
    })
  }
  const { file_path } = (await stream({ is_complete: true })).data
  const { file_id } = (await rawCall(sim, 'upload_group_file', { group_id: G, file: file_path, name: 'big.bin' })).data
  const { url } = (await rawCall(sim, 'get_group_file_url', { group_id: G, file_id })).data
  expect((await download(url)).equals(bytes)).toBe(true)
})

it('SnowLuma approves the wrong person for a flag from its own list', async () => {
  const sim = await testSimulator()
  for (const userId of [20008, 20009]) sim.requestJoin({ groupId: G, userId })
  const { flag } = (await rawCall(sim, 'get_group_system_msg')).data[1]
  await rawCall(sim, 'set_group_add_request', { flag })
  expect([20008, 20009].map((userId) => sim.world.group(G).members.has(userId))).toEqual([true, false])
})

it('Lagrange’s send_forward_msg sends nothing, and its segments take no numbers', async () => {
  const sim = await testSimulator({ dialect: 'lagrange' })
  expect((await rawCall(sim, 'send_forward_msg', { group_id: G, messages: [node('甲')] })).data).toMatch(/^\d{19}$/)
  const message = [{ type: 'at', data: { qq: 20003 } }]
  expect(await rawCall(sim, 'send_group_msg', { group_id: G, message })).toEqual({
    status: 'failed',
    retcode: 200,
    data: null,
    echo: null,
  })
  expect(sim.sent).toEqual([])
})

it('allows ten likes a day for one person', async () => {
  const sim = await testSimulator()
  const like = (times) => rawCall(sim, 'send_like', { user_id: 20003, times })
  expect([(await like(10)).status, (await like(1)).wording]).toEqual(['ok', expect.stringContaining('已达上限')])
})
