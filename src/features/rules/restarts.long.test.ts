import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { baibao, spawnHost } from '../../../test/support/cli.ts'
import { testSimulator } from '../../../test/support/simulator.ts'
import { temporaryFolder } from '../../../test/support/temporary.ts'

const GROUP = 300001

test('rules, strikes and an owed ending survive kill -9, and no event counts twice', async () => {
  const sim = await testSimulator()
  const config = { ...sim.config, owners: [20001], groups: { [GROUP]: {} }, panel: { port: 0 } }
  const home = temporaryFolder({ 'config.yaml': stringify(config) })
  const call = async (name, args) => {
    const { stdout } = await baibao(['call', name, '--json', JSON.stringify({ group_id: GROUP, ...args })], { home })
    return JSON.parse(stdout).result
  }
  const post = (message_id, time) =>
    sim.emit({
      ...{ post_type: 'message', message_type: 'group', self_id: sim.selfId, group_id: GROUP, user_id: 20003 },
      ...{ message_id, time, message: '代購', sender: { user_id: 20003, nickname: '小红' } },
    })
  const switches = () => sim.received('set_group_whole_ban').map(({ enable }) => enable)
  const soon = { timeout: 20_000 }
  const time = Math.floor(Date.now() / 1000)

  const early = await call('set_rule', { on: 'message', words: ['代购'], strikes: 2, mute: 60 })
  expect(early).toMatchObject({ id: 1, note: expect.stringContaining('启动后') })
  const { child, exited } = await spawnHost(home)
  await call('set_rule', { on: 'time', at: '2秒后', run: { name: 'set_group_whole_ban' }, until: '3秒后' })
  post(1, time)
  await expect.poll(switches, soon).toEqual([true])
  child.kill('SIGKILL')
  await exited

  await spawnHost(home)
  await expect.poll(switches, soon).toEqual([true, false])
  post(1, time)
  expect(await call('list_rules')).toMatchObject([{ id: 1, fired: 1 }])
  post(2, time)
  await expect.poll(() => sim.received('set_group_ban'), soon).toMatchObject([{ user_id: 20003, duration: 60 }])
}, 90_000)
