import sharp from 'sharp'
import { expect, test } from 'vitest'
import { GROUP, MANAGER, MEMBER, OTHER_GROUP } from '../support/chat.ts'
import { pages, shownFiles } from '../support/manual.ts'
import { toolCall } from '../support/model-server.ts'
import { choose, panelOpener, sees, sharedBrowser, visit } from './browser.ts'

const openPanel = panelOpener(sharedBrowser())
const WIDTH = 1280
const CLIENT_CONFIG = pages.find(({ path }) => path === 'docs/mcp.md').blocks[0].text

/** Keeps the top of the page, in few enough colours to be small. */
async function draw(page, name, height) {
  await page.setViewportSize({ width: WIDTH, height })
  await page.mouse.move(0, 0)
  const picture = await page.screenshot({ animations: 'disabled' })
  await sharp(picture).png({ palette: true, colours: 64, dither: 0 }).toFile(`docs/images/${name}.png`)
}

test('draws docs/images', async () => {
  const { page, model, ask, run } = await openPanel('演练场', {
    files: shownFiles,
    config: { groups: { [GROUP]: { grants: { [MEMBER]: ['mute_member'] } }, [OTHER_GROUP]: { persona: 'cat' } } },
  })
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
  await expect.poll(() => page.getByRole('article').getByText('已回应').count()).toBe(2)
  await draw(page, 'panel', 900)

  await run('set_rule', { group_id: GROUP, on: 'join', say: '欢迎 {user}，请先看公告' })
  await run('set_rule', { group_id: GROUP, on: 'message', flood: { count: 6, seconds: 10 }, mute: 300 })
  await run('set_reminder', { time: '每周一9点', message: '写周报' })
  const inOneStep = (name, args, done) => [toolCall('call_tool', { name, arguments: args, done })]
  await ask(MEMBER, '明早八点提醒我带伞', inOneStep('set_reminder', { time: '明早八点', message: '带伞' }, '记下了。'))
  await ask(
    MANAGER,
    '把小明禁言十分钟',
    inOneStep('mute_member', { user_id: '小明', duration: 600 }, '好，禁言十分钟。'),
  )

  const show = async (label, name, height, prepare) => {
    await visit(page, label)
    await prepare?.()
    await expect.poll(() => page.getByLabel('加载中').count()).toBe(0)
    await draw(page, name, height)
  }
  await show('配置向导', 'wizard', 800, () => page.getByRole('radio', { name: /^QQ 官方/ }).click())
  await show('QQ 连接', 'connections', 500)
  await show('模型', 'models', 620)
  await show('权限', 'permissions', 720, async () => {
    await page.getByRole('combobox', { name: '查谁' }).fill('红红')
    await page.getByRole('option', { name: '红红' }).click()
    await sees(page, '计入额度')
  })
  await show('群规则', 'rules', 480)
  await show('提醒', 'reminders', 520)
  await show('资料和技能', 'knowledge', 680, async () => {
    await choose(page, '给谁看的资料', '测试一群')
    await sees(page, '群规.md')
  })
  await show('角色', 'personas', 660, async () => {
    await choose(page, /^角色$/, '团子')
    await sees(page, '猫猫')
  })
  await show('网页', 'web', 600)
  await show('自定义工具', 'custom-tools', 480, () => sees(page, 'count_members'))
  await show('MCP 接入', 'mcp', 800, () =>
    // The real paths are those of whoever runs this.
    page.getByText('"mcpServers"').evaluate((block, text) => block.replaceChildren(text), CLIENT_CONFIG),
  )

  await visit(page, '对话记录')
  await page.getByRole('button', { name: '经过' }).first().click()
  await sees(page, '第 1 次请求')
  await draw(page, 'turns', 720)
}, 180_000)
