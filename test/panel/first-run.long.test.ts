import { describe, expect, test } from 'vitest'
import { GROUP, MEMBER, OWNER } from '../support/chat.ts'
import { testSimulator } from '../support/simulator.ts'
import { choose, hasBrowser, press, sees, seriousFaults, sharedBrowser } from './browser.ts'
import { newcomer, PING } from './newcomer.ts'

const open = sharedBrowser()

describe.skipIf(!hasBrowser)('the wizard leads from a fresh start to an answered mention', () => {
  test('with only an AppID and a secret', async () => {
    const sim = await testSimulator({ qq: 'qq_official' })
    const { page, config, fillInModel, mention, bindingLine, finish } = await newcomer(open, sim)

    await page.getByLabel('app_id').fill(sim.platform.appId)
    await page.getByLabel('app_secret').fill('not-the-secret')
    await press(page, '更多选项')
    await page.getByLabel(/api_url$/).fill(sim.httpUrl)
    await press(page, '测试连接')
    await sees(page.getByRole('alert'), /AppSecret.*怎么办/s)
    await page.getByLabel('app_secret').fill(sim.token)
    await press(page, '测试连接')
    await sees(page, /连上了.*测试机器人/)
    expect(await seriousFaults(page)).toEqual([])
    await press(page, '保存')

    await fillInModel()
    await press(page, '保存')

    const line = await bindingLine()
    expect(await mention(OWNER, line)).toContain('绑定成功')
    await sees(page, '已经是主人了')
    expect(await mention(OWNER, '#启用')).toContain('已在本群启用')
    await page
      .getByText(/^测试一群/)
      .filter({ visible: true })
      .waitFor()
    await finish()
    await sees(page, '配置好了')

    expect(config()).toMatchObject({ owners: [sim.writtenId(OWNER)], groups: { [sim.writtenId(GROUP)]: {} } })
    expect(await mention(MEMBER, '在吗')).toContain('好的')
  }, 90_000)

  test('with a Milky address', async () => {
    const sim = await testSimulator({ qq: 'milky' })
    const { page, model, config, fillInModel, mention, finish } = await newcomer(open, sim)

    await page.getByRole('radio', { name: /^Milky/ }).click()
    await page.getByLabel(/ url\W*$/).fill(sim.httpUrl)
    await press(page, '测试连接')
    await sees(page, /怎么办：.*令牌/s)
    await page.getByLabel('access_token').fill(sim.token)
    await press(page, '测试连接')
    await sees(page, /连上了：LLBot.*10001/)
    await press(page, '保存')

    await fillInModel()
    model.script('我只会聊天', PING)
    await press(page, '测试工具调用')
    await sees(page, '没有调用工具')
    await press(page, '测试工具调用')
    await sees(page, '正确地调用了工具')
    await press(page, '保存')

    await page.getByRole('combobox', { name: 'owners' }).fill(String(OWNER))
    await choose(page, '启用的群', '测试一群')
    await page.keyboard.press('Escape')
    await finish()
    await sees(page, '配置好了')

    expect(config()).toMatchObject({ owners: [OWNER], groups: { [GROUP]: {} }, models: { chat: ['custom/scripted'] } })
    expect(await mention(MEMBER, '在吗')).toContain('好的')
  }, 90_000)
})
