import { describe, expect, test } from 'vitest'
import { MEMBER, OWNER } from '../support/chat.ts'
import { testSimulator } from '../support/simulator.ts'
import { choose, hasBrowser, press, sees, sharedBrowser, visit } from './browser.ts'
import { newcomer, PING } from './newcomer.ts'

const open = sharedBrowser()

describe.skipIf(!hasBrowser)('the wizard', () => {
  test('binds an official bot by QR code, and its scanner as the owner', async () => {
    const sim = await testSimulator({ qq: 'qq_official' })
    const { page, config, mention } = await newcomer(open, sim)
    // The page leaves both addresses to their defaults, which are Tencent's.
    const postData = { portal_url: sim.httpUrl, api_url: sim.httpUrl }
    await page.route(/\/binding\/qr\?/, (route) => route.continue({ postData }))
    const showCode = () => press(page, '扫码绑定').then(() => page.getByAltText('二维码').waitFor())

    await showCode()
    sim.portal.expire()
    await sees(page, '二维码过期了')
    await showCode()
    sim.portal.scan(OWNER)
    await page.getByRole('heading', { name: '添加模型' }).waitFor()
    expect(config()).toMatchObject({ ...sim.config, owners: [sim.writtenId(OWNER)] })
    expect(await mention(OWNER, '#启用')).toContain('已在本群启用')

    await visit(page, 'QQ 连接')
    await sees(page, `AppID ${sim.platform.appId}`)
  }, 90_000)

  test('names the steps that do not work, and lets them be mended', async () => {
    const sim = await testSimulator({ dialect: 'llonebot' })
    const { page, model, config, fillInModel, mention, finish } = await newcomer(open, sim)
    const mend = () => page.getByRole('button', { name: '去设置' }).first().click()
    async function seeSummary(answer) {
      await page.getByRole('button', { name: /网页/ }).click()
      await press(page, '测试搜索')
      await sees(page, /搜索失败.*怎么办/s)
      model.script(answer)
      await press(page, '完成')
    }
    await page.getByRole('radio', { name: /^OneBot/ }).click()
    await page.getByText('HTTP', { exact: true }).click()
    await page.getByLabel('http_url').fill(sim.httpUrl)
    await page.getByLabel('access_token').fill(sim.token)
    await press(page, '保存')
    await fillInModel('misspelt')
    await press(page, '保存')
    await page.getByRole('combobox', { name: 'owners' }).fill(String(OWNER))
    await choose(page, '启用的群', '测试一群')
    await page.keyboard.press('Escape')
    await finish({ status: 404 })
    await sees(page, '还差几步')
    await sees(page, '只连了 HTTP')
    await sees(page, /misspelt.*404/)

    await mend()
    await page.getByText('正向 WS').click()
    await page.getByLabel('ws_url').fill(sim.wsUrl)
    await page.getByLabel('access_token').fill(sim.token)
    await press(page, '保存')
    await page.getByLabel('模型名').fill('scripted')
    await press(page, '保存')
    await sees(page, '主人、群和角色')
    await seeSummary(PING)
    await sees(page, '配置好了')
    expect(config().models.chat).toEqual(['custom/scripted'])
    expect(await mention(MEMBER, '在吗')).toContain('好的')
  }, 90_000)
})
