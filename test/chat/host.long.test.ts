import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { configFile } from '../../src/core/config-file.ts'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { GROUP, MANAGER, MEMBER, OTHER, testChat } from '../support/chat.ts'
import { spawnHost } from '../support/cli.ts'
import { modelServer, toolCall } from '../support/model-server.ts'
import { testSimulator } from '../support/simulator.ts'
import { temporaryFolder } from '../support/temporary.ts'

const connectionTo = (sim) => ({ ws_url: sim.wsUrl, access_token: sim.token })

test('of two accounts in a group, one answers: the one addressed, or whoever is left', async () => {
  const { sim: first, root, until } = await testChat()
  const second = await testSimulator({ selfId: 10777 })
  root.use(configFile).save([{ path: ['onebot'], value: [first, second].map(connectionTo) }])
  await until(() => second.connections)
  const counts = () => [first.sent.length, second.sent.length]
  const bothHear = (userId, message) => [first, second].map((sim) => sim.say({ groupId: GROUP, userId, message }))

  bothHear(MEMBER, '#帮助')
  await until(() => first.sent.length + second.sent.length)
  const [before, others] = counts()
  bothHear(first.selfId, [atSegment(second.selfId), textSegment('你好')])
  bothHear(OTHER, [atSegment(second.selfId), atSegment(first.selfId), textSegment('你们好')])
  await until(() => second.sent.length > others)
  bothHear(MANAGER, '百宝在吗')
  await until(() => second.sent.length > others + 1)
  expect([before + others, ...counts()]).toEqual([1, before, others + 2])

  await second.close()
  await until(() => {
    first.say({ groupId: GROUP, userId: MEMBER, message: '#帮助' })
    return first.sent.length > before
  })
})

test('stopping declines open questions, and answers those who are still waiting', async () => {
  const { mention, model, until, heard, root, sim, sentTo } = await testChat()
  model.script(toolCall('kick_member', { user_id: OTHER }))
  mention(MANAGER, '踢了小明')
  await until(() => sim.sent.length)
  root.use(configFile).save([{ path: ['chat', 'burst_ms'], value: 10_000 }])
  mention(MEMBER, '在吗')
  await heard()
  await root.close()
  expect([sentTo(GROUP).slice(1), sim.received('set_group_kick')]).toEqual([['好的', '好的'], []])
})

test.skipIf(process.platform === 'win32')(
  'SIGTERM lets a turn finish, and its reasoning outlives the restart',
  async () => {
    const [sim, model] = [await testSimulator(), await modelServer()]
    const config = {
      onebot: [connectionTo(sim)],
      panel: { port: 0 },
      models: model.settings(),
      groups: { [GROUP]: null },
    }
    const home = temporaryFolder({ 'config.yaml': stringify(config) })
    async function startAndAsk() {
      const host = await spawnHost(home)
      await expect.poll(() => sim.connections).toBe(1)
      sim.say({ groupId: GROUP, userId: MEMBER, message: [atSegment(sim.selfId), textSegment('群名是什么')] })
      return host
    }

    model.script(async () => {
      first.child.kill('SIGTERM')
      return { reasoning: '得查一下', calls: [toolCall('get_group_info')] }
    }, '测试一群')
    const first = await startAndAsk()
    expect([await first.exited, sim.sent.map(({ text }) => text)]).toEqual([0, ['测试一群']])

    await startAndAsk()
    await expect.poll(() => sim.sent.length).toBe(2)
    expect(model.requests[2].body.messages[2].reasoning_content).toBe('得查一下')
  },
)
