import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { jobs } from '../../src/features/reminders/jobs.ts'
import { GROUP, MEMBER, OTHER, OTHER_GROUP } from '../support/chat.ts'
import { serveEmbeddings } from '../support/embeddings.ts'
import { toolCall } from '../support/model-server.ts'
import { hasBubblewrap, splitModel } from '../support/tasks.ts'
import {
  choose,
  hasBrowser,
  looksRight,
  panelOpener,
  press,
  sees,
  seriousFaults,
  sharedBrowser,
  visit,
} from './browser.ts'
import { finishedTask } from './full-house.ts'

const openPanel = panelOpener(sharedBrowser())
const fileOf = (name, text) => ({ name, mimeType: 'text/markdown', buffer: Buffer.from(text) })

describe.skipIf(!hasBrowser)('in a browser', { timeout: 300_000 }, () => {
  test('a rule is tried on history, created, seen to fire, paused, found and resumed', async () => {
    const { page, sim, api } = await openPanel('群规则')
    sim.say({ groupId: GROUP, userId: MEMBER, message: '加微信领红包' })
    await press(page, '新建规则')
    await choose(page, '哪个群', String(GROUP))
    await page.getByLabel('含有这些词').first().fill('加微信')
    await press(page, '创建')
    await sees(page, '没有说要做什么')
    await page.getByRole('switch', { name: '撤回' }).press('Space')
    await press(page, '用历史记录试一试')
    await sees(page, '会命中 1 条')
    expect(await seriousFaults(page)).toEqual([])
    await press(page, '创建')
    await sees(page, '生效中')
    sim.say({ groupId: GROUP, userId: MEMBER, message: '快加微信' })
    await press(page, '命中了 1 次')
    await sees(page, `红红（${MEMBER}）`)
    await press(page, '暂停')
    await sees(page, '已暂停')
    expect((await api.get('/rules')).rows).toMatchObject([{ words: ['加微信'], recall: true, status: 'paused' }])

    await api.post('/rules', { group_id: OTHER_GROUP, on: 'join', say: '欢迎' })
    await sees(page, '规则 2')
    for (const [words, found] of [
      ['二群', ['规则 2']],
      ['没有的字', []],
      ['加微信', ['规则 1']],
    ]) {
      await page.getByRole('searchbox').fill(words)
      await expect.poll(() => page.getByText(/^规则 \d$/).allTextContents()).toEqual(found)
    }
    await page.reload()
    await press(page, '恢复')
    await sees(page, '生效中')
    sim.say({ groupId: GROUP, userId: MEMBER, message: '再加微信' })
    await sees(page, '命中了 2 次')
    expect(await page.getByText('规则 2').count()).toBe(0)
  })

  test('each upload has its outcome, and skills are made, read and deleted', async () => {
    const { page, api } = await openPanel('资料和技能', { files: { 'data/knowledge/一.md': '旧的' } })
    const inputs = page.locator('input[type=file]')
    await inputs.first().setInputFiles(['一.md', '二.md', '三.md'].map((name) => fileOf(name, '新的')))
    await sees(page, '一.md 没有上传：已经有')
    await sees(page, '已上传 二.md、三.md')
    expect(await api.get('/documents')).toHaveLength(3)

    await inputs.last().setInputFiles(fileOf('SKILL.md', '---\nname: poem\ndescription: 写诗\n---\n要押韵'))
    await press(page, '查看')
    await sees(page, '要押韵')
    await press(page.getByRole('dialog'), '关闭')
    await press(page, '新建技能')
    for (const [label, text] of Object.entries({ 名字: '周报', 什么时候用: '写周报时', 做法: '先读记录' }))
      await page.getByLabel(label).fill(text)
    await press(page, '保存')
    await page.getByRole('dialog').waitFor({ state: 'detached' })
    await sees(page, '写周报时')
    await page.locator('.rows > *', { hasText: '写诗' }).getByRole('button', { name: '删除' }).click()
    await press(page.getByRole('dialog'), '删除')
    await expect.poll(async () => (await api.get('/skills')).skills).toMatchObject([{ name: '周报' }])
  })

  test('a graph of 76 entities is readable, and an entity and a relation are edited', async () => {
    const { page, run, api } = await openPanel('概览')
    const nameOf = (n) => `${['小红', '杭州西湖文化广场', '考研', '摄影协会'][n % 4]}${n}`
    for (let n = 0; n < 76; n++) {
      await run('kg_save_entity', { name: nameOf(n), type: ['person', 'place', 'event', 'thing'][n % 4] })
      if (n > 0)
        await run('kg_save_relation', { from_entity: nameOf(n), to_entity: nameOf(n >> 2), relation_type: '认识' })
    }
    await visit(page, '知识图谱')
    for (const width of [360, 1440]) {
      await page.setViewportSize({ width, height: 900 })
      const faults = () =>
        page.locator('main svg:has(marker)').evaluate((drawing) => {
          const boxes = [...drawing.querySelectorAll('text')].map((text) => text.getBoundingClientRect())
          const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
          const bottom = innerWidth > 1000 ? innerHeight : Number.POSITIVE_INFINITY
          return {
            entities: drawing.querySelectorAll('circle').length,
            lines: [...drawing.querySelectorAll('g path')].filter((line) => getComputedStyle(line).stroke !== 'none')
              .length,
            overlapping: boxes.filter((a) => boxes.some((b) => meet(a, b))).length,
            outOfView: boxes.filter((box) => box.left < 0 || box.right > innerWidth || box.bottom > bottom).length,
          }
        })
      await expect.poll(faults, { timeout: 10_000 }).toEqual({ entities: 76, lines: 75, overlapping: 0, outOfView: 0 })
    }
    await page.getByRole('button', { name: '小红0', exact: true }).locator('circle').click()
    await press(page, '修改')
    await page.getByRole('textbox', { name: /^名字/ }).fill('红姐')
    await page.getByLabel('新一项的名字').fill('职业')
    await press(page, '加一项')
    await page.getByLabel('职业', { exact: true }).fill('设计师')
    await press(page, '保存')
    await sees(page, '职业：设计师')
    expect((await api.get('/graph/record', { id: 'e1' })).name).toBe('红姐')
    await press(page.getByRole('dialog'), '杭州西湖文化广场1 认识 红姐')
    await press(page, '修改')
    await page.getByLabel('新一项的名字').fill('始于')
    await press(page, '加一项')
    await page.getByLabel('始于', { exact: true }).fill('去年')
    await press(page, '保存')
    await sees(page, '始于：去年')
    expect((await api.get('/graph/record', { id: 'r1' })).properties).toBe('{"始于":"去年"}')
    await press(page.getByRole('dialog'), '关闭')

    await page.getByRole('searchbox').fill('红姐')
    await sees(page, '共 1 个实体')
    await page.reload()
    await sees(page, '共 1 个实体')
    await page.getByRole('searchbox').fill('')
    await sees(page, '共 76 个实体')
    await page.getByRole('button', { name: '红姐', exact: true }).locator('circle').click()
    await press(page, '彻底抹除')
    await page.keyboard.press('Escape')
    await press(page, '彻底抹除')
    await press(page.getByRole('dialog', { name: /确定/ }), '彻底抹除')
    await sees(page, '共 75 个实体')
  })

  test('a reminder says whom it is for, is changed, and is found by a name', async () => {
    const { page, ask, api, run, account } = await openPanel('提醒')
    await ask(MEMBER, '提醒我', [toolCall('set_reminder', { time: '每天8点', message: '吃药' }), '好。'])
    await sees(page, `发给：红红（${MEMBER}）`)
    await press(page, '修改')
    await page.getByLabel('新的时间').fill('随便哪天')
    await press(page, '保存')
    await page.getByRole('dialog').getByRole('alert').waitFor()
    await page.getByLabel('新的时间').fill('每周一9点')
    await press(page, '保存')
    await page.getByRole('dialog').waitFor({ state: 'detached' })
    expect((await api.get('/reminders', { status: 'pending' })).rows).toMatchObject([
      { text: '吃药', phrase: '每周一9点' },
    ])

    await run('set_reminder', { time: '1小时后', message: '交班费', group_id: GROUP })
    await page.locator('.rows > *', { hasText: '交班费' }).getByRole('button', { name: '修改' }).click()
    await page.getByRole('combobox', { name: '发给谁' }).fill('小明')
    await page.getByRole('option', { name: '小明' }).click()
    await press(page, '保存')
    await sees(page, `发给：小明（${OTHER}）`)
    await page.getByRole('combobox', { name: '谁', exact: true }).fill('红红')
    await expect.poll(() => page.url()).toContain(String(MEMBER))
    await page.reload()
    await sees(page, '吃药')
    expect(await page.getByText('交班费').count()).toBe(0)
    await expect.poll(() => page.getByRole('combobox', { name: '谁' }).inputValue()).toBe(`红红（${MEMBER}）`)
    account.use(jobs).advance(1, Date.now() - 1)
    await sees(page, '上次送达：')
  })

  test.skipIf(!hasBubblewrap)('a task’s file is downloaded, and the task is continued', async () => {
    const { page, account, model } = await openPanel('后台任务', { config: { tasks: { sandbox: 'bubblewrap' } } })
    const { work, worked } = splitModel(model)
    work(() => new Promise(() => {}))
    await finishedTask(account, '报表.csv', '名字,数量')
    const [saved] = await Promise.all([page.waitForEvent('download'), page.getByText('报表.csv').click()])
    expect(readFileSync(await saved.path(), 'utf8')).toBe('名字,数量')
    await press(page, '接着做')
    await page.getByLabel('接下来做什么').fill('再加一列')
    await press(page, '继续')
    await expect.poll(() => worked[0]?.last, { timeout: 20_000 }).toContain('再加一列')
  })

  test('options reach the model, embeddings are tested and saved, and an evaluation is stopped and run to its end', async () => {
    const { page, model, config } = await openPanel('模型')
    serveEmbeddings(model)
    await press(page, '编辑和测试')
    await page.getByLabel(/options$/).fill('{"enable_thinking": false}')
    await page.getByLabel('新一项的名字').fill(config().models.chat[0].replace('main/', ''))
    await press(page, '加一项')
    await page
      .getByLabel(/options$/)
      .last()
      .fill('{"top_k": 7}')
    await press(page.getByRole('dialog'), '保存')
    await sees(page, '的请求参数：{"top_k":7}')
    await sees(page, '请求参数：{"enable_thinking":false}')
    const section = page.locator('section', { hasText: '测试向量模型' })
    await section
      .getByLabel(/embedding$/)
      .first()
      .fill('main/vectors')
    await page.keyboard.press('Enter')
    await press(section, '测试向量模型')
    await sees(section, '64 维')
    await press(section, '保存')
    await expect.poll(() => config().models.embedding).toEqual(['main/vectors'])
    await section.getByText('放弃修改').waitFor({ state: 'detached' })

    await visit(page, '模型评测')
    model.script('不会。', () => new Promise(() => {}))
    await press(page, '开始评测')
    await sees(page, /做了 1 \/ \d+ 题，通过 0 题/)
    expect(model.requests.at(-1).body).toMatchObject({ enable_thinking: false, top_k: 7 })
    expect(await seriousFaults(page)).toEqual([])
    await press(page, '停止')
    await sees(page, '已取消，还有')
    await press(page, '开始评测')
    await page.getByText(/做了 (\d+) \/ \1 题.*建议换一个/).waitFor({ timeout: 200_000 })
    await looksRight(page, 'eval')
  })
})
