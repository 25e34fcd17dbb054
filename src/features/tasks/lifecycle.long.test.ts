import { describe, expect, onTestFinished, test } from 'vitest'
import { stringify } from 'yaml'
import { speaker } from '../../../test/support/app.ts'
import { catalog } from '../../../test/support/catalog.ts'
import { GROUP, MEMBER, OTHER } from '../../../test/support/chat.ts'
import { baibao, spawnHost } from '../../../test/support/cli.ts'
import { modelServer, toolCall } from '../../../test/support/model-server.ts'
import { testSimulator } from '../../../test/support/simulator.ts'
import { hasBubblewrap, shell, splitModel, taskChat } from '../../../test/support/tasks.ts'
import { temporaryFolder } from '../../../test/support/temporary.ts'
import { configFile } from '../../core/config-file.ts'
import { createLogger, logger } from '../../core/log.ts'
import { Scope } from '../../core/scope.ts'
import { startHost } from '../../host/host.ts'
import { tasks } from './tasks.ts'

const never = () => new Promise(() => {})

describe.skipIf(!hasBubblewrap)('under bubblewrap', () => {
  test('its file tools page by whole characters, and a command may run twice', async () => {
    const { work, worked, delegate, reaches } = await taskChat()
    const count = shell('echo x >> count; wc -l < count')
    work(
      toolCall('write_file', { path: "a b/it's $(here).txt", content: '字'.repeat(4000) }),
      toolCall('read_file', { path: "a b/it's $(here).txt" }),
      toolCall('read_file', { path: "a b/it's $(here).txt", offset: 9999 }),
      toolCall('read_file', { path: 'none' }),
      toolCall('get_cookies'),
      count,
      count,
      shell('echo 开始; sleep 60', { timeout_seconds: 1 }),
    )
    await delegate()
    await reaches(1, 'done')
    expect(worked.slice(1).map(({ last }) => last)).toEqual([
      '已写入 12000 字节',
      `${'字'.repeat(3333)}\n（共 12000 字节，用 offset=9999 接着读）`,
      '字'.repeat(667),
      expect.stringMatching(/^\[失败:service\] none 不存在/),
      expect.stringMatching(/^\[失败:param\] 这里只有 shell/),
      '1',
      '2',
      expect.stringContaining('超过 1 秒，命令已被终止'),
    ])
  })

  test('tasks wait their turn; cancelling one frees its place, and it can be continued', async () => {
    const chat = await taskChat({ config: { tasks: { max_running: 1 } } })
    const { work, worked, store, run, delegate, reaches } = chat
    work(shell('echo 一半 > half'), shell('sleep 600'))
    await delegate()
    await chat.until(() => worked.length === 2)
    await delegate(undefined, { goal: '第二件' })
    await run('task', { action: 'append', id: 2, text: '用中文' })
    expect(store.find(2).status).toBe('queued')
    await run('task', { action: 'cancel', id: 1 })
    await reaches(2, 'done')
    expect(worked[2].last).toMatch(/第二件[\s\S]*补充：用中文/)

    work(shell('cat half'))
    await run('task', { action: 'continue', id: 1 })
    await reaches(1, 'done')
    expect(worked.at(-1).last).toBe('一半')
  })

  test('a model that stops without a word has not finished', async () => {
    const { work, delegate, reaches } = await taskChat()
    work('<think>嗯</think>')
    await delegate()
    expect((await reaches(1, 'failed')).report).toContain('什么都没说')
  })

  test('rights are checked again when a task leaves the queue', async () => {
    const chat = await taskChat({ config: { admins: [OTHER] } })
    chat.work(never)
    for (const userId of [OTHER, MEMBER]) await chat.delegate(speaker(userId))
    await chat.until(() => chat.worked.length === 1)
    chat.root.use(configFile).save([{ path: ['groups', String(GROUP), 'grants'], value: {} }])
    chat.store.cancel(1)
    expect((await chat.reaches(2, 'failed')).report).toBe('创建者已经没有这个权限')
    await chat.delegate({ via: 'http', name: 'removed', role: 'admin' })
    expect((await chat.reaches(3, 'failed')).report).toContain('令牌已经失效')
    expect(chat.worked).toHaveLength(1)
  })

  test.each([
    [{ tasks: { max_model_calls: 2 } }, 'true', '用完了 2 次模型请求'],
    [{ tasks: { max_seconds: 1 } }, 'sleep 600', '运行超过了 1 秒'],
    [{ models: { daily_tokens_per_user: 100 } }, 'true', '你今天的模型额度用完了，明天恢复'],
  ])('a task stops at %j', async (config, command, report) => {
    const chat = await taskChat({ config })
    chat.work(...Array(5).fill(shell(command)))
    await chat.delegate(speaker(MEMBER))
    expect(await chat.reaches(1, 'failed')).toMatchObject({ report })
    expect(chat.worked.length).toBeLessThanOrEqual(2)
  })

  test('stopping the host interrupts what runs, and leaves the queue for its next start', async () => {
    const chat = await taskChat({ config: { tasks: { max_running: 1 } } })
    chat.work(shell('sleep 600'))
    for (const goal of ['甲', '乙', '丙']) await chat.delegate(undefined, { goal })
    await chat.until(() => chat.worked.length === 1)
    await chat.root.close()

    const root = new Scope()
    root.provide(logger, createLogger(console.error, 'error'))
    onTestFinished(() => root.close())
    const store = (await startHost(root, chat.home, catalog)).accounts.find().use(tasks)
    const statuses = () => store.list().tasks.map(({ status }) => status)
    await expect.poll(statuses).toEqual(['done', 'done', 'interrupted'])
    expect(chat.worked.map(({ last }) => /目标：(.)/.exec(last)[1])).toEqual(['甲', '乙', '丙'])
  })

  test('after the host is killed, the chat hears of it and the task goes on from its last step', async () => {
    const [sim, model] = [await testSimulator(), await modelServer()]
    const { work, talk, worked } = splitModel(model)
    const config = {
      onebot: [{ ws_url: sim.wsUrl, access_token: sim.token }],
      panel: { port: 0 },
      skip_confirmation: ['delegate', 'task'],
      models: model.settings(),
      chat: { burst_ms: 0 },
      sending: { chat_interval_ms: 0, account_interval_ms: 0 },
      groups: { [GROUP]: { tools: { delegate: 'member' } } },
      tasks: { sandbox: 'bubblewrap' },
    }
    const home = temporaryFolder({ 'config.yaml': stringify(config) })
    const said = () => sim.sent.map(({ text }) => text).join()
    const mention = () =>
      sim.say({
        groupId: GROUP,
        userId: MEMBER,
        message: [
          { type: 'at', data: { qq: String(sim.selfId) } },
          { type: 'text', data: { text: '做吧' } },
        ],
      })

    const first = await spawnHost(home)
    await expect.poll(() => sim.connections).toBeGreaterThan(0)
    talk(toolCall('delegate', { goal: '写稿', deliverable: '稿子' }), '开始了')
    work(shell('echo 一半 > half'), shell('sleep 600'))
    mention()
    await expect.poll(() => worked.length === 2 && said()).toContain('开始了')
    first.child.kill('SIGKILL')
    await first.exited

    talk(({ last }) => (last.includes('被重启打断了') ? '刚才断了' : last))
    await spawnHost(home)
    await expect.poll(said).toContain('刚才断了')
    talk(toolCall('task', { action: 'continue', id: 1 }), '接着做')
    work(shell('cat half'), '写完了')
    mention()
    await expect.poll(() => worked.at(-1).last).toBe('一半')
    expect(worked[2].messages[0].text).toContain('目标：写稿')
    const status = () => baibao(['call', 'task', '--json', '{"action":"status","id":1}'], { home })
    await expect.poll(async () => JSON.parse((await status()).stdout).result.report).toBe('写完了')
  })
})
