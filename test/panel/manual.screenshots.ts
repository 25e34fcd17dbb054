import { expect, test } from 'vitest'
import { toolCall } from '../support/model-server.ts'
import { panelOpener, sees, sharedBrowser, visit } from './browser.ts'

const openPanel = panelOpener(sharedBrowser())

test('draws docs/images', async () => {
  const { page, model } = await openPanel('演练场')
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
})
