import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { testHost } from '../support/app.ts'
import { hasBrowser, loginLink, looksRight, sharedBrowser, visit } from './browser.ts'
import { fullHouse } from './full-house.ts'

const FIRST_PAGE_BYTES = 250_000

/** What to click, in turn, to reach each of a page's other views. */
const FURTHER = {
  配置向导: [['模型'], ['主人和群'], ['网页']],
  工具: [['群管理', '试用']],
  权限: [['按身份', '群管理'], ['单独准许'], ['额度']],
  群规则: [['新建规则', '更多条件和做法'], ['删除']],
  自定义工具: [['新建工具'], ['编辑和试用']],
  'MCP 服务': [['添加服务', '更多选项'], ['导入 JSON']],
  'MCP 接入': [['编辑']],
  'QQ 连接': [['添加连接'], ['添加连接', 'Milky'], ['编辑', '更多选项']],
  模型: [['添加服务商'], ['编辑和测试']],
  网页: [['添加或更换密钥'], ['更多选项']],
  群: [['设置']],
  角色: [['新建角色'], ['工具与技能'], ['表情']],
  资料和技能: [['新建技能'], ['查看']],
  其他设置: [['builtinTools'], ['holidays'], ['tasks']],
  记忆: [['记一条'], ['编辑']],
  知识图谱: [['小红'], ['小红', '修改']],
  提醒: [['修改']],
  后台任务: [['接着做'], ['经过']],
}

const open = sharedBrowser()

describe.skipIf(!hasBrowser)('in a browser', () => {
  test.each(['配置向导', '概览'])('%s is light enough to be the first page', async (label) => {
    const host = await testHost(label === '概览' ? {} : { config: { onebot: [] } })
    const page = await open('about:blank')
    const sizes = []
    page.on('response', (response) => sizes.push(response.body().then((body) => gzipSync(body).length)))
    await page.goto(loginLink(host))
    await page.getByRole('heading', { name: label }).waitFor()
    await visit(page, label)
    const bytes = (await Promise.all(sizes)).reduce((sum, size) => sum + size)
    expect(bytes).toBeLessThan(FIRST_PAGE_BYTES)
  })

  test('every page, tab and dialog is accessible, fits a phone and shows text as text', {
    timeout: 900_000,
  }, async () => {
    const page = await open(loginLink(await fullHouse()), { viewport: { width: 1200, height: 900 } })
    await visit(page, '概览')
    for (const label of await page.locator('nav a').allTextContents()) {
      await visit(page, label)
      for (const steps of [[], ...(FURTHER[label] ?? [])]) {
        for (const step of steps) {
          const within = (await page.getByRole('dialog').count()) > 0 ? page.getByRole('dialog') : page.locator('main')
          await within.getByText(step, { exact: true }).filter({ visible: true }).first().click()
          await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))')
          await expect.poll(() => page.getByLabel('加载中').count()).toBe(0)
        }
        const name = [label, ...steps].join('-')
        await looksRight(page, name)
        expect(await page.locator('b, img[src=x]').count(), name).toBe(0)
        if ((await page.getByRole('dialog').count()) === 0) continue
        await page.getByRole('dialog').getByLabel('关闭', { exact: true }).click()
        await page.getByRole('dialog').waitFor({ state: 'detached' })
      }
    }
  })
})
