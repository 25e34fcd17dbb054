import { expect, test } from 'vitest'
import { testApp } from '../../../test/support/app.ts'
import { groupChat } from '../../qq/chat.ts'
import { Audience } from './audience.ts'

const chat = groupChat(300001)
const request = { time: new Date(0), receivedAt: 0, isAddressed: true }

test('a question does not outlive its turn', async () => {
  const { account, sim } = await testApp()
  const audience = new Audience(account, chat, 20002, { request })
  const answers = [audience.confirm('踢人？'), audience.confirm('再踢一个？')]
  await expect.poll(() => sim.sent).toHaveLength(1)
  await audience.close()
  expect(await Promise.all([...answers, audience.confirm('还有？')])).toEqual([false, false, false])
  expect(sim.sent).toHaveLength(1)
})

test('a question too long to show whole is not asked', async () => {
  const { account } = await testApp()
  const audience = new Audience(account, chat, 20002, { request })
  await expect(audience.confirm('长'.repeat(5000))).rejects.toMatchObject({ kind: 'limit' })
})
