import { describe, expect, test } from 'vitest'
import { quiet } from '../../src/conversation/quiet.ts'
import { HOUR } from '../../src/core/time.ts'
import { groupChat } from '../../src/qq/chat.ts'
import { atSegment } from '../../src/qq/segments.ts'
import { startSimulator } from '../../src/qq/simulator/simulator.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OTHER_GROUP, OWNER } from '../support/chat.ts'
import { toolCall } from '../support/model-server.ts'
import { hasBrowser, looksRight, PHONE, panelOpener, press, sees, sharedBrowser, visit } from './browser.ts'

const openPanel = panelOpener(sharedBrowser())

describe.skipIf(!hasBrowser)('in a browser', { timeout: 120_000 }, () => {
  test('a turn is watched as it runs, found by its words, read whole and replayed', async () => {
    const { page, model, ask, mention, say, sim, api, account } = await openPanel('对话记录', {
      config: { blocked: [20005] },
    })
    const { messageId } = await ask(MEMBER, '<b>今天吃什么</b>', ['火锅'])
    mention(20005, '怎么不理我')
    const kick = { reasoning: '他是管理员，可以踢', calls: [toolCall('kick_member', { user_id: OTHER })] }
    model.script(kick, '踢了')
    mention(MANAGER, '把小明踢了')
    const turn = page.getByRole('article').filter({ hasText: '把小明踢了' })
    await sees(turn, '正在等对方确认')
    await press(turn, '经过')
    await sees(turn, '请对方确认')
    say(MANAGER, '确认')
    await sees(turn, '第 2 次请求')
    await sees(turn, '已回应')
    await sees(turn.getByRole('listitem'), `测试一群（${GROUP}）`)
    await sees(page, '这个人已被屏蔽')
    await looksRight(page, 'turns')
    await press(turn, '思考过程')
    await sees(turn, '他是管理员，可以踢')
    await turn.getByRole('button', { name: '发给模型的全部内容' }).first().click()
    await press(turn, '之前的 2 条消息')
    await sees(turn, '<b>今天吃什么</b>')

    for (const [label, text, found] of [
      ['群', '二群', 0],
      ['谁', '值班乙', 1],
      ['到什么时候为止', '2020-01-01T00:00', 0],
    ]) {
      for (const [typed, count] of [
        [text, found],
        ['', 3],
      ]) {
        await page.locator(`input[aria-label="${label}"]`).fill(typed)
        await expect.poll(() => page.getByRole('article').count(), { timeout: 10_000, message: label }).toBe(count)
      }
    }
    await page.getByLabel('名字、QQ 号或说过的话').fill('红红 吃什么')
    await expect.poll(() => page.getByRole('article').count(), { timeout: 10_000 }).toBe(1)
    await page.getByLabel('结果').selectOption('failed')
    await page.reload()
    await sees(page, '没有符合条件的记录')
    await page.getByLabel('结果').selectOption('spoke')
    await sees(page, '今天吃什么')
    const sent = sim.sent.length
    model.script('烧烤', '饺子')
    await press(page, '经过')
    await press(page, '在演练场重放')
    await sees(page.getByRole('log'), '烧烤')
    await press(page, '再放一次')
    await sees(page.getByRole('log'), '饺子')
    await sees(page.getByRole('article'), '发到 QQ')
    await looksRight(page, 'replay')
    expect(sim.sent.length).toBe(sent)

    await visit(page, '对话记录')
    await page.getByRole('button', { name: '经过' }).last().click()
    await sees(page, '输入 token')
    sim.recall(messageId)
    await sees(page, '已随之抹除')
    await expect.poll(() => page.locator('main').textContent(), { timeout: 10_000 }).not.toMatch(/吃什么|火锅/)

    await api.edit(
      [['models', 'user_quotas'], { [MEMBER]: { daily_turns: 1 } }],
      [['groups', OTHER_GROUP], { hourly_messages: 1 }],
    )
    await ask(MEMBER, '还在吗')
    await ask(MANAGER, '一', [], OTHER_GROUP)
    mention(MANAGER, '二', OTHER_GROUP)
    sim.say({ groupId: GROUP, userId: OWNER, message: [atSegment(sim.selfId)], time: Date.now() - 9 * HOUR })
    account.use(quiet).set(groupChat(GROUP), { until: Date.now() + HOUR, direct: 'defer' })
    mention(OWNER, '在吗')
    for (const why of ['额度用完了', 'hourly_messages', '过了太久', '安静结束再回应']) await sees(page, why)
  })

  test('the playground shows what went wrong in a turn, and what it stored can be seen', async () => {
    const { page, model } = await openPanel('演练场', { config: { chat: { max_steps: 2 } } })
    const latest = page.getByRole('article').first()
    const say = async (text, ...answers) => {
      model.script(...answers)
      await page.getByLabel('消息').fill(text)
      await page.keyboard.press('Enter')
    }
    const code = `await tools.save_user_memory({ content: '爱吃榴莲' })`
    await say('记住我爱吃榴莲', toolCall('run_script', { code }), { name: 'say', rawArguments: '{"content": ' })
    for (const text of ['在脚本或自定义工具里', '参数不对', '用完了步数']) await sees(latest, text)
    await say('谢谢', '[不回复]', '[不回复]')
    await sees(latest, '模型选择了不说话')

    await visit(page, '记忆')
    await page.getByText('演练场的', { exact: true }).click()
    await sees(page, '爱吃榴莲')
    await visit(page, '概览')
    await visit(page, '记忆')
    expect(await page.getByText('爱吃榴莲').count()).toBe(0)
  })

  test('a failing model shows in the header, on 概览 and on 模型, beside two accounts on a phone', async ({
    onTestFinished,
  }) => {
    const { page, model, ask, api, config, sim, sentTo } = await openPanel('概览', {
      config: { groups: { [GROUP]: { daily_tokens: 9000 } } },
    })
    const second = await startSimulator({ selfId: 3889001002 })
    onTestFinished(() => second.close())
    await api.edit([['onebot'], [...config().onebot, { ws_url: second.wsUrl }]])
    await ask(MEMBER, '在吗')
    for (const [status, cause] of [
      [401, /密钥被拒绝.*api_key/],
      [402, /余额不足.*充值/],
      [500, /出了故障.*base_url/],
    ]) {
      model.otherwise = { status, body: 'no', headers: { 'x-should-retry': 'false' } }
      await ask(OWNER, '在吗')
      await page.reload()
      await sees(page.locator('main'), cause)
    }
    await sees(page.getByRole('banner'), '模型故障')
    expect(sentTo(OWNER)[0]).toMatch(/密钥被拒绝/)
    await sees(page, '数据所在的磁盘')
    await api.post('/rules', { group_id: GROUP, on: 'join', say: '欢迎' })
    await page.reload()
    await press(page, '1 条没有问题的规则')
    await sees(page, `测试一群（${GROUP}）的规则 1`)
    await sees(page, / \/ 9,?000/)
    await page.getByLabel('账号', { exact: true }).selectOption('3889001002')
    await expect.poll(() => page.getByLabel('账号', { exact: true }).textContent()).toMatch(/3889001002 \S/)
    await looksRight(page, 'overview')
    await page.setViewportSize(PHONE)
    expect((await page.getByLabel('账号', { exact: true }).boundingBox()).width).toBeGreaterThan(110)
    expect((await page.getByLabel('退出登录').boundingBox()).x).toBeLessThan(PHONE.width - 34)
    await page.getByRole('link', { name: '去处理' }).click()
    await page.getByRole('heading', { level: 1, name: '模型' }).waitFor()
    await sees(page.locator('main'), /出了故障.*base_url/)

    second.say({ groupId: GROUP, userId: OTHER, message: [atSegment(sim.selfId), atSegment(second.selfId)] })
    await visit(page, '对话记录')
    await sees(page, '另一个账号')
  })
})
