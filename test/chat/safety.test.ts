import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { configFile } from '../../src/core/config-file.ts'
import { DAY } from '../../src/core/time.ts'
import { qqAccount } from '../../src/qq/account.ts'
import { groupChat } from '../../src/qq/chat.ts'
import { atSegment, replySegment, textSegment } from '../../src/qq/segments.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OTHER_GROUP, OWNER, testChat } from '../support/chat.ts'
import { toolCall } from '../support/model-server.ts'
import { testSimulator } from '../support/simulator.ts'

const kick = (userId = OTHER) => toolCall('kick_member', { user_id: userId })
const readOtherGroup = toolCall('get_group_info', { group_id: OTHER_GROUP })

/** A chat in which `userId` has been asked to confirm the first of `answers`. */
async function asked(userId, answers, options?) {
  const chat = await testChat(options)
  const questions = () => chat.sim.sent.filter(({ text }) => text.includes('回复“确认”'))
  chat.model.script(...answers)
  chat.mention(userId, '总结一下')
  await chat.until(() => questions().length > 0)
  return { ...chat, questions, kicked: () => chat.sim.received('set_group_kick').map(({ user_id }) => user_id) }
}

describe('confirmation', () => {
  test('is bound to that person and chat, needs no mention, holds up nobody and works once', async () => {
    const { say, ask, heard, turns, kicked, questions, sentTo } = await asked(OWNER, [kick()])
    expect(questions()[0].text).toContain('要在本群把小明（20004）踢出群吗？')
    say(MANAGER, '确认')
    say(OWNER, '确认', OTHER_GROUP)
    say(OWNER, '我不确认')
    await ask(MEMBER, '确认', ['我只是聊天'])
    expect([kicked(), sentTo(GROUP).at(-1)]).toEqual([[], '我只是聊天'])

    say(OWNER, '确认。')
    say(OWNER, '确认')
    await turns(2)
    await heard()
    expect(kicked()).toEqual([OTHER])
  })

  test('planted instructions do nothing once the caller cancels, and are not asked about twice', async () => {
    const promote = toolCall('set_group_admin', { user_id: MEMBER })
    const { say, turns, sim, questions, traces } = await asked(OWNER, [promote, promote, '没做'])
    say(OWNER, '取消')
    await turns(1)
    expect([sim.received('set_group_admin'), questions().length, traces[0].calls[0].outcome]).toEqual([[], 1, 'denied'])
  })

  test('expires', async () => {
    const { say, turns, heard, kicked } = await asked(MANAGER, [kick()], {
      config: { chat: { confirm_seconds: 0.05 } },
    })
    await turns(1)
    say(MANAGER, '确认')
    await heard()
    expect(kicked()).toEqual([])
  })

  test('checks rights again', async () => {
    const { say, sim, turns, kicked, traces } = await asked(MANAGER, [kick()])
    sim.cause.setAdmin({ groupId: GROUP, userId: MANAGER, admin: false })
    say(MANAGER, '确认')
    await turns(1)
    expect([kicked(), traces[0].calls[0].outcome]).toEqual([[], 'denied'])
  })

  test('asks about each call of a step in turn', async () => {
    const { say, until, turns, kicked, questions } = await asked(MANAGER, [{ calls: [kick(OTHER), kick(MEMBER)] }])
    say(MANAGER, '确认')
    await until(() => questions().length === 2)
    say(MANAGER, '取消')
    await turns(1)
    expect(kicked()).toEqual([OTHER])
  })

  test('a question that cannot be sent confirms nothing', async () => {
    const { ask, sim } = await testChat()
    sim.inject({ action: 'send_group_msg', fault: { type: 'refuse', retcode: 100, wording: '发不出去' } })
    await ask(MANAGER, '踢了小明', [kick()])
    expect(sim.received('set_group_kick')).toEqual([])
  })
})

describe('an answer approves only the question that it was meant for', () => {
  const both = { calls: [kick(OTHER), kick(MEMBER)] }
  const quoting = ({ messageId }, word = '确认') => [replySegment(messageId), atSegment(10001), textSegment(` ${word}`)]

  test('a new request replaces the question and says so; a quote counts for what it quotes', async () => {
    const { mention, say, until, turns, kicked, questions, sentTo } = await asked(MANAGER, [kick(OTHER), kick(MEMBER)])
    mention(MANAGER, '不对，是小红')
    await until(() => questions().length === 2)
    expect(questions().map(({ text }) => text.includes('上一个问题已作废'))).toEqual([false, true])
    say(MANAGER, quoting(questions()[0], '取消'))
    say(MANAGER, quoting(questions()[0]))
    say(MANAGER, [atSegment(OTHER), textSegment(' 确认')])
    await until(() => sentTo(GROUP).join().includes('不算数'))
    expect(kicked()).toEqual([])
    say(MANAGER, quoting(questions()[1]))
    await until(() => kicked().length)
    await turns(2)
    expect(kicked()).toEqual([MEMBER])
  })

  test('a turn whose question expired asks no more; a late answer is explained, and a new request works', async () => {
    const chat = await asked(MANAGER, [both], { config: { chat: { confirm_seconds: 0.05 } } })
    const { command, mention, say, until, turns, kicked, questions } = chat
    await turns(1)
    expect(questions()).toHaveLength(1)
    expect(await command(MANAGER, '确认')).toContain('已经作废')
    chat.root.use(configFile).save([{ path: ['chat', 'confirm_seconds'], value: 120 }])
    chat.model.script(kick(MEMBER))
    mention(MANAGER, '踢小红')
    await until(() => questions().length === 2)
    say(MANAGER, '确认')
    await turns(2)
    expect(kicked()).toEqual([MEMBER])
  })

  test('a replaced turn does not take the place back', async () => {
    const { mention, say, until, turns, kicked, questions } = await asked(OWNER, [both, kick(MANAGER)])
    mention(OWNER, '不对')
    await turns(1)
    await until(() => questions().length >= 2)
    say(OWNER, quoting(questions()[1]))
    await turns(2)
    expect([kicked(), questions().length]).toEqual([[MANAGER], 2])
  })

  test('a doubled answer is lost: the next question waits for a pause', async () => {
    const { root, say, until, heard, kicked, questions } = await asked(MANAGER, [both])
    root.use(configFile).save([{ path: ['chat', 'burst_ms'], value: 10_000 }])
    say(MANAGER, '确认')
    await until(() => kicked().length)
    for (const _ of [1, 2, 3]) await heard().then(() => say(MANAGER, '确认'))
    await heard()
    expect([kicked(), questions().length]).toEqual([[OTHER], 1])
  })

  test('a question that is still in the send queue takes no answer', async () => {
    const { account, say, until, heard, turns, kicked, questions } = await asked(MANAGER, [both])
    const { outbox } = account.use(qqAccount)
    let release
    const stuck = () => new Promise((resolve) => (release = resolve))
    void outbox.send({ chat: groupChat(GROUP), content: '', prepare: async () => stuck }, {})
    say(MANAGER, '确认')
    await until(() => release && outbox.size === 2)
    say(MANAGER, '确认')
    await heard().then(release)
    await until(() => questions().length === 2)
    say(MANAGER, '取消')
    await turns(1)
    expect(kicked()).toEqual([OTHER])
  })

  test('an answer written before the request, or reported twice, does not count', async () => {
    const config = { private_chats: 'off' }
    const { sim, say, until, turns, kicked, questions } = await asked(OWNER, [readOtherGroup, both], { config })
    const first = { userId: OWNER, message: '确认', messageId: 777 }
    sim.say(first)
    await until(() => questions().length === 2)
    sim.say(first)
    sim.say({ userId: OWNER, message: '确认', time: Date.now() - 60_000 })
    say(OWNER, '取消')
    await turns(1)
    expect(kicked()).toEqual([OTHER])
  })

  test('a turn that began earlier, in another chat, waits for the open question', async () => {
    const { model, sim, mention, say, until, turns, heard, sentTo } = await testChat()
    let resume
    const slow = () => new Promise((resolve) => (resume = resolve))
    model.script(readOtherGroup, slow, toolCall('kick_member', { group_id: GROUP, user_id: OTHER }))
    mention(OWNER, '总结一下')
    await until(() => resume)
    mention(OWNER, '踢了一群的小明', null)
    await until(() => sentTo(OWNER).length)
    resume(kick(MEMBER))
    // Its lane is free again once it stands aside to ask.
    mention(MEMBER, '在吗')
    await turns(1)
    say(OWNER, '确认', null)
    await until(() => sentTo(OWNER).filter((text) => text.includes('回复“确认”')).length === 2)
    say(OWNER, '取消', null)
    await turns(3).then(heard)
    expect(sim.received('set_group_kick')).toMatchObject([{ user_id: OTHER }])
  })

  test('with two accounts in a group, one answer approves one question', async () => {
    const { sim: first, root, model, until, turns } = await testChat()
    const second = await testSimulator({ selfId: 10777 })
    const sims = [first, second]
    const connections = sims.map(({ wsUrl, token }) => ({ ws_url: wsUrl, access_token: token }))
    root.use(configFile).save([{ path: ['onebot'], value: connections }])
    await until(() => second.connections)
    const bothHear = (message) => sims.map((sim) => sim.say({ groupId: GROUP, userId: OWNER, message }))
    model.script(kick(OTHER), kick(MEMBER))
    for (const sim of sims) {
      bothHear([atSegment(sim.selfId), textSegment(' 踢人')])
      await until(() => sim.sent.some(({ text }) => text.includes('回复“确认”')))
    }
    bothHear('确认')
    await until(() => second.sent.some(({ text }) => text.includes('再问一次')))
    bothHear('确认')
    await until(() => second.received('set_group_kick').length)
    await turns(1)
    expect(first.received('set_group_kick')).toEqual([])
  })
})

describe('audience', () => {
  test("another group's data goes to the caller in private, and no later turn holds it", async () => {
    const { ask, command, sentTo, model, until } = await testChat()
    await command(OWNER, '#ai调试开启')
    await ask(OWNER, '二群叫什么', [readOtherGroup, toolCall('say', { content: '查到测试二群' }), '它叫测试二群'])
    await until(() => sentTo(OWNER).length >= 3)
    expect(sentTo(OWNER)).toEqual([
      '查到测试二群',
      '它叫测试二群',
      expect.stringMatching(/get_group_info[\s\S]*测试二群/),
    ])
    await ask(MEMBER, '你刚才读到了什么')
    expect(sentTo(GROUP)).toContain('已私聊你。')
    expect(model.requests.at(-1).raw + sentTo(GROUP)).not.toContain('测试二群')
  })

  test('the group hears nothing of it when the private message fails', async () => {
    const { ask, sim, sentTo } = await testChat()
    sim.inject({ action: 'send_private_msg', fault: { type: 'refuse', retcode: 100, wording: '不是好友' } })
    await ask(OWNER, '二群叫什么', [toolCall('say', { content: '我查查' }), readOtherGroup, '测试二群'])
    expect(sentTo(GROUP)).toEqual(['我查查', expect.stringContaining('先加我好友')])
  })

  test('a write that could carry it into the group is confirmed in private', async () => {
    const leak = toolCall('set_group_card', { user_id: OTHER, card: '测试二群' })
    const { questions, say, turns, sentTo, sim } = await asked(OWNER, [readOtherGroup, leak], {
      config: { private_chats: 'off' },
    })
    expect([questions()[0].chat.type, sim.received('set_group_card')]).toEqual(['private', []])
    say(OWNER, '确认', null)
    await turns(1)
    expect(sim.received('set_group_card')).toHaveLength(1)
    expect(sentTo(GROUP).join()).not.toContain('测试二群')
  })

  test('#调用 follows the same rule', async () => {
    const { command, sentTo } = await testChat()
    expect(await command(OWNER, '#调用 get_friend_list')).toBe('已私聊你。')
    expect(sentTo(OWNER)).toEqual([expect.stringContaining('小红')])
  })

  test("a private chat's history keeps no private result for a later turn to send out", async () => {
    const { ask, model } = await testChat()
    await ask(OWNER, '看看二群', [readOtherGroup, '看过了'], null)
    await ask(OWNER, '好', [], null)
    expect(model.requests.map(({ raw }) => raw.includes('测试二群'))).toEqual([false, true, false])
  })

  test.each([MEMBER, MANAGER])('%i cannot reach another group', async (userId) => {
    const { ask } = await testChat()
    const { calls, isPrivate } = await ask(userId, '看看二群', [readOtherGroup])
    expect([calls[0].outcome, isPrivate]).toEqual(['denied', false])
  })
})

describe('undo', () => {
  const rename = (card) => toolCall('set_group_card', { user_id: MEMBER, card })
  const cardsSet = (sim) => sim.received('set_group_card').map(({ card }) => card)

  test("reverts the speaker's own actions, latest first", async () => {
    const { ask, command, sim } = await testChat()
    await ask(MANAGER, '改名再禁言', [{ calls: [rename('甲'), toolCall('mute_member', { user_id: OTHER })] }])
    expect(await command(OWNER, '#撤销')).toContain('没有可以撤销')
    expect(await command(MANAGER, '#撤销', OTHER_GROUP)).toContain('没有可以撤销')
    expect(await command(MANAGER, '#撤销')).toContain('已撤销')
    expect(await command(MANAGER, '#撤销')).toContain('已撤销')
    expect(await command(MANAGER, '#撤销')).toContain('没有可以撤销')
    expect(sim.received('set_group_ban').map(({ duration }) => duration)).toEqual([1800, 0])
    expect(cardsSet(sim)).toEqual(['甲', '红红'])
  })

  test('gives up an action that cannot be reverted, and reaches back a day', async () => {
    const { ask, command, sim } = await testChat()
    await ask(MANAGER, '改名再禁言', [
      { calls: [rename('甲'), rename('乙'), toolCall('mute_member', { user_id: OTHER })] },
    ])
    sim.cause.leave({ groupId: GROUP, userId: OTHER })
    expect(await command(MANAGER, '#撤销')).toMatch(/^没能撤销.*不在群/)
    expect(await command(MANAGER, '#撤销')).toContain('不再试了')
    expect(await command(MANAGER, '#撤销')).toContain('已撤销')
    const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + DAY)
    onTestFinished(() => clock.mockRestore())
    expect(await command(MANAGER, '#撤销')).toContain('没有可以撤销')
  })

  test('says who in a batch could not be put back', async () => {
    const { command, sim } = await testChat()
    await command(MANAGER, `#调用 set_group_card {"cards":{"${MEMBER}":"甲","${OTHER}":"乙"}}`)
    sim.cause.leave({ groupId: GROUP, userId: OTHER })
    expect(await command(MANAGER, '#撤销')).toMatch(new RegExp(`只撤销了一部分.*\n${OTHER}：.*不在群[^\n]*$`))
  })

  test('leaves alone what has changed since, and needs the rights that the speaker has now', async () => {
    const { ask, command, sim } = await testChat()
    await ask(MANAGER, '改名', [rename('甲')])
    sim.cause.setCard({ groupId: GROUP, userId: MEMBER, card: '自己改的' })
    expect(await command(MANAGER, '#撤销')).toContain('又被改过')
    await ask(MANAGER, '把小红的名片改成乙', [rename('乙')])
    sim.cause.setAdmin({ groupId: GROUP, userId: MANAGER, admin: false })
    expect(await command(MANAGER, '#撤销')).toMatch(/^没能撤销.*只有群主或群管理员/)
    expect(cardsSet(sim)).toEqual(['甲', '乙'])
  })
})
