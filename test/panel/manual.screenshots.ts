import { expect, test } from 'vitest'
import { GROUP, MANAGER } from '../support/chat.ts'
import { toolCall } from '../support/model-server.ts'
import { panelOpener, sees, sharedBrowser, visit } from './browser.ts'

const openPanel = panelOpener(sharedBrowser())

test('draws docs/images', async () => {
  const { page, model, ask, run } = await openPanel('演练场')
  const chat = page.getByRole('log')
  const say = async (text, ...answers) => {
    model.script(...answers)
    await page.getByLabel('消息').fill(text)
    await page.keyboard.press('Enter')
  }
  const kick = toolCall('kick_member', { user_id: '小明' })
  await say('把小明踢了', kick, '这个我不能听你的，得找群管理员。')
  await sees(chat, '得找群管理员')
  await page.getByRole('radiogroup').getByText('群管理员').click()
  await say('把小明踢了', kick, '踢了。')
  await sees(chat, '踢出群吗')
  await say('确认')
  await sees(chat, '踢了。')
  await expect.poll(() => page.getByRole('article').count()).toBe(2)
  await page.screenshot({ path: 'docs/images/panel.png' })

  await visit(page, '配置向导')
  await page.screenshot({ path: 'docs/images/wizard.png' })

  await run('set_rule', { group_id: GROUP, on: 'join', say: '欢迎 {user}，请先看公告' })
  await run('set_rule', { group_id: GROUP, on: 'message', flood: { count: 6, seconds: 10 }, mute: 300 })
  await visit(page, '群规则')
  await sees(page, '请先看公告')
  await page.screenshot({ path: 'docs/images/rules.png', clip: { x: 0, y: 0, width: 1440, height: 450 } })

  await ask(MANAGER, '把小明禁言十分钟', [
    toolCall('mute_member', { user_id: '小明', duration: 600 }),
    '好，禁言十分钟。',
  ])
  await visit(page, '对话记录')
  await sees(page, '把小明禁言十分钟')
  await page.getByRole('button', { name: '经过' }).first().click()
  await sees(page, '第 2 次请求')
  await page.screenshot({ path: 'docs/images/turns.png', animations: 'disabled' })
})
