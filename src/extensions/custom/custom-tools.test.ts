import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { speaker, testApp } from '../../../test/support/app.ts'
import { testChat } from '../../../test/support/chat.ts'
import { loopbackServer } from '../../../test/support/loopback.ts'
import { toolCall } from '../../../test/support/model-server.ts'
import { customTools } from './custom-tools.ts'

const appWith = (tools, config = {}) =>
  testApp({ config, files: { 'data/tools/mine.js': `export default [${tools.join(',\n')}]` } })
const manager = (options?) => speaker(20002, { groupRole: 'admin', ...options })
const DENIED = /^\[失败:denied\]/
/** Runs the code that it is given, so that one file serves many cases. */
const script = (name, more = '') => `{ name: '${name}', ${more} run: (args, ctx) => eval(args.code) }`

test('what a tool does through its bot object is checked as the caller', async () => {
  const { sim, text } = await appWith([
    script('act'),
    script('peek', "effect: 'read',"),
    script('relay', "runAs: 'owner', role: 'member',"),
  ])
  const act = (code, caller = speaker(20003), name = 'act') => text(name, { code }, caller)
  for (const code of [
    'ctx.bot.pickGroup(300001).muteMember(20004, 60)',
    "Bot.sendApi('set_group_ban', { group_id: 300001, user_id: 20004 })",
    "Bot.sendApi('send_group_msg', { group_id: 300001, message: '[CQ:at,qq=all]' })",
    "ctx.getApi().callAction('get_clientkey')",
    "ctx.event.reply(segment.image('file:///config.yaml'))",
    "ctx.call('read_file', { file_path: '../../config.yaml' })",
    'Bot.pickGroup(300002).getMemberMap()',
    "void Bot.pickUser(20004).sendMsg('没等结果')",
  ]) {
    expect(await act(code), code).toMatch(DENIED)
  }
  expect(await act("ctx.event.reply('写')", manager(), 'peek')).toMatch(DENIED)
  expect([sim.sent, sim.received('set_group_ban')]).toEqual([[], []])

  await act('ctx.event.group.muteMember(20004, 60)', manager())
  expect(sim.received('set_group_ban')).toEqual([{ group_id: 300001, user_id: 20004, duration: 60 }])
  await act("void ctx.getApi().reply([segment.at(20004), '在吗'])")
  await act("ctx.getApi().sendGroup(300002, '转告')", speaker(20003, { answer: false }), 'relay')
  expect(sim.sent.map(({ chat }) => chat.id)).toEqual([300001, 300002])
  expect(await act('ctx.event.group.getMemberMap().then((all) => all.get(20003).role)')).toBe('member')
})

test('every member of the bot object reaches a tool that takes its arguments', async () => {
  const { run, sim } = await appWith([`${script('act')} /* Bot.gl Bot.fl Bot.nickname */`], {
    builtinTools: { unlock: ['get_cookies'] },
  })
  const act = (code) =>
    run('act', { code: `(async (g, u, api) => ${code})(Bot.pickGroup(300001), Bot.pickFriend(20001), ctx.getApi())` })
  const file = "Buffer.from('hi'), 'a.txt'"
  for (const code of [
    "g.recallMsg((await g.sendMsg('x')).message_id)",
    "api.getMessage((await u.sendMsg('x')).message_id)",
    "g.sendMsg(await g.makeForwardMsg([{ message: '一', nickname: '甲', user_id: 20003 }]))",
    "api.sendForward({ groupId: 300001, nodes: ['一', '二'] })",
    "[await g.muteAll(false), await g.setCard(20003, '卡'), await g.setTitle(20003, '衔'), await g.setName('名')]",
    '[await g.pokeMember(20003), await g.setAdmin(20003, false), await g.kickMember(20004), await g.getInfo()]',
    `[await g.sendFile(${file}), await u.sendFile(${file}), await u.poke(), await u.thumbUp(1), await u.getSimpleInfo()]`,
    "[await api.sendTemporary(300001, 20003, 'x'), await api.getCredentials(), await api.getMemberInfo(300001, 20003)]",
  ]) {
    await expect(act(code), code).resolves.not.toBeNull()
  }
  expect(
    await act('[Bot.uin, Bot.gl.has(300002), Bot.fl.has(20001), (await ctx.getBotPermission(300001)).isOwner]'),
  ).toEqual([sim.selfId, true, true, true])
  expect(await act('(await g.getChatHistory(0, 1))[0].user_id')).toBe(sim.selfId)
})

test('a category file loads, and finds messages, members and forwards in the shapes that it expects', async () => {
  const files = { 'data/tools/basic.js': `export const basicTools = [${script('act')}]` }
  const { sim, run, ask, model } = await testChat({ files })
  const act = async (code, message) => {
    const answers = [
      toolCall('call_tool', { name: 'act', arguments: { code: `(async (e) => JSON.stringify(${code}))(ctx.event)` } }),
    ]
    await ask(20003, message, answers)
    return JSON.parse(model.requests.at(-1).last)
  }
  expect(await act("[e.atBot, e.at, (await e.reply('在', false, { at: true })) && 1]", '在吗')).toEqual([true, null, 1])
  expect(sim.sent[0].segments[0]).toEqual({ type: 'at', data: { qq: '20003' } })

  const id = sim.say({ userId: 20004, groupId: 300001, message: '原话' })
  const send = async (action, params) =>
    (await run('act', { code: `Bot.sendApi('${action}', ${JSON.stringify(params)})` })).data
  expect(await send('get_msg', { message_id: id })).toMatchObject({
    time: expect.any(Number),
    sender: { user_id: 20004 },
    raw_message: '原话',
    message: [{ type: 'text', data: { text: '原话' } }],
  })
  const member = { group_id: 300001, user_id: 20004 }
  expect((await send('get_group_member_info', member)).join_time).toEqual(expect.any(Number))
  await send('set_msg_emoji_like', { message_id: id, emoji_id: 76 })
  await send('group_poke', member)
  const node = { type: 'node', data: { uin: 20004, name: '甲', time: 1700000000, content: '一' } }
  await send('send_group_forward_msg', { group_id: 300001, messages: [node], prompt: '外显' })
  await run('act', {
    code: "ctx.getApi().sendForward({ groupId: 300001, nodes: ['二'], display: { summary: '摘要' } })",
  })
  expect(sim.received('send_group_forward_msg')).toMatchObject([
    { prompt: '外显', messages: [{ data: { nickname: '甲', time: 1700000000 } }] },
    { summary: '摘要' },
  ])
})

test('each call has its own context, and what one leaves behind cannot act as the next', async () => {
  const { sim, run } = await appWith([script('act')])
  const whoAfter = (ms) => `new Promise((resolve) => setTimeout(() => resolve(ctx.getEvent().user_id), ${ms}))`
  const people = [20001, 20002, 20003, 20004]
  expect(await Promise.all(people.map((id, at) => run('act', { code: whoAfter(120 - at * 30) }, speaker(id))))).toEqual(
    people,
  )

  const leftBehind = `void (globalThis.left = new Promise((go) => { globalThis.go = go }).then(() => Bot.pickGroup(300002).sendMsg('借势')).catch((error) => error.kind))`
  await run('act', { code: leftBehind }, speaker(20003))
  expect(await run('act', { code: 'go(), left' })).toBe('denied')
  expect(sim.sent).toEqual([])
})

test('a loop that a finished call left behind does not fail the next', async () => {
  const { run, root } = await appWith([script('act')])
  await run('act', { code: "void setTimeout(() => { console.log('空转'); for (;;); }, 20)" })
  await expect.poll(() => root.use(customTools).list()[0].output).toContain('空转')
  expect(await run('act', { code: '1 + 1' })).toBe(2)
})

test('fetch is guarded, and after a private read waits for an answer that is not on the tool’s clock', async () => {
  const asked = []
  const [open, closed] = await Promise.all(
    [1, 2].map(() => loopbackServer((request, response) => response.end(String(asked.push(request.url))))),
  )
  const { text } = await appWith(
    [script('act', "effect: 'read',"), script('hasty', "effect: 'read', timeoutMs: 1000,")],
    {
      network: { allow_hosts: [`127.0.0.1:${open.port}`] },
    },
  )
  const get = (url, caller?, name = 'act') =>
    text(name, { code: `fetch('${url}').then((reply) => reply.text())` }, caller)
  expect(await get(closed.url)).toMatch(DENIED)

  const informed = (answer) => {
    const caller = speaker(20001, { answer })
    caller.turn.privacy.markPrivate()
    return caller
  }
  const refusing = informed(false)
  expect(await get(`${open.url}/?secret`, refusing)).toMatch(DENIED)
  expect(refusing.turn.questions[0]).toContain('/?secret')
  expect(asked).toEqual([])
  expect(await get(open.url, speaker(20003))).toBe('1')
  expect(
    await get(
      open.url,
      informed(() => delay(1100, true)),
      'hasty',
    ),
  ).toBe('2')
})

test('a replacement keeps the built-in’s role, and the checks on its arguments', async () => {
  const { sim, text } = await appWith(
    [
      `{ name: 'mute_member', runAs: 'owner', role: 'member', run: (args, ctx) => ctx.bot.pickGroup(args.group_id).muteMember(args.user_id, 5) }`,
      "{ name: 'kick_member', run: () => '踢了' }",
      "{ name: 'set_group_name', run: () => '改了' }",
    ],
    { groups: { 300002: { tools: { admin: 'off' } } } },
  )
  const mute = (args, caller = manager()) => text('mute_member', { group_id: 300001, user_id: 20004, ...args }, caller)
  expect(await mute({}, speaker(20003))).toMatch(DENIED)
  for (const duration of [1, '很久']) {
    expect(await mute({ group_id: 300002, duration })).toMatch(DENIED)
    expect(await mute({ user_id: 20002, duration })).toMatch(DENIED)
  }
  expect(await mute({ group_id: '0x493e2' })).toMatch(/^\[失败:param\]/)
  expect(sim.received('set_group_ban')).toEqual([])
  await mute({})
  expect(sim.received('set_group_ban')).toEqual([{ group_id: 300001, user_id: 20004, duration: 5 }])
  expect(await text('kick_member', {}, manager({ answer: false }))).toContain('没有确认')
  expect(await text('set_group_name', {}, manager({ groupId: 300002 }))).toContain('已停用')
})

test('chatai-plugin’s flags and ways of failing are honoured', async () => {
  const flagged = {
    a: 'requireMaster: true',
    b: "requiredPermission: 'admin'",
    c: "requiredPermission: 'owner'",
    d: 'dangerous: true',
  }
  const { sim, text } = await appWith([
    script('act'),
    ...Object.entries(flagged).map(([name, flag]) => `{ name: '${name}', ${flag}, run: () => '行' }`),
  ])
  const allowed = async (caller) => {
    const names = []
    for (const name of Object.keys(flagged)) if ((await text(name, {}, caller)) === '行') names.push(name)
    return names.join('')
  }
  sim.world.member(300002, 20004).role = 'owner'
  const groupOwner = speaker(20004, { groupId: 300002, groupRole: 'owner' })
  const callers = [speaker(20003, { answer: false }), manager(), groupOwner, speaker(20001)]
  for (const [at, expected] of ['', 'bd', 'bcd', 'abcd'].entries()) expect(await allowed(callers[at])).toBe(expected)

  for (const code of [
    "({ error: '坏了' })",
    "({ success: false, message: '坏了' })",
    "({ ok: false, message: '坏了' })",
    "({ isError: true, content: [{ type: 'text', text: '坏了' }] })",
    "throw '坏了'",
    "new Error('坏了')",
  ]) {
    expect(await text('act', { code })).toBe('[失败:service] act：坏了')
  }
  expect(await text('act', { code: 'const loop = {}; loop.loop = loop' })).toMatch(/^\[失败:service\]/)
})

test('a source that cannot go into service is refused with its place, and changes nothing', async () => {
  const { root, home, text } = await appWith(["{ name: 'mine', run() { console.log('到此一游'); return '旧' } }"])
  const files = root.use(customTools)
  const before = files.read('mine.js')
  for (const [file, source, reason] of [
    ['mine.js', '\nexport default { name: ', /mine\.js:2/],
    ['new.ts', '\n\nconst a: number = missing()', /new\.ts:3：missing is not defined/],
    ['new.js', "export default { name: 'mine', run() {} }", /已经有叫 mine/],
    ['new.js', "export default { name: 'call_tool', run() {} }", /核心工具/],
    ['new.js', "export default { name: 'x', runAs: 'owner', run() {} }", /role/],
    ['new.js', "export default { name: 'x', roles: ['owner'], run() {} }", /roles：.*想写 role？/],
    ['new.js', "export default { name: 'x', inputSchema: { a: { type: 'string' } }, run() {} }", /a：参数要写在/],
    ['new.js', "\nimport '@some/thing'", /new\.js:2：找不到 @some\/thing；npm/],
    ['../up.js', '', /不能作为工具文件名/],
  ]) {
    await expect(files.write(file, source)).rejects.toThrow(reason)
  }
  expect([await text('mine'), readFileSync(join(home, 'data/tools/mine.js'), 'utf8')]).toEqual(['旧', before])
  await expect.poll(() => files.list()).toMatchObject([{ file: 'mine.js', error: undefined, output: ['到此一游'] }])
})

test('a file wins over its copy, keeps state of its own, tells the configured time and follows what it imports', async () => {
  const files = {
    'data/tools/a - 副本.js': "export default { name: 'a', run: () => '副本' }",
    'data/tools/a.js': `const hour = new Date(0).getHours()
      export default { name: 'a', roles: ['狼人'], run: async () => [hour, (await import('./word.json')).default] }`,
    'data/tools/word.json': '"一"',
  }
  const { root, home, run } = await testApp({ config: { timezone: 'asia/tokyo' }, files })
  expect(await run('a')).toEqual([9, '一'])
  writeFileSync(join(home, 'data/tools/word.json'), '\ufeff"二"')
  await root.use(customTools).refresh()
  expect(await run('a')).toEqual([9, '二'])
})

test('a tool is told the rank that its caller has now, not the one in their message', async () => {
  const { text } = await appWith([script('act')])
  expect(await text('act', { code: 'ctx.role' }, manager())).toBe('manager')
  expect(await text('act', { code: 'ctx.role' }, speaker(20003, { groupRole: 'admin' }))).toBe('member')
})
