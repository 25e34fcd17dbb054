import { describe, expect, test } from 'vitest'
import { GROUP, MEMBER, OTHER, OTHER_GROUP } from '../support/chat.ts'
import { hasBrowser, panelOpener, press, sees, sharedBrowser, visit } from './browser.ts'

const openPanel = panelOpener(sharedBrowser())

describe.skipIf(!hasBrowser)('in a browser', () => {
  test('what is typed is saved, and an empty field widens nothing', async () => {
    const { page, config, api } = await openPanel('MCP 接入')
    const dialog = page.getByRole('dialog')
    const groups = page.getByRole('combobox', { name: 'groups' })
    await press(page, '新建令牌')
    await page.getByLabel('name').fill('编辑器')
    await groups.pressSequentially(String(GROUP))
    await page.keyboard.press('Enter')
    await groups.pressSequentially('399999')
    await dialog.getByRole('button', { name: '保存' }).dispatchEvent('click')
    await sees(page, '只显示这一次')
    expect(config().mcp_tokens[0].groups).toEqual([GROUP, 399999])
    await press(dialog, '关闭')
    await press(page, '编辑')
    await groups.press('Backspace')
    await groups.press('Backspace')
    await page.getByLabel('name').click()
    await press(dialog, '保存')
    await expect.poll(() => config().mcp_tokens[0].groups).toEqual([])

    await dialog.waitFor({ state: 'detached' })
    await visit(page, '记忆')
    await press(page, '记一条')
    await page.getByLabel('内容').fill('周五开会')
    expect(await dialog.getByRole('button', { name: '保存' }).isDisabled()).toBe(true)
    await dialog.getByRole('combobox', { name: '群' }).fill(String(GROUP))
    await page.getByLabel('内容').click()
    await press(dialog, '保存')
    await sees(page, `测试一群（${GROUP}） ·`)

    await api.edit([['models', 'providers', 'tavily'], { protocol: 'tavily', api_key: 'tvly-the-wrong-key' }])
    await page.reload()
    await visit(page, '网页')
    await press(page, '添加或更换密钥')
    await dialog.getByText('Tavily').click()
    await dialog.getByLabel('api_key').fill('tvly-the-right-key')
    await press(dialog, '保存')
    await expect.poll(() => config().models.providers.tavily.api_key).toBe('tvly-the-right-key')

    await dialog.waitFor({ state: 'detached' })
    await visit(page, '权限')
    await page.getByRole('combobox', { name: 'admins' }).fill(String(OTHER))
    await page.getByRole('button', { name: '保存' }).first().click()
    await expect.poll(() => config().admins).toEqual([OTHER])
  })

  test('Back, Esc and leaving a folded section ask before a draft is dropped', async () => {
    const { page } = await openPanel('群')
    let asked = 0
    page.on('dialog', (question) => {
      asked++
      return question.dismiss()
    })
    await visit(page, '其他设置')
    const section = page.getByRole('button', { name: /^调用记录 audit/ })
    await section.click()
    await page
      .getByRole('region', { name: /^调用记录/ })
      .getByLabel('keep_days')
      .fill('3')
    await section.click()
    await page.getByRole('link', { name: '群', exact: true }).click()
    await page.evaluate('history.back()')
    await expect.poll(() => asked).toBe(2)
    await section.click()
    expect(page.url()).not.toContain('/groups')
    await press(page, '放弃修改')

    await visit(page, 'MCP 服务')
    await press(page, '添加服务')
    await page.getByLabel('command').fill('notes')
    await page.keyboard.press('Escape')
    await expect.poll(() => asked).toBe(3)
    expect(await page.getByLabel('command').inputValue()).toBe('notes')
  })

  test('grants, undo, filters and a namesake of a built-in tell the truth', async () => {
    const { page, config, api, sim } = await openPanel('权限', {
      config: { groups: { [GROUP]: { grants: { [MEMBER]: [] } }, [OTHER_GROUP]: {} } },
    })
    let release
    const firstSave = new Promise((resolve) => {
      release = resolve
    })
    await page.route('**/api/config?', async (route) => {
      if (route.request().method() === 'PATCH') await firstSave
      await route.continue()
    })
    await page.getByRole('tab', { name: '单独准许' }).click()
    for (const tool of ['mute_member', 'call_api']) {
      await page.getByRole('combobox', { name: '红红' }).fill(tool)
      await page.getByRole('option', { name: new RegExp(`^${tool} `) }).click()
    }
    release()
    await sees(page, /call_api 仍然用不了.*锁定/)
    expect(config().groups[GROUP].grants[MEMBER]).toEqual(['mute_member', 'call_api'])

    const mutes = { [MEMBER]: 600, [OTHER]: 600 }
    await api.post('/tools/test', { toolName: 'mute_member', arguments: { group_id: GROUP, mutes } })
    await visit(page, '调用记录')
    await page.getByRole('combobox', { name: '群' }).fill(String(OTHER_GROUP))
    await sees(page, '没有记录')
    await page.reload()
    await sees(page, '没有记录')
    await page.getByRole('combobox', { name: '群' }).fill('')
    await page.keyboard.press('Escape')
    sim.inject({ action: 'set_group_ban', fault: { type: 'refuse', retcode: 100, wording: '不行' } })
    await page.getByRole('button', { name: /^撤销/ }).click()
    await sees(page, '只撤销了一部分')
    await press(page, '再试一次')
    await sees(page, /^已撤销$/)
    expect(await page.getByText('mute_member', { exact: true }).count()).toBe(1)

    await visit(page, '自定义工具')
    await press(page, '新建工具')
    await page.getByLabel('工具名').fill('mute_member')
    await press(page, '开始写')
    await press(page, '保存')
    await sees(page, '已经有叫 mute_member 的内置工具')
    expect(await api.get('/custom-tools')).toEqual([])
    await press(page.getByRole('dialog'), '替换')
    await sees(page, '已保存并生效')
  })
})
