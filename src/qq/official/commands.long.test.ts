import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { baibao, spawnHost, stdioClient } from '../../../test/support/cli.ts'
import { testSimulator } from '../../../test/support/simulator.ts'
import { temporaryFolder } from '../../../test/support/temporary.ts'
import { atSegment, textSegment } from '../segments.ts'

test('from an AppID and a secret to an owner and a group, which outlast the database and need no host', async () => {
  const sim = await testSimulator({ qq: 'qq_official', switches: { proactive: true } })
  const home = temporaryFolder({ 'config.yaml': stringify({ ...sim.config, panel: { port: 0 } }) })
  async function answerTo(text) {
    const before = sim.sent.length
    sim.say({ groupId: 300001, userId: 20003, message: [atSegment(sim.selfId), textSegment(text)] })
    await expect.poll(() => sim.sent.length, { timeout: 10_000 }).toBeGreaterThan(before)
    return sim.sent.at(-1).text
  }
  async function stop(host) {
    host.child.kill()
    await host.exited
    for (const name of readdirSync(join(home, 'data'))) rmSync(join(home, 'data', name), { recursive: true })
  }

  const first = await spawnHost(home)
  await expect.poll(() => sim.connections).toBe(1)
  expect(await answerTo(/#绑定 \w+/.exec(first.stdout)[0])).toContain('绑定成功')
  expect(await answerTo('#启用')).toContain('已在本群启用')
  await stop(first)

  const second = await spawnHost(home)
  await expect.poll(() => sim.connections).toBe(1)
  expect([await answerTo('#状态'), second.stdout.includes('#绑定')]).toEqual([expect.stringContaining('在线'), false])
  await stop(second)

  const message = { group_id: sim.shownId(300001), message: '你好' }
  expect((await baibao(['call', 'send_group_message', '--json', JSON.stringify(message)], { home })).code).toBe(0)
  const client = await stdioClient(['--tools', 'all'], { home })
  await client.text('send_group_message', { ...message, group_id: sim.writtenId(300002) })
  expect(sim.sent.slice(-2).map(({ chat }) => chat.id)).toEqual([300001, 300002])
  expect((await client.names()).filter((name) => /^(mute|kick)_member$/.test(name))).toEqual(['mute_member'])
  expect((await baibao(['doctor'], { home })).stdout).toMatch(/QQ 官方机器人.*测试机器人/)
}, 120_000)
