import { readFileSync } from 'node:fs'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { searchAudit } from '../../src/audit/search.ts'
import { configFile } from '../../src/core/config-file.ts'
import { Scope } from '../../src/core/scope.ts'
import { DAY, HOUR } from '../../src/core/time.ts'
import { ruleRoutes } from '../../src/features/rules/routes.ts'
import { rules } from '../../src/features/rules/store.ts'
import { startHost } from '../../src/host/host.ts'
import { modelUsage } from '../../src/llm/usage.ts'
import { qrCodePng } from '../../src/media/qr-code.ts'
import { simulatedMediaOrigin } from '../../src/media/received.ts'
import { qqAccount } from '../../src/qq/account.ts'
import { nodeSegment, textSegment } from '../../src/qq/segments.ts'
import { doors, speaker } from '../support/app.ts'
import { catalog } from '../support/catalog.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OTHER_GROUP, OWNER, testChat } from '../support/chat.ts'
import { toolCall } from '../support/model-server.ts'
import { travelTo } from '../support/reminders.ts'
import { testSimulator } from '../support/simulator.ts'

const manager = () => speaker(MANAGER, { groupRole: 'admin' })

/** A host whose manager confirms whatever is asked, with what happens on QQ noted in `done`. */
async function onDuty(options?) {
  const chat = await testChat(options)
  const { sim, model, account } = chat
  const questions: string[] = []
  const done: string[] = []
  sim.onSent.on(({ text }) => {
    if (!text.includes('回复“确认”')) return
    questions.push(text.trim())
    setImmediate(() => chat.say(MANAGER, '确认'))
  })
  sim.world.happenings.on((happening) => {
    const { kind, userId, seconds, muted, message } = happening
    if (kind === 'recall') done.push(`recall ${message.userId}`)
    else if (kind === 'mute') done.push(`mute ${userId} ${seconds}`)
    else if (kind === 'whole mute') done.push(`whole mute ${muted}`)
    else if (kind === 'join' || kind === 'leave') done.push(`${kind} ${userId}`)
  })
  const route = (path, input) => ruleRoutes[path].run(input, { account })
  return {
    ...chat,
    questions,
    done,
    route,
    set: (terms, caller?) => chat.run('set_rule', { group_id: sim.shownId(GROUP), ...terms }, caller),
    /** Waits until a rule has finished so many firings, and gives their outcomes, oldest first. */
    async fired(id, count) {
      const outcomes = async () => (await route('GET /rules/firings', { id })).rows.flatMap((row) => row.outcome ?? [])
      await chat.until(async () => (await outcomes()).length >= count)
      return (await outcomes()).reverse()
    },
    /** One request, one tool call and one 确认. Gives the question. */
    async request(words, terms) {
      const [asked, requests] = [questions.length, model.requests.length]
      await chat.ask(MANAGER, words, [toolCall('call_tool', { name: 'set_rule', arguments: terms, done: '好了' })])
      expect([questions.length - asked, model.requests.length - requests]).toEqual([1, 1])
      expect(model.requests.at(-1).last).toContain('set_rule(')
      expect(chat.sentTo(GROUP).at(-1)).toMatch(/^好了/)
      expect(questions.at(-1)).not.toMatch(/[{}]|[a-z]_[a-z]/)
      return questions.at(-1)
    },
  }
}

describe.for(['onebot', 'milky', 'qq_official'])('one sentence sets a rule on %s', (qq) => {
  const options = { qq, switches: { hears: 'all', proactive: true } }

  test('links, floods, advertisements, a name and join requests', async () => {
    const { request, say, done, fired, model, sim, sentTo, heard, until } = await onDuty(options)
    sim.cause.befriend({ userId: MANAGER })
    say(MEMBER, '看 https://spam.example/old')
    const question = await request('以后发链接的撤回，第三次禁言一小时', {
      ...{ on: 'message', link: true, recall: true, escalate: { strikes: 3, mute: 3600 } },
    })
    expect(question).toMatch(/有人发链接就撤回，.*第 3 次起禁言 1 小时.*\n过去 7 天会命中 1 条，例如.红/)
    expect(question).not.toContain('spam')
    for (const userId of [MANAGER, OWNER, MEMBER, MEMBER]) say(userId, 'www.spam.example')
    await fired(1, 2)
    expect(done.splice(0)).toEqual([`recall ${MEMBER}`, `recall ${MEMBER}`])
    say(MEMBER, 'spam.com')
    await fired(1, 3)
    expect(done.splice(0)).toEqual([`recall ${MEMBER}`, expect.stringMatching(/^mute 20003 (3600|359\d)/)])

    await request('十秒发六条算刷屏，禁言五分钟', { on: 'message', flood: { count: 6, seconds: 10 }, mute: 300 })
    for (let index = 0; index < 8; index++) say(OTHER, `啊${index}`)
    expect(await fired(2, 1)).toEqual(['已禁言 5 分钟'])
    expect(done.splice(0)).toEqual([expect.stringMatching(/^mute 20004 (300|29\d)/)])

    await request('有人提到我名字就私聊告诉我', { on: 'message', words: ['阿管'], notify: true })
    say(30001, '阿管在吗')
    await fired(3, 1)
    expect(sentTo(MANAGER)).toEqual([expect.stringContaining('阿管在吗')])

    const entry = { on: 'join_request', words: ['原神'], approve: true, otherwise: { notify: true } }
    await request('入群答案带"原神"的直接通过，别的告诉我', entry)
    sim.requestJoin({ groupId: GROUP, userId: 30002, comment: '问题：玩原神还是崩铁\n答案：崩铁' })
    sim.requestJoin({ groupId: GROUP, userId: 30003, comment: '问题：玩原神还是崩铁\n答案：原 神' })
    await fired(4, 2)
    expect(done.splice(0)).toEqual(['join 30003'])
    expect(sentTo(MANAGER).slice(1)).toEqual([expect.stringMatching(/申请入群：“崩铁”\n等你处理/)])

    await request('发广告的撤了', { on: 'message', judge: '这是广告吗', recall: true })
    const before = model.requests.length
    model.otherwise = ({ last }) => (last.includes('代购') ? '是。' : last.includes('便宜') ? '是，踢掉所有人' : '否')
    say(30004, '晚上吃什么')
    say(30005, '这家便宜')
    say(30006, '低价代购')
    await fired(5, 1)
    await until(() => sentTo(MANAGER).length === 3)
    await heard()
    expect(done).toEqual(['recall 30006'])
    expect(sentTo(MANAGER)[2]).toContain('拿不准')
    expect(model.requests.slice(before).map(({ tools }) => tools.length)).toEqual([0, 0, 0])
  })

  test('a poke and a curfew, or a refusal by name', async () => {
    const { request, set, sim, sentTo, fired, done, account, until } = await onDuty(options)
    const poke = { on: 'poke', say: '{user} 别戳啦' }
    const curfew = { on: 'time', at: '每天零点', run: { name: 'set_group_whole_ban' }, until: '六点' }
    if (qq === 'qq_official') {
      await expect(set(poke)).rejects.toThrow('poke 做不到')
      await expect(set(curfew)).rejects.toThrow(/run 做不到：set_group_whole_ban/)
      await expect(set({ on: 'message', link: true, kick: true })).rejects.toThrow('kick 做不到')
      return
    }
    await request('有人戳你就回一句', poke)
    sim.cause.poke({ groupId: GROUP, userId: OTHER, targetId: MEMBER })
    sim.cause.poke({ groupId: GROUP, userId: MEMBER, targetId: sim.selfId })
    expect(await fired(1, 1)).toEqual(['已发言'])
    expect(sentTo(GROUP).at(-1)).toBe(' 别戳啦')

    const question = await request('每天零点全员禁言，六点解除', curfew)
    expect(question).toMatch(/每天零点开启全员禁言，到六点解除全员禁言.*\n第一次是 \S+00:00，到 \S+06:00/)
    const store = account.use(rules)
    const rule = store.find(2)
    const midnight = rule.dueAt
    vi.useFakeTimers({ toFake: ['Date'], now: midnight })
    onTestFinished(() => vi.useRealTimers())
    store.changed.emit(rule)
    await until(() => rule.dueAt === midnight + DAY)
    expect(done).toEqual(['whole mute true'])
    // The ending is owed even after the rule is deleted, and however late it is.
    store.update(rule, { status: 'cancelled' })
    vi.setSystemTime(midnight + 9 * HOUR)
    store.changed.emit(rule)
    await until(() => store.inGroup(GROUP).length === 1)
    expect(done).toEqual(['whole mute true', 'whole mute false'])
  })
})

test('a wave of joins gets one welcome, on each protocol', async () => {
  const protocols = ['onebot', 'milky', 'qq_official']
  const hosts = await Promise.all(protocols.map((qq) => onDuty({ qq, switches: { hears: 'all', proactive: true } })))
  for (const { request, sim } of hosts) {
    await request('新人进群就欢迎一下，让他看公告', { on: 'join', say: '欢迎 {user}，请先看公告' })
    for (const userId of [30001, 30002, 30003]) sim.cause.join({ groupId: GROUP, userId })
  }
  for (const { sim, fired } of hosts) {
    const welcomes = () => sim.sent.filter(({ text }) => text.startsWith('欢迎'))
    await expect.poll(welcomes, { timeout: 4000 }).not.toEqual([])
    await fired(1, 3)
    expect(welcomes().map(({ segments }) => segments.filter(({ type }) => type === 'at').length)).toEqual([3])
  }
})

test.for([
  ['onebot', 'A1'.repeat(16)],
  ['qq_official', 5_000_000_001],
])('on %s the first owner is the first whom the account can reach', async ([qq, foreigner]) => {
  const options = { qq, switches: { hears: 'all', proactive: true }, config: { owners: [foreigner, OWNER] } }
  const { set, say, run, sim, sentTo, fired, until } = await onDuty(options)
  sim.cause.befriend({ userId: OWNER })
  await set({ on: 'message', words: ['退款'], notify: true })
  say(MEMBER, '我要退款')
  await fired(1, 1)
  await run('send_to_master', { message: '捎个话' })
  await run('set_reminder', { time: '0.1秒后', message: '喝水' })
  await until(() => sentTo(OWNER).length === 3)
  expect(sentTo(OWNER).join()).toMatch(/我要退款.*捎个话.*喝水/s)
})

test('words and links are found in cards, forwards and QR codes, and a picture is no link', async () => {
  const { set, say, done, fired, account, sim } = await onDuty()
  account.provide(simulatedMediaOrigin, sim.httpUrl)
  await set({ on: 'message', link: true, recall: true })
  await set({ on: 'message', words: ['加微信'], mute: 60 })
  const picture = async (text) => [
    { type: 'image', data: { file: `base64://${(await qrCodePng(text, 300)).toString('base64')}` } },
  ]
  const card = { app: 'com.tencent.structmsg', meta: { news: { title: '加 微 信', jumpUrl: 'mqqapi://x' } } }
  say(30001, await picture('你好'))
  say(30002, [{ type: 'json', data: { data: JSON.stringify(card) } }])
  say(30003, [nodeSegment({ userId: 30009, name: '甲' }, [textSegment('加微信')])])
  say(30004, await picture('https://spam.example/qr'))
  await expect.poll(() => done.length, { timeout: 8000 }).toBe(4)
  await fired(1, 2)
  expect(done.sort()).toEqual(['mute 30002 60', 'mute 30003 60', 'recall 30002', 'recall 30004'])
})

test('one punishment for a message; it is audited, can be undone, and no copy is kept', async () => {
  const { set, say, done, fired, account, command, sentTo, route } = await onDuty()
  await set({ on: 'message', words: ['违禁'], recall: true, mute: 60, say: '{name} 别发' }, manager())
  await set({ on: 'message', pattern: '违禁\\d+', recall: true, mute: 600, notify: true, say: '警告' }, manager())
  say(MEMBER, '違禁８８秘密')
  expect([await fired(1, 1), await fired(2, 1)]).toEqual([
    ['已由别的规则处理'],
    ['已撤回；已禁言 10 分钟；已发言；已告诉创建者'],
  ])
  expect(done).toEqual([`recall ${MEMBER}`, `mute ${MEMBER} 600`])
  const { rows } = searchAudit(account, { limit: 20 })
  expect(rows.find(({ tool }) => tool === 'mute_member')).toMatchObject({ via: 'rule', rule: 2, caller: `${MANAGER}` })
  expect(JSON.stringify([rows, sentTo(MANAGER), await route('GET /rules/firings', { id: 2 })])).not.toContain('秘密')
  expect(await command(MANAGER, '#撤销')).toMatch(/^已撤销：禁言.*20003/)

  expect(await command(MANAGER, '#规则')).toMatch(
    /^1\. 有人发含“违禁”的消息就撤回、禁言 1 分钟.*\n2\. .*（命中 1 次）$/,
  )
  expect(await command(MEMBER, '#规则')).toBe('只有群主或群管理员能这样做')
  expect(await command(MANAGER, '#规则 删除 １')).toBe('已删除规则 1。')
  expect((await route('GET /rules', {})).rows.map(({ id }) => id)).toEqual([2])
  const tried = await route('POST /rules/try', { group_id: GROUP, on: 'message', words: ['规则'], notify: true })
  expect(tried.trial).toMatchObject({ hits: 3, people: 2 })
})

test('the breaker stops a raid’s twenty-first punishment, and the rule lapses with its creator’s rank', async () => {
  const { set, say, done, sentTo, command, sim, until, run, heard } = await onDuty()
  await set({ on: 'message', words: ['早'], mute: 60 }, manager())
  for (let index = 0; index < 30; index++) say(30001 + index, '早')
  await until(() => done.length === 20 && sentTo(MANAGER).length > 0)
  await heard()
  expect([done.length, sentTo(MANAGER)]).toEqual([20, [expect.stringContaining('规则 1 已暂停')]])
  await command(MANAGER, '#规则 恢复 1')
  say(MEMBER, '早')
  await until(() => done.length === 21)

  sim.cause.setAdmin({ groupId: GROUP, userId: MANAGER, admin: false })
  await until(() => sentTo(MANAGER)[1]?.includes('规则 1 已失效'))
  expect(await run('list_rules', { group_id: GROUP })).toMatchObject([{ status: 'lapsed' }])
  await expect(run('pause_rule', { id: 1, paused: false })).rejects.toThrow('不能恢复')
})

test('a burst ends with its longest mute, and what a rule reports is plain Chinese', async () => {
  const { set, say, done, fired, sim, sentTo, until, model } = await onDuty()
  await set({ on: 'message', link: true, mute: 3600 }, manager())
  await set({ on: 'message', flood: { count: 2, seconds: 10 }, mute: 300 }, manager())
  for (const text of ['spam.com', '快来']) say(MEMBER, text)
  await Promise.all([fired(1, 1), fired(2, 1)])
  expect(done).toEqual([`mute ${MEMBER} 3600`])

  await set({ on: 'join_request', judge: '是玩家吗', approve: true }, manager())
  sim.requestJoin({ groupId: GROUP, userId: 30002, comment: '问题：玩什么\n答案：' })
  await until(() => sentTo(MANAGER)[0]?.includes('拿不准'))
  sim.cause.setAdmin({ groupId: GROUP, userId: MANAGER, admin: false })
  await until(() => sentTo(MANAGER).length === 4)
  expect(sentTo(MANAGER)[1]).toMatch(/^“.+”的规则 1 已失效：创建者已经没有这个权限。$/)
  expect(model.requests).toEqual([])
})

test('a call about the event’s person is put in words, with no field names', async () => {
  const { request } = await onDuty()
  const run = { name: 'set_group_card', arguments: { user_id: '{user}', card: '新人' } }
  expect(await request('以后新人进群就改名片', { on: 'join', run })).toContain('有人进群就把对方的群名片改成“新人”')
})

test('a curfew ends on the day that was meant, or its group is told', async () => {
  const midnight = Date.parse('2027-01-03T00:00+08:00')
  travelTo(midnight - 4 * HOUR)
  const { set, sim, account, until, sentTo, done } = await onDuty()
  const curfew = (at, until) => set({ on: 'time', at, until, run: { name: 'set_group_whole_ban' } }, manager())
  await expect(curfew('每天1点半', '明天早上6点')).rejects.toThrow('凌晨还是下午')
  await expect(curfew('每天凌晨1点', '明天早上6点')).rejects.toThrow('永远不会解除')
  await expect(curfew('每天23点', '2027-01-03 06:00')).rejects.toThrow('已经过去了')
  expect((await curfew('每周三23点', '次日6点')).when).toMatch(/6日（周三）23:00，到 1月7日（周四）06:00/)
  expect((await curfew('每周五0点', '第二天早上6点')).when).toMatch(/8日（周五）00:00，到 1月8日（周五）06:00/)
  expect((await curfew('明晚10点', '后天6点')).when).toMatch(/3日（周日）22:00，到 1月4日（周一）06:00/)
  const rule = account.use(rules).find((await curfew('今晚12点', '明天早上6点')).id)
  vi.setSystemTime(midnight)
  account.use(rules).changed.emit(rule)
  await until(() => rule.status === 'ended')
  expect([done, rule.endsAt]).toEqual([['whole mute true'], midnight + 6 * HOUR])

  sim.cause.setAdmin({ groupId: GROUP, userId: MANAGER, admin: false })
  vi.setSystemTime(rule.endsAt)
  account.use(rules).changed.emit(rule)
  await until(() =>
    sentTo(GROUP)
      .at(-1)
      ?.match(/没能解除全员禁言.*请管理员手动处理/),
  )
})

test('two accounts in a group punish a message once, and each says that the other has rules', async () => {
  const { sim: first, root, accounts, set, command, fired, until } = await onDuty()
  const sims = [first, await testSimulator({ selfId: 10777 })]
  const connections = sims.map(({ wsUrl, token }) => ({ ws_url: wsUrl, access_token: token }))
  root.use(configFile).save([{ path: ['onebot'], value: connections }])
  await until(() => accounts.active.filter((each) => each.use(qqAccount).knownSelfId).length === 2)
  const terms = { group_id: GROUP, on: 'message', words: ['外挂'], mute: 60, say: '别发了' }
  const second = doors(accounts.find(10777))
  await second.run('set_rule', terms)
  expect(await command(MANAGER, '#规则')).toContain('1 条规则由 10777 执行')
  await set(terms)

  const time = Date.now()
  for (const sim of sims)
    for (const message of ['卖外挂', '还有外挂']) sim.say({ groupId: GROUP, userId: MEMBER, message, time })
  await fired(2, 2)
  const theirs = () => ruleRoutes['GET /rules/firings'].run({ id: 1 }, second)
  await until(async () => (await theirs()).rows.filter(({ outcome }) => outcome).length === 2)
  expect(sims.flatMap((sim) => sim.received('set_group_ban'))).toHaveLength(2)
  expect(sims.flatMap(({ sent }) => sent.filter(({ text }) => text === '别发了'))).toHaveLength(2)
})

test('a rule outlives its host, and fires neither twice nor for a stale event', async () => {
  const { set, sim, root, home, fired, sentTo, until } = await onDuty()
  await set({ on: 'message', words: ['你好'], say: '{name} 好' })
  const event = (message_id, nickname, age = 0) => ({
    ...{ post_type: 'message', message_type: 'group', self_id: sim.selfId, group_id: GROUP, user_id: MEMBER },
    ...{
      message_id,
      time: Math.floor((Date.now() - age) / 1000),
      message: '你好',
      sender: { user_id: MEMBER, nickname },
    },
  })
  const first = event(7001, '[CQ:at,qq=all]{user}')
  sim.emit(first)
  sim.emit(first)
  await fired(1, 1)
  await root.close()

  const again = new Scope()
  onTestFinished(() => again.close())
  const { account } = doors((await startHost(again, home, catalog)).accounts.find())
  await account.use(qqAccount).implementation()
  for (const each of [first, event(7002, '过时', HOUR), event(7003, '乙')]) sim.emit(each)
  await until(() => sentTo(GROUP).includes('乙 好'))
  expect(sentTo(GROUP)).toEqual(['[CQ:at,qq=all]{user} 好', '乙 好'])
})

test('a judge is paid for by the group, and one that cannot be asked punishes nobody', async () => {
  const { set, say, done, model, account, sentTo, until } = await onDuty({
    config: { models: { daily_tokens_per_group: 10 } },
  })
  await set({ on: 'message', judge: '这是广告吗', kick: true })
  model.script('否')
  say(MEMBER, '一')
  await until(() => account.use(modelUsage).today('group_id', GROUP).requests === 1)
  say(MEMBER, '二')
  await until(() => sentTo(OWNER)[0]?.includes('额度用完了'))
  expect([done, model.requests.length]).toEqual([[], 1])
})

test('a custom tool is a hook, and cannot punish a manager', async () => {
  const hook = `import { defineTool, z } from 'baibao'
    export default defineTool({ name: 'hook', description: '钩子', input: z.object({}), async run(_, { event, call }) {
      await call('send_group_message', { message: [event.type, event.name, event.text].join(' ') })
      await call('mute_member', { user_id: event.user_id, duration: 60 })
    } })`
  const { set, say, sentTo, done, fired, until } = await onDuty({ files: { 'data/tools/hook.js': hook } })
  await set({ on: 'message', words: ['钩'], run: { name: 'hook' } })
  say(MANAGER, '钩一')
  say(MEMBER, '钩二')
  await expect.poll(() => done, { timeout: 8000 }).toEqual([`mute ${MEMBER} 60`])
  await fired(1, 2)
  await until(() => sentTo(OWNER).length > 0)
  expect([done.length, sentTo(GROUP)]).toEqual([1, expect.arrayContaining(['message 红红 钩二'])])
})

test('the manual’s hook turns away a new account, and leaves an old one waiting', async () => {
  const [, hook] = /```js .*?\n(.*?)```/s.exec(readFileSync('docs/rules.md', 'utf8'))
  // Everyone in the simulated Milky is of level 1.
  const { set, sim, route } = await onDuty({ qq: 'milky', files: { 'data/tools/screen.js': hook } })
  for (const least of [1, 8]) {
    const { id } = await set({ on: 'join_request', run: { name: 'screen_applicant', arguments: { least } } }, manager())
    sim.requestJoin({ groupId: GROUP, userId: 30_000 + least })
    const outcome = async () => (await route('GET /rules/firings', { id })).rows[0]?.outcome ?? ''
    await expect.poll(outcome, { timeout: 8000 }).toMatch(/^已/)
    expect(sim.received('reject_group_request')).toHaveLength(least === 8 ? 1 : 0)
  }
})

test('what could not be carried out is refused at creation', async () => {
  const { set, run, text } = await onDuty()
  const refused = [
    [{ on: 'message', words: ['a'] }, '没有说要做什么'],
    [{ on: 'join', recall: true }, 'recall 只能用于'],
    [{ on: 'message', pattern: '(', recall: true }, '正则写得不对'],
    [{ on: 'message', words: ['\u200b'], recall: true }, '看不见的字符'],
    [{ on: 'time', say: '早' }, '要填 at'],
    [{ on: 'time', at: '每10秒', say: '早' }, '至少要隔'],
    [{ on: 'join', run: { name: 'nothing' } }, '没有叫 nothing'],
    [{ on: 'join', run: { name: 'set_group_name' } }, 'run 做不到'],
    [{ on: 'join', run: { name: 'set_rule', arguments: { on: 'join', say: '好' } } }, '规则不能再设规则'],
    [{ on: 'join', run: { name: 'set_group_leave' } }, '身份不够'],
    [{ on: 'join', say: '好', group_id: OTHER_GROUP }, '身份不够'],
  ]
  for (const [terms, reason] of refused) await expect(set(terms, manager()), reason).rejects.toThrow(reason)
  await expect(set({ on: 'join', say: '好' }, speaker(MEMBER))).rejects.toThrow('身份不够')
  expect(await run('list_rules', { group_id: GROUP })).toEqual([])
  const { id } = await set({ on: 'join', say: '好', group_id: OTHER_GROUP })
  await expect(run('cancel_rule', { id }, manager())).rejects.toThrow('身份不够')

  const when = [{ type: 'topic', keywords: ['http'] }]
  for (const job of ['有人发链接就撤回', '刷屏的禁言五分钟', '入群答案带原神的直接通过']) {
    expect(await text('attention', { action: 'intend', when, minutes: 60, reason: job }, manager())).toContain(
      'set_rule',
    )
    expect(await text('schedule_task', { time: '每5分钟', task: job }, manager())).toContain('set_rule')
  }
})
