import { expect, test } from 'vitest'
import { testApp } from '../../../test/support/app.ts'
import { listeningHost, member, qqWebServer } from '../../../test/support/qq.ts'
import { DAY } from '../../core/time.ts'
import { tokenOf } from '../../qq-web/client.ts'

const group_id = 300001
const word = { word_info: { word_id: 7, wording: 'yyds', word_desc: '永远的神' } }
const PAGES = {
  get_credit_level_info: { ec: 0, info: { uiGroupLevel: 5, group_name: '测试一群' } },
  GetDaySignedList: {
    response: { page: [{ infos: [{ uid: '20004', uidGroupNick: '小明', signedTimeStamp: '1798000000' }] }] },
  },
  list: { retcode: 0, data: { speakRank: [{ uin: '20003', nickname: 'SIMULATED', msgCount: '42' }] } },
  index: { retcode: 0, data: { msgCount: 99, activeNum: 3, joinNum: 1, exitNum: 0 } },
  word_list: { retcode: 0, data: { word_list: [word], equip_info: word } },
  draw_lottery: { retcode: 0, data: { word_info: word } },
  equip: { retcode: 0 },
  setting: { retcode: 11111 },
}

test('the token is QQ’s hash of the key', () => {
  expect([tokenOf(''), tokenOf('a'), tokenOf('@abcdefghi')]).toEqual([
    5381,
    177670,
    Number([...'@abcdefghi'].reduce((hash, letter) => hash * 33n + BigInt(letter.charCodeAt(0)), 5381n) % 2n ** 31n),
  ])
})

test('statistics come from QQ’s pages, and cookies go there and nowhere else', async () => {
  const pages = { ...PAGES }
  const web = await qqWebServer(({ page }, response) => {
    if (pages[page]) return pages[page]
    response.writeHead(302, { location: `${web.url}/elsewhere/login` }).end()
  })
  const { root, run, text } = await testApp({ dialect: 'lagrange', config: web.config })
  web.serve(root)
  expect(await run('get_group_level', {}, member())).toEqual({ group_name: '测试一群', level: 5 })
  expect(web.requests[0]).toMatchObject({
    host: 'qqweb.qq.com',
    query: { gc: '300001', uin: '10001', bkn: String(tokenOf('SIMULATED')) },
    cookie: expect.stringContaining('skey=SIMULATED'),
  })
  expect((await run('get_sign_in_today', { group_id })).items).toMatchObject([{ user_id: 20004, name: '小明' }])
  expect(await text('get_speak_rank', { group_id, weekly: true })).toMatch(/QQ 官方统计[\s\S]*20003\t\*\*\*\t42/)
  expect(web.requests.at(-1).query.time).toBe('1')
  expect(await run('get_group_data', { group_id })).toMatchObject({
    period: '昨天',
    messages: 99,
    speakers: 3,
    left: 0,
  })

  expect(await run('get_lucky_list', { group_id })).toMatchObject({ equipped: 'yyds', words: [{ word_id: '7' }] })
  expect(await run('draw_lucky', { group_id })).toMatchObject({ word: 'yyds' })
  await run('equip_lucky', { group_id, word_id: 7 })
  await run('switch_lucky', { group_id, enable: false })
  expect(web.requests.slice(-2).map(({ body }) => JSON.parse(body))).toEqual([
    { group_code: group_id, word_id: '7' },
    { group_code: group_id, cmd: 2 },
  ])

  Object.assign(pages, {
    draw_lottery: { retcode: 11004 },
    equip: '<html>',
    word_list: { retcode: 3, msg: 'bad SIMULATED' },
  })
  pages.get_credit_level_info = undefined
  expect(await text('draw_lucky', { group_id })).toMatch(/^\[失败:limit\]/)
  expect(await text('equip_lucky', { group_id, word_id: 7 })).toMatch(/^\[失败:service\].*结果未知/)
  expect(await text('get_lucky_list', { group_id })).toMatch(/^\[失败:service\].*code=3.*bad \*\*\*/)
  expect(await text('get_group_level', { group_id })).toMatch(/^\[失败:service\].*302/)
  expect(web.requests.map(({ host }) => host)).not.toContain('elsewhere')
})

test('stored history answers when QQ cannot, and the result says so', async () => {
  const { run, text, said } = await listeningHost({ dialect: 'go-cqhttp' })
  expect(await text('get_speak_rank', { group_id })).toMatch(/^\[失败:unsupported\].*本地也没有/)
  await said('今天')
  expect(await run('get_group_data', { group_id })).toMatchObject({ period: '今天（昨天没有记录）', messages: 1 })
  for (const days of [1, 1, 3, 30]) await said('以前', { userId: 20004, time: Date.now() - days * DAY })
  expect(await text('get_speak_rank', { group_id })).toMatch(/昨天\nsource: 本地聊天记录[\s\S]*20004\t小明\t2\n共 1 条/)
  expect(await run('get_group_data', { group_id, weekly: true })).toMatchObject({ messages: 4, speakers: 2 })
  expect(await run('get_group_data', { group_id, today: true })).toMatchObject({ messages: 1 })
})

test('honors and check-ins come from actions, and the rest from the member list', async () => {
  const { sim, run } = await testApp({ dialect: 'napcat' })
  const ids = async (name, args) => (await run(name, args, member())).items.map(({ user_id }) => user_id)
  expect(await run('get_dragon_king', { group_id })).toEqual({ user_id: 20003, name: '小红', days: 1 })
  expect((await run('get_group_honor', { group_id })).holders.items).toMatchObject([{ honor: '龙王', user_id: 20003 }])
  await run('set_group_sign', { group_id })
  expect(await ids('get_sign_in_today', {})).toEqual([10001])

  const ago = (days) => Date.now() - days * DAY
  for (const userId of [20002, 20003, 20004]) sim.world.member(group_id, userId).lastSentTime = ago(1)
  sim.world.addMember(group_id, { userId: 20006, nickname: '新人', joinTime: ago(2) })
  sim.world.addMember(group_id, { userId: 20007, nickname: '潜水', joinTime: ago(40), lastSentTime: ago(40) - 500 })
  expect(await ids('get_inactive_members', {})).toEqual([20005, 20007])
  expect(await ids('get_inactive_members', { days: 0 })).toEqual([20007, 20006])
  expect(await ids('get_recent_join_members', {})).toEqual([20006])
  expect(await run('get_group_stat', { group_id })).toMatchObject({ member_count: 7, admins: 1, spoke_in_7_days: 3 })
  const drawn = await run('get_random_group_member', { group_id, count: 50, exclude_admin: true })
  expect(drawn.map(({ user_id }) => user_id).sort()).toEqual([20003, 20004, 20005, 20006, 20007])
})

test('the simulator’s own account never opens QQ’s pages', async () => {
  const web = await qqWebServer(({ page }) => PAGES[page])
  const { root, text } = await listeningHost({ config: { ...web.config, onebot: [] } })
  web.serve(root)
  expect(await text('get_group_level', { group_id })).toMatch(/^\[失败:unsupported\] 模拟器/)
  expect(web.requests).toEqual([])
})
