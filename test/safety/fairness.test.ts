import { expect, test } from 'vitest'
import { speaker, testApp } from '../support/app.ts'
import { GROUP, MEMBER, OTHER, testChat } from '../support/chat.ts'
import { toolCall } from '../support/model-server.ts'
import { fallDue, jobOf } from '../support/reminders.ts'

const smallCap = { config: { groups: { [GROUP]: { hourly_messages: 8 } } } }
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))

const FLOODS = {
  async commands({ command, say, heard }) {
    // A command holds a place under the cap until QQ has confirmed its reply.
    for (let count = 0; count < 6; count++) await command(MEMBER, '#用量').then(heard)
    say(MEMBER, '#用量')
    await heard()
  },
  'one turn': ({ ask }) =>
    ask(MEMBER, '刷屏', [{ calls: times(10, (index) => toolCall('say', { content: `第${index}条` })) }, '[不回复]']),
  async reminders({ run, account, until }) {
    for (let count = 0; count < 8; count++) {
      const { id } = await run('set_reminder', { time: '1h', message: '喝水' }, speaker(MEMBER))
      fallDue(account, id)
      await until(() => jobOf(account, id).status !== 'pending' || jobOf(account, id).remark)
    }
  },
}

test.each(Object.keys(FLOODS))('one member cannot use up the group’s hour through %s', async (way) => {
  const chat = await testChat(smallCap)
  await FLOODS[way](chat)
  expect(chat.sentTo(GROUP)).toHaveLength(6)
  expect(await chat.command(OTHER, '#帮助')).toContain('#调用')
})

test('a member’s scripts run one at a time, and share their turn’s allowance of mentions', async () => {
  const { text, sim } = await testApp()
  const caller = speaker(MEMBER)
  const poke = () =>
    text('run_script', { code: `for (let i = 0; i < 4; i++) tools.poke_user({ user_id: ${OTHER} })` }, caller)
  const [, second] = await Promise.all([poke(), poke()])
  expect(second).toContain('每人同时只能运行一个脚本')
  expect(await poke()).toContain('身份不够')
  expect(sim.received('group_poke')).toHaveLength(5)
})

test('a turn that sleeps lets others go first', async () => {
  const { model, mention, turns, traces } = await testChat()
  model.script(toolCall('sleep', { seconds: 1.01 }))
  mention(MEMBER, '睡一会')
  mention(OTHER, '在吗')
  await turns(2)
  expect(traces.map(({ userId }) => userId)).toEqual([OTHER, MEMBER])
})
