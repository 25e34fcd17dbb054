import { writeFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { stringify } from 'yaml'
import { configFile } from '../../src/core/config-file.ts'
import { GROUP, MEMBER, OTHER, OTHER_GROUP } from '../support/chat.ts'
import { hasBrowser, panelOpener, press, sees, sharedBrowser, visit } from './browser.ts'

const openPanel = panelOpener(sharedBrowser())

describe.skipIf(!hasBrowser)('in a browser', () => {
  test('what is typed is saved, and an empty field widens nothing', async () => {
    const { page, config, api, configPath, configText, root } = await openPanel('MCP 接入')
    const remarks = ['300001: # 大群', '300002: # 测试用']
    const { groups: _, ...rest } = config()
    writeFileSync(configPath, `${stringify(rest)}groups:\n  ${remarks.join('\n  ')}\n`)
    root.use(configFile).reload()
    await page.reload()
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
    await press(page, '编辑')
    await page.getByRole('switch', { name: '不限群' }).press('Space')
    await press(dialog, '保存')
    await sees(page, '，不限群')
    expect(config().mcp_tokens[0]).not.toHaveProperty('groups')

    await dialog.waitFor({ state: 'detached' })
    await visit(page, '其他设置')
    await page.getByRole('button', { name: /builtinTools$/ }).click()
    const lists = page.getByRole('region', { name: /builtinTools$/ })
    const allowed = lists.getByRole('combobox', { name: 'allowedTools' })
    const flip = (name) => lists.getByRole('switch', { name }).press('Space')
    const saved = async (expected) => {
      await lists.getByRole('button', { name: '保存' }).dispatchEvent('click')
      await expect.poll(() => config().builtinTools ?? {}).toEqual(expected)
      await lists.getByText('放弃修改').waitFor({ state: 'detached' })
    }
    await allowed.fill('撤回')
    await allowed.blur()
    await sees(lists, '“撤回”还没有选中')
    await allowed.fill('mute_member')
    await allowed.press('Enter')
    await allowed.press('Backspace')
    await flip('不限类别')
    await saved({ allowedTools: ['mute_member'], enabledCategories: [] })
    await flip('不限工具')
    await flip('不限类别')
    await saved({})

    await page.getByRole('button', { name: / tasks$/ }).click()
    const domains = page.getByRole('combobox', { name: 'allow_domains' })
    for (const key of ['a', '.', 'c', 'n', 'Enter', 'Backspace']) await domains.press(key)
    await press(page.getByRole('region', { name: / tasks$/ }), '保存')
    await expect.poll(() => config().tasks?.allow_domains).toEqual(['a.cn'])
    await page.getByRole('button', { name: / holidays$/ }).click()
    const holidays = page.getByRole('region', { name: / holidays$/ })
    await holidays.getByPlaceholder('年份').fill('2030')
    await press(holidays, '加一项')
    await holidays.getByRole('combobox', { name: 'off' }).fill('02-02~02-08')
    await press(holidays, '保存')
    await expect.poll(() => config().holidays).toEqual({ 2030: { off: ['02-02~02-08'] } })
    await holidays.getByText('放弃修改').waitFor({ state: 'detached' })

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
    // So long that the field grows when it is left.
    await page.getByRole('combobox', { name: 'blocked' }).fill('没有这个人'.repeat(6))
    await page.getByRole('button', { name: '保存' }).first().click()
    await sees(page.getByRole('alert'), 'blocked')
    await press(page, '放弃修改')
    await page.getByRole('combobox', { name: 'blocked' }).fill('红红')
    await page.getByRole('button', { name: '保存' }).first().dispatchEvent('click')
    await sees(page.getByRole('alert'), 'blocked')
    await page.getByRole('option', { name: '红红' }).click()
    await page.getByRole('button', { name: '保存' }).first().dispatchEvent('click')
    await expect.poll(() => config().blocked).toEqual([MEMBER])
    await page.getByRole('combobox', { name: '新一项是谁的' }).fill('小明')
    await page.getByRole('option', { name: '小明' }).click()
    await press(page, '加一项')
    await page
      .getByRole('group', { name: `小明（${OTHER}）`, exact: true })
      .getByLabel('daily_turns')
      .fill('5')
    await page.getByRole('button', { name: '保存' }).last().click()
    await expect.poll(() => config().models.user_quotas).toEqual({ [OTHER]: { daily_turns: 5 } })
    await page.reload()
    await sees(page.locator('section', { hasText: 'blocked' }), `红红（${MEMBER}）`)
    await page.getByRole('combobox', { name: '查谁' }).fill(String(MEMBER))
    await sees(page, '他已被屏蔽')

    await visit(page, '群')
    await page.getByRole('searchbox').fill('３９９９９９')
    await page.getByRole('switch', { name: '启用 群 399999' }).press('Space')
    await expect.poll(() => config().groups[399999]).toEqual({})
    await page.getByRole('searchbox').fill('二群')
    await page.getByRole('switch', { name: /二群/ }).press('Space')
    await expect.poll(() => config().groups[OTHER_GROUP]).toEqual({ enabled: false })
    for (const remark of remarks) expect(configText()).toContain(remark)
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
    await page.getByLabel('command').fill('')
    await page.keyboard.press('Escape')

    for (const [label, buttons, field] of [
      ['自定义工具', ['新建工具'], '工具名'],
      ['角色', ['新建角色'], '名字'],
      ['工具', [/^群管理/, '试用 mute_member'], 'duration'],
    ]) {
      await page.getByRole('dialog').waitFor({ state: 'detached' })
      await visit(page, label)
      for (const name of buttons) await page.getByRole('button', { name }).first().click()
      const [input, before] = [page.getByRole('dialog').getByLabel(field), asked]
      await input.fill('60')
      await page.keyboard.press('Escape')
      await expect.poll(() => asked, { message: label }).toBe(before + 1)
      await input.fill('')
      await page.keyboard.press('Escape')
    }
    await page.getByRole('dialog').waitFor({ state: 'detached' })
    expect(asked).toBe(6)
  })

  test('tokens, grants, undo, filters and a namesake of a built-in tell the truth', async () => {
    const { page, config, api, sim, ask } = await openPanel('权限', {
      config: { groups: { [GROUP]: { grants: { [MEMBER]: [] } }, [OTHER_GROUP]: {} } },
    })
    await ask(MEMBER, '在吗')
    await page.getByRole('combobox', { name: '查谁' }).fill('红红')
    await page.getByRole('option', { name: '红红' }).click()
    const { input, output, charged } = (await api.get('/permissions/person', { group: GROUP, user: MEMBER })).today
    expect(charged).toBeLessThan(input + output)
    await sees(page, new RegExp(`用了 ${input + output} token，计入额度的是 ${charged}.*缓存`))
    await visit(page, '概览')
    await page.getByRole('button', { name: /^token/ }).click()
    await sees(page.locator('section', { hasText: 'token，按人' }), `红红（${MEMBER}）${input + output}`)

    await visit(page, '权限')
    let release
    const firstSave = new Promise((resolve) => {
      release = resolve
    })
    await page.route('**/api/config?', async (route) => {
      if (route.request().method() === 'PATCH') await firstSave
      await route.continue()
    })
    await page.getByRole('tab', { name: '单独准许' }).click()
    await page.getByRole('combobox', { name: '红红' }).fill('禁言')
    await page.keyboard.press('Tab')
    await sees(page, '“禁言”还没有选中')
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
    await sees(page, /只撤销了一部分.*\s+红红（20003）：/)
    await page.getByRole('button', { name: '再试一次' }).dblclick()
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
