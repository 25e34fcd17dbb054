import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { exchanges } from '../../src/conversation/exchanges.ts'
import { quiet } from '../../src/conversation/quiet.ts'
import { DAY, HOUR } from '../../src/core/time.ts'
import { rules } from '../../src/features/rules/store.ts'
import { turnLog } from '../../src/features/turns/log.ts'
import { groupChat } from '../../src/qq/chat.ts'
import { atSegment } from '../../src/qq/segments.ts'
import { clock } from '../../src/store/clock.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OTHER_GROUP, OWNER } from '../support/chat.ts'
import { MODEL_KEY, toolCall } from '../support/model-server.ts'
import { testPanel } from './support.ts'

const [BLOCKED, RATIONED, UNLISTED] = [20005, 20009, 300003]

test('each turn has a row, and so has each message that addressed the bot and got none', async () => {
  const { api, ask, say, mention, heard, sim, account } = await testPanel({
    config: {
      blocked: [BLOCKED],
      groups: { [GROUP]: { wake: { names: ['小宝'] } }, [OTHER_GROUP]: { hourly_messages: 1 } },
      models: { user_quotas: { [RATIONED]: { daily_turns: 1 } } },
    },
  })
  const latest = async (filter = {}) => {
    await heard()
    const [{ outcome, reason }] = (await api.get('/turns', filter)).rows
    return `${outcome} ${reason}`
  }
  const becomes = (pattern) => expect.poll(latest, { interval: 5 }).toMatch(pattern)

  const { messageId } = await ask(MEMBER, '打 5 折是 50%', ['在的'])
  say(OTHER, '闲聊')
  await heard()
  const { rows } = await api.get('/turns', { group_id: '', user_id: '' })
  expect(rows).toMatchObject([
    { user_id: MEMBER, message_id: messageId, outcome: 'spoke', name: '红红', answer: '在的' },
  ])
  expect(Math.abs(Date.parse(rows[0].time) - Date.now())).toBeLessThan(HOUR)
  await ask(MANAGER, '谢谢', ['[不回复]', '[不回复]'])
  await becomes(/^silent .*不说话/)
  await ask(OTHER, '在吗', [{ status: 402, body: 'no money' }])
  await becomes(/^failed 余额不足.*充值.*402/s)
  await ask(RATIONED, '一')
  await ask(RATIONED, '二')
  await becomes(/^skipped 这个人今天的模型额度用完了/)
  say(BLOCKED, '小宝在吗')
  await becomes(/^skipped .*屏蔽/)
  mention(MEMBER, '别处的话', UNLISTED)
  await becomes(/^skipped .*没有启用/)
  mention(MEMBER, '私下的话', null)
  await becomes(/^skipped .*private_chats/)
  sim.say({ groupId: GROUP, userId: OTHER, message: [atSegment(sim.selfId)], time: Date.now() - 9 * HOUR })
  await becomes(/^skipped .*太久/)
  await ask(MEMBER, '一', [], OTHER_GROUP)
  mention(MEMBER, '二', OTHER_GROUP)
  await becomes(/^skipped .*hourly_messages/)
  account.use(quiet).set(groupChat(GROUP), { until: Date.now() + HOUR, direct: 'defer' })
  say(OWNER, '小宝在吗')
  await becomes(/^skipped .*安静时段/)
  mention(OWNER, '在吗')
  await becomes(/^skipped .*安静结束再回应/)

  const found = async (filter) => (await api.get('/turns', filter)).rows.map(({ said }) => said)
  expect(await found({ user_id: MEMBER })).toEqual([
    '@机器人(10001) 二',
    '@机器人(10001) 一',
    null,
    null,
    '@机器人(10001) 打 5 折是 50%',
  ])
  expect(await found({ group_id: OTHER_GROUP, outcome: 'spoke' })).toHaveLength(1)
  expect([await found({ query: '红红 在的' }), await found({ query: '%' })]).toEqual([[rows[0].said], [rows[0].said]])
  expect(await found({ query: `${MANAGER}` })).toEqual(['@机器人(10001) 谢谢'])
  expect(await found({ until: '2020-01-01T00:00' })).toEqual([])
  expect(await api.get('/turns', { limit: 12, page: 2 })).toMatchObject({ rows: [{ id: rows[0].id }], pages: 2 })
  expect(await found({ place: `group:${OTHER_GROUP}:user:${MEMBER}` })).toHaveLength(2)
  expect(await found({ group_id: OTHER_GROUP, user_id: OWNER })).toEqual([])
  expect(await found({ group_id: ` ${OTHER_GROUP} ` })).toHaveLength(2)
  await expect(found({ group: GROUP })).rejects.toThrow('group_id')
  for (const query of ["'", '\\', '!', '无\0', '1e999', '0.5', '😀'])
    expect.soft(await found({ query }), query).toEqual([])
  const odd = ['不是', '-1', '0', '1.5', '1 OR 1', '9'.repeat(30), '[1]']
  for (const key of ['group_id', 'user_id', 'page', 'limit', 'until', 'outcome'])
    for (const value of odd)
      expect
        .soft(await api.ask('GET', '/turns', { [key]: value }), `${key}=${value}`)
        .toMatchObject({ status: 400, code: -1 })
  expect((await api.ask('GET', '/turns', {}, {})).status).toBe(401)
})

test('a turn shows all that happened in it, while it runs and afterwards, and no secret', async () => {
  const { api, model, mention, say, sentTo, until, turns, account } = await testPanel()
  const code = `await tools.uuid({}); try { await tools.get_msg({ message_id: 1 }) } catch {}`
  model.script(
    { reasoning: '先想想', calls: [toolCall('run_script', { code }), { name: 'say', arguments: '{"content": ' }] },
    toolCall('kick_member', { user_id: OTHER }),
    '踢了',
  )
  mention(OWNER, `踢了小明 ${MODEL_KEY}`)
  await until(() => sentTo(GROUP).length > 0)
  const { rows, running } = await api.get('/turns')
  expect([rows, running]).toMatchObject([[], [{ outcome: 'running', reason: '正在等对方确认' }]])
  const [{ id }] = running
  expect((await api.get('/turns/detail', { id })).steps.at(-1)).toMatchObject({
    name: 'kick_member',
    outcome: 'running',
  })
  const live = await api.get('/turns/request', { id, index: 1 })
  say(OWNER, '确认')
  await turns(1)

  expect((await api.get('/turns/detail', { id })).steps).toMatchObject([
    { type: 'request' },
    { type: 'reply', reasoning: '先想想' },
    { name: 'uuid', isInScript: true, outcome: 'ok' },
    { name: 'get_msg', isInScript: true, result: expect.stringContaining('失败') },
    { name: 'run_script', isInScript: false },
    { name: 'say', outcome: 'param', result: expect.stringContaining('JSON') },
    { type: 'request' },
    { type: 'reply' },
    { type: 'spoke' },
    { type: 'question' },
    { type: 'answer', isConfirmed: true },
    { name: 'kick_member', outcome: 'ok' },
    { type: 'request', index: 2 },
    { type: 'reply', text: '踢了' },
    { type: 'spoke', text: expect.stringContaining('踢了') },
  ])
  const stored = await api.get('/turns/request', { id, index: 1 })
  const sent = model.requests[1]
  expect(stored).toEqual(live)
  expect([stored.system, stored.messages[0].text]).toEqual([
    sent.system,
    sent.messages[0].text.replace(MODEL_KEY, '***'),
  ])
  const { db } = account.use(turnLog)
  const all = ['turns', 'turn_words', 'turn_details', 'turn_parts'].map((table) => db.all(`SELECT * FROM ${table}`))
  expect(JSON.stringify(all)).not.toContain(MODEL_KEY)
})

test('a command, a custom tool’s own calls and a turn that the host did not outlive all show', async () => {
  const { api, ask, command, mention, model, until, account } = await testPanel()
  const source = `export default { name: 'two_calls', description: '试试', role: 'member', effect: 'read', inputSchema: { type: 'object' },
    async handler(_args, context) { await context.call('uuid', {}); return context.call('get_msg', { message_id: 1 }).catch(() => '没有') } }`
  await api.put('/custom-tools/source', { file: 'two_calls.js', source })
  await ask(OWNER, '试试', [toolCall('two_calls', {}), '好了'])
  const latest = async () => (await api.get('/turns')).rows[0]
  const { steps } = await api.get('/turns/detail', { id: (await latest()).id })
  expect(steps.filter(({ type }) => type === 'call')).toMatchObject([
    { name: 'uuid', isInScript: true, outcome: 'ok' },
    { name: 'get_msg', isInScript: true, result: expect.stringContaining('失败') },
    { name: 'two_calls', isInScript: false, outcome: 'ok' },
  ])

  await command(MEMBER, '#帮助')
  expect(await latest()).toMatchObject({ user_id: MEMBER, said: '#帮助', outcome: 'skipped', is_command: true })

  model.script(toolCall('kick_member', { user_id: OTHER }))
  const messageId = mention(OWNER, '踢了小明')
  await until(() => model.requests.length > 2)
  expect(await api.get('/turns')).toMatchObject({ rows: { length: 2 }, running: [{ message_id: messageId }] })
  // All that a kill leaves is what is stored.
  account.use(turnLog).running.clear()
  expect(await latest()).toMatchObject({
    message_id: messageId,
    outcome: 'failed',
    reason: expect.stringContaining('退出了'),
  })
})

test('a queued message shows as waiting, has one row in the end, and keeps one if its turn never comes', async () => {
  const { api, mention, model, turns, account } = await testPanel()
  let answer
  model.script(() => new Promise((resolve) => (answer = resolve)), '二', '三')
  const ids = [mention(OWNER, '一'), mention(MEMBER, '二'), mention(OTHER, '三')]
  const shown = async (filter = {}) => {
    const { running, rows } = await api.get('/turns', filter)
    return [running, rows].map((list) => list.map(({ reason }) => reason))
  }
  const queued = expect.stringContaining('正在排队')
  await expect.poll(shown, { timeout: 10_000 }).toEqual([[queued, queued, '正在等模型'], []])
  expect(await shown({ user_id: MEMBER })).toEqual([[queued], []])

  // All that a kill leaves is what is stored.
  const { waiting } = account.use(turnLog)
  const kept = [...waiting]
  waiting.clear()
  expect(await shown({ user_id: OTHER })).toEqual([[], [expect.stringMatching(/排队.*退出了/)]])
  for (const [key, time] of kept) waiting.set(key, time)
  answer('一')
  await turns(3)
  expect((await api.get('/turns')).rows.map((row) => row.message_id).sort()).toEqual(ids.sort())
})

test('what turns share is stored once, and goes when the last of them has expired or one is erased', async () => {
  const { api, ask, account, sim, heard } = await testPanel()
  const log = account.use(turnLog)
  const copies = (text) => {
    log.flush()
    return log.db.all('SELECT 1 FROM turn_parts WHERE instr(body, ?)', text).length
  }
  const { messageId } = await ask(OWNER, '第一句', ['第一答'])
  for (const word of '二三四') await ask(OWNER, word)
  expect([copies('你在 QQ 里聊天'), copies('第一答')]).toEqual([1, 1])

  // The first turn is past its time, and the others still quote it.
  log.db.run('UPDATE turns SET time = time - ? WHERE id = (SELECT min(id) FROM turns)', 8 * DAY)
  while (log.prune());
  const { rows } = await api.get('/turns')
  expect(rows).toHaveLength(3)
  expect(JSON.stringify(await api.get('/turns/request', { id: rows[0].id, index: 0 }))).toContain('第一句')
  account.use(exchanges).drop(groupChat(GROUP))
  await ask(OWNER, '五', ['第五答'])
  sim.recall(messageId)
  await heard()
  expect([copies('第一'), await api.get('/turns/detail', { id: rows[0].id })]).toEqual([0, null])
  expect((await api.get('/turns')).rows.map(({ answer }) => answer)).toEqual(['第五答', null, null, null])

  const later = vi.spyOn(account.use(clock), 'forRetention').mockReturnValue(Date.now() + 9 * DAY)
  onTestFinished(() => later.mockRestore())
  while (log.prune());
  const left = ['turns', 'turn_words', 'turn_details', 'turn_parts'].flatMap((table) =>
    log.db.all(`SELECT 1 FROM ${table}`),
  )
  expect(left).toEqual([])
})

test('an owner is told the cause of a failure in private, once, and a member never', async () => {
  const { ask, model, sentTo, until, heard } = await testPanel()
  model.otherwise = { status: 401, body: 'who are you' }
  for (const userId of [MEMBER, OWNER, OWNER]) await ask(userId, '在吗')
  await until(() => sentTo(OWNER).length > 0)
  await heard()
  expect([sentTo(OWNER), sentTo(MEMBER)]).toEqual([[expect.stringMatching(/密钥被拒绝.*api_key.*HTTP 401/)], []])
  expect(sentTo(GROUP).join()).not.toMatch(/密钥|401/)
})

test('a replay gives today’s bot the same circumstances, leaves QQ alone, and ends when the turn is erased', async () => {
  const { api, ask, say, sim, model, heard, home } = await testPanel()
  await ask(MEMBER, '先说的', ['先答的'])
  const advertisement = say(OTHER, '加我看片')
  await ask(MANAGER, '把小明禁言一分钟', ['不想'])
  const [{ id }] = (await api.get('/turns')).rows
  const [before, original] = [sim.requests.length, model.requests.at(-1)]
  model.script(toolCall('mute_member', { user_id: '小明', duration: 60 }), '好了')
  await api.post('/playground/replay', { id })
  const scene = () => api.get('/playground', { type: 'group', id: GROUP })
  await expect
    .poll(async () => (await scene()).turns, { timeout: 10_000 })
    .toMatchObject([{ name: '值班乙', outcome: 'spoke' }])
  expect((await scene()).lines.map(({ notice }) => notice)).toContain('小明 被禁言 1 分钟')
  const words = ({ messages }) => messages.map(({ text }) => text.replace(/【(#|\d|此刻)[^】]*】|\d\d:\d\d/g, ''))
  expect(words(model.requests.at(-2))).toEqual(words(original))
  expect([sim.requests.length, (await api.get('/turns')).rows.length]).toEqual([before, 2])

  sim.recall(advertisement)
  await heard()
  await expect.poll(() => existsSync(join(home, 'data/playground')), { timeout: 10_000 }).toBe(false)
  await expect(api.post('/playground/replay', { id })).rejects.toThrow('已经抹除')
})

test('the status names each failing part with its cause and remedy, and a group’s use against its quota', async () => {
  const { api, ask, run, account } = await testPanel({
    config: {
      alerts: { min_free_mb: 1e12 },
      tasks: { sandbox: 'off' },
      groups: { [GROUP]: { daily_tokens: 1 } },
      mcp: { notes: { transport: { type: 'stdio', command: 'no-such-program-for-notes' } } },
    },
  })
  await ask(MEMBER, '在吗')
  await ask(OWNER, '在吗', [{ status: 402, body: 'no money' }])
  const { id } = await run('set_rule', { group_id: GROUP, on: 'join', say: '欢迎' })
  account.use(rules).update(account.use(rules).find(id), { status: 'lapsed', remark: '设它的人已不是管理员' })
  await expect
    .poll(
      async () => (await api.get('/status')).health.map(({ kind, state, reason }) => `${kind} ${state} ${reason}`),
      { timeout: 10_000 },
    )
    .toEqual(
      [
        /^account ok/,
        /^model failing 余额不足.*充值/,
        /^service failing .*怎么办/s,
        /^rule failing .*不是管理员.*重新设/,
        /^sandbox unused .*off/,
        /^disk failing .*清理/,
      ].map((each) => expect.stringMatching(each)),
    )
  expect(await api.get('/overview/quotas')).toEqual([{ id: GROUP, used: expect.any(Number), limit: 1, isSpent: true }])
})
