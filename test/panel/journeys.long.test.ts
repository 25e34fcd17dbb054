import { describe, expect, test } from 'vitest'
import { GROUP, MEMBER, OWNER } from '../support/chat.ts'
import { stdioService } from '../support/extensions.ts'
import { toolCall } from '../support/model-server.ts'
import { choose, hasBrowser, panelOpener, press, sees, seriousFaults, sharedBrowser, visit } from './browser.ts'

const open = sharedBrowser()
const openPanel = panelOpener(open)

describe.skipIf(!hasBrowser)('in a browser', () => {
  test('the playground shows a refusal, and asks before a kick', async () => {
    const { page, model, sim } = await openPanel('演练场')
    const chat = page.getByRole('log')
    const say = async (text, ...answers) => {
      model.script(...answers)
      await page.getByLabel('消息').fill(text)
      await page.keyboard.press('Enter')
    }
    const kick = toolCall('kick_member', { user_id: 'Carol' })
    await say('把 Carol 踢出去', kick, '你没有权限。')
    await sees(chat, '你没有权限。')
    await sees(page.getByRole('article'), /\[失败:denied\] 调用者身份不够/)
    await sees(page.getByRole('article'), '60%')

    await page.getByRole('radiogroup').getByText('群管理员').click()
    await say('把 Carol 踢出去', kick, '踢了。')
    await sees(chat, '踢出群吗')
    expect(await chat.textContent()).not.toContain('被移出了群聊')
    await say('确认')
    await sees(chat, 'Carol 被移出了群聊')
    await sees(page.getByRole('article').first(), '对方确认了')
    expect(sim.received('set_group_kick')).toEqual([])
    expect(await seriousFaults(page)).toEqual([])
  })

  test('a category’s switch changes what the model can find, and a rule who may use it', async () => {
    const { page, ask, config } = await openPanel('权限')
    const found = async (userId) =>
      (await ask(userId, '找找', [toolCall('tool_search', { query: '禁言' })])).calls[0].result
    expect(await found(MEMBER)).not.toContain('mute_member')
    await page.getByRole('tab', { name: '按身份' }).click()
    await page.getByLabel('谁能用群管理').selectOption('member')
    await expect.poll(() => config().groups[GROUP].tools).toEqual({ admin: 'member' })
    expect(await found(MEMBER)).toContain('mute_member')

    await visit(page, '工具')
    await page.getByLabel('启用群管理').press('Space')
    await expect.poll(() => config().builtinTools).toEqual({ disabledCategories: ['admin'] })
    expect(await found(OWNER)).not.toContain('mute_member')
    await page.getByRole('searchbox').fill('让他闭嘴')
    await sees(page, 'mute_member 已被开关停用')
  })

  test('a custom tool is written, mended and called', async () => {
    const { page, text } = await openPanel('自定义工具')
    await press(page, '新建工具')
    await page.getByLabel('工具名').fill('double')
    await press(page, '开始写')
    const save = async (source) => {
      await page.getByLabel('源代码').click()
      await page.keyboard.press('ControlOrMeta+a')
      await page.keyboard.press('Delete')
      await page.keyboard.insertText(source)
      await press(page, '保存')
    }
    await save('export default {\n  name: ')
    await sees(page, /加载不了：double\.js:\d/)
    await save(`export default {
      name: 'double', description: '翻倍', inputSchema: { type: 'object', properties: { n: { type: 'number' } } },
      handler({ n }) { console.log('收到', n); return '<b>' + n * 2 + '</b>' },
    }`)
    await page.getByLabel('n', { exact: true }).fill('21')
    await press(page, '调用')
    await sees(page, '<b>42</b>')
    await sees(page, '收到 21')
    expect(await text('double', { n: 4 })).toBe('<b>8</b>')
    expect(await seriousFaults(page)).toEqual([])
  })

  test('an MCP service is added for a group, and its tools arrive', async () => {
    const { page, config, text } = await openPanel('MCP 服务')
    const { transport } = stdioService()
    await press(page, '添加服务')
    await page.getByLabel('服务名').fill('notes')
    await page.getByLabel('command').fill(transport.command)
    for (const argument of transport.args) {
      await page.getByRole('combobox', { name: 'args' }).fill(argument)
      await page.keyboard.press('Enter')
    }
    await page.getByLabel('新一项的名字').fill('API_KEY')
    await press(page, '加一项')
    await page.getByLabel('API_KEY', { exact: true }).fill('key-of-the-notes')
    await choose(page, 'role', '普通成员')
    await choose(page, 'groups', '测试一群')
    await page.getByLabel('服务名').click()
    expect(await seriousFaults(page)).toEqual([])
    await press(page, '保存')
    await sees(page, '已连接')
    expect(config().mcp.notes).toEqual({
      transport: { ...transport, env: { API_KEY: 'key-of-the-notes' } },
      role: 'member',
      groups: [GROUP],
    })
    await page.getByRole('button', { name: /\d+ 个工具/ }).click()
    await sees(page, 'mcp__notes__echo')
    expect(await text('tool_search', { query: 'echo notes' })).toContain('mcp__notes__echo')
    await press(page, '断开')
    await sees(page, '已断开')
    expect(config().mcp.notes.enabled).toBe(false)
  })
})
