import { describe, expect, test } from 'vitest'
import { configFile } from '../../src/core/config-file.ts'
import { tasks } from '../../src/features/tasks/tasks.ts'
import { qqAccount } from '../../src/qq/account.ts'
import { pipeline } from '../../src/runtime/pipeline.ts'
import { GROUP } from '../support/chat.ts'
import { httpClient } from '../support/cli.ts'
import { freePort } from '../support/loopback.ts'
import { toolCall } from '../support/model-server.ts'
import { testSimulator } from '../support/simulator.ts'
import { hasBubblewrap, splitModel } from '../support/tasks.ts'
import { hasBrowser, loginLink, panelOpener, press, sees, sharedBrowser, visit } from './browser.ts'
import { TOKEN, testPanel } from './support.ts'

const open = sharedBrowser()
const openPanel = panelOpener(open)

describe.skipIf(!hasBrowser)('in a browser', () => {
  test('a reverse connection gets a token and an address to paste', async () => {
    const host = await testPanel()
    const page = await open(host.url)
    await page.getByLabel('面板令牌').fill(TOKEN)
    await press(page, '登录')
    await visit(page, 'QQ 连接')
    await press(page, '添加连接')
    await page.getByRole('radio', { name: /^OneBot/ }).click()
    await page.getByText('反向 WS', { exact: true }).click()
    await page.getByLabel(/listen$/).fill(new URL(host.url).host)
    await press(page.getByRole('dialog'), '保存')
    await sees(page, '端口已被占用')
    const port = await freePort()
    await page.getByLabel(/listen$/).fill(`127.0.0.1:${port}`)
    await sees(page, `ws://host.docker.internal:${port}`)
    await press(page.getByRole('dialog'), '保存')
    await sees(page, '已保存')
    const [address, , token] = await page.getByRole('dialog').locator('pre').allTextContents()
    const sim = await testSimulator({ selfId: 10002 })
    await sim.connectReverse(address, { token: 'a-wrong-token' }).catch(() => {})
    await press(page, '测试连接')
    await sees(page.getByRole('dialog'), '令牌不对')
    await sim.connectReverse(address, { token })
    await press(page, '测试连接')
    await sees(page, /连上了.*10002/)
  })

  test('unsaved changes are not left without asking, and a keyed provider asks for its key in place', async () => {
    const { page, config } = await openPanel('网页')
    const answers = ['dismiss', 'accept']
    page.on('dialog', (dialog) => dialog[answers.shift()]())
    const pickTavily = async () => {
      await page.getByRole('combobox', { name: 'provider' }).first().click()
      await page.getByRole('option', { name: /tavily/i }).click()
    }
    await pickTavily()
    await page.getByLabel('api_key').fill('tvly-of-the-tests')
    await page.getByRole('link', { name: '群', exact: true }).click()
    expect(answers).toEqual(['accept'])
    await press(page.getByRole('group', { name: /连接 Tavily/ }), '保存')
    await expect.poll(() => config().web_search?.provider).toBe('tavily')
    expect(config().models.providers.tavily).toMatchObject({ api_key: 'tvly-of-the-tests' })

    await page.getByLabel('允许搜索').press('Space')
    await visit(page, '群')
    expect([answers, config().web_search.provider]).toEqual([[], 'tavily'])
  })

  test('a new token for our own endpoint works as shown, until it is revoked', async () => {
    const { page, url } = await openPanel('MCP 接入')
    await press(page, '新建令牌')
    await page.getByLabel('name').fill('编辑器')
    await press(page, '保存')
    const { baibao: shown } = JSON.parse(await page.getByRole('dialog').locator('pre').textContent()).mcpServers
    const client = await httpClient(url, shown.headers.Authorization.replace('Bearer ', ''))
    expect([shown.url, await client.names()]).toEqual([`${url}/mcp`, expect.arrayContaining(['tool_search'])])
    await press(page.getByRole('dialog'), '关闭')
    await press(page, '吊销')
    await press(page.getByRole('dialog'), '吊销')
    await sees(page, '还没有令牌')
    await expect(client.names()).rejects.toThrow()
  })

  test.skipIf(!hasBubblewrap)('a task’s question is answered, its steps are read, and it is cancelled', async () => {
    const { page, model, run, account } = await openPanel('概览', { config: { tasks: { sandbox: 'bubblewrap' } } })
    const { work, worked } = splitModel(model)
    work(toolCall('ask', { question: '要含税吗？' }), () => new Promise(() => {}))
    await run('delegate', { goal: '汇总销售', deliverable: '一份表' })
    const status = () => account.use(tasks).find(1).status
    await expect.poll(status).toBe('waiting_input')
    await visit(page, '后台任务')
    await page.getByLabel('你的回答').fill('不含税')
    await press(page, '回答')
    await expect.poll(() => worked[1]?.last).toContain('不含税')
    await page.getByText('经过').click()
    await sees(page, '不含税')
    await press(page, '取消任务')
    await press(page.getByRole('dialog'), '取消任务')
    await page.getByRole('button', { name: '取消任务' }).first().waitFor({ state: 'detached' })
    await expect.poll(status).toBe('cancelled')
  })

  test('the account switcher shows the chosen account’s records alone', async () => {
    const { sim, root, accounts, run, url, until } = await testPanel()
    const second = await testSimulator({ selfId: 10777 })
    const connections = [sim, second].map(({ wsUrl, token }) => ({ ws_url: wsUrl, access_token: token }))
    root.use(configFile).save([{ path: ['onebot'], value: connections }])
    await until(() => accounts.active[1]?.use(qqAccount).knownSelfId)
    const remind = (message) => ({ time: '1小时后', message, group_id: GROUP })
    await run('set_reminder', remind('一号的事'))
    await accounts.active[1].use(pipeline).run('set_reminder', remind('二号的事'), { via: 'cli', role: 'owner' })
    const page = await open(loginLink({ root, url }))
    await visit(page, '提醒')
    await sees(page, '一号的事')
    await page.getByLabel('账号', { exact: true }).selectOption('10777')
    await sees(page, '二号的事')
    expect(await page.getByText('一号的事').count()).toBe(0)

    await visit(page, 'QQ 连接')
    await page.getByRole('button', { name: '删除' }).last().click()
    await press(page.getByRole('dialog'), '删除')
    await page.getByLabel('账号', { exact: true }).waitFor({ state: 'detached' })
    await visit(page, '提醒')
    await sees(page, '一号的事')
  })
})
