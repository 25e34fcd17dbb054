import { expect, test } from 'vitest'
import { exchanges } from '../../src/conversation/exchanges.ts'
import { groupChat } from '../../src/qq/chat.ts'
import { GROUP, MEMBER, OTHER, OWNER } from '../support/chat.ts'
import { longChat } from '../support/long-chat.ts'
import { toolCall } from '../support/model-server.ts'

const HERE = groupChat(GROUP)

test('a long conversation keeps its beginning, and its prefix changes seldom', async () => {
  const { talk, chatter, summaryRequests, turnRequests } = await longChat(3000)
  await talk(MEMBER, '我的猫叫暗号汤圆')
  await chatter(30)
  expect(summaryRequests().length).toBeGreaterThan(1)
  const prompts = turnRequests().map(({ messages }) =>
    messages
      .slice(0, -1)
      .map(({ text }) => text)
      .join('\n'),
  )
  expect(prompts.at(-1)).toMatch(/^【更早对话的摘要[^】]*】\[#1 主人\] 暗号汤圆\n/)
  expect(prompts.at(-1)).not.toContain('我的猫')
  for (const prompt of prompts.slice(1)) expect(prompt).toContain('暗号汤圆')
  const changes = prompts.filter((prompt, index) => index > 0 && !prompt.startsWith(prompts[index - 1]))
  expect(changes.length).toBeLessThanOrEqual(summaryRequests().length)
  expect(changes.length).toBeLessThan(7)
})

test('no answer waits for a summary, and turns that left meanwhile or during a failure are summarised later', async () => {
  const { talk, chatter, summariser, summaryRequests, account, until, history } = await longChat()
  let release
  summariser.before = () => new Promise((resolve) => (release = resolve))
  await talk(MEMBER, '暗号汤圆')
  await chatter(10, { waits: false })
  expect(summaryRequests()).toHaveLength(1)
  expect(account.use(exchanges).summary(HERE).tokens).toBeLessThanOrEqual(1000)
  expect(history()).not.toContain('汤圆')
  summariser.before = undefined
  release({ status: 402 })
  await chatter(2, { waits: false })
  await until(() => history().includes('汤圆'))
})

test('a summary counts as other people’s words, and goes when the conversation is cleared', async () => {
  const { talk, chatter, mention, say, until, sentTo, script, sim, turns, traces, account, history } = await longChat()
  const mute = toolCall('mute_member', { user_id: OTHER, duration: 60 })
  await talk(OWNER, '早上好', mute)
  expect(sim.received('set_group_ban')).toHaveLength(1)
  await chatter(6, { userId: OWNER })
  const before = traces.length
  script(mute)
  mention(OWNER, '早上好')
  await until(() => sentTo(GROUP).at(-1).includes('确认'))
  say(OWNER, '取消')
  await turns(before + 1)
  expect(sim.received('set_group_ban')).toHaveLength(1)
  account.use(exchanges).clear(HERE)
  expect(history()).toBe('[]')
})
