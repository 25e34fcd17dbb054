import fc from 'fast-check'
import { expect, test } from 'vitest'
import { testHost } from '../../test/support/app.ts'
import { MINUTE, SECOND } from '../core/time.ts'
import { qqAccount } from '../qq/account.ts'
import { groupChat } from '../qq/chat.ts'
import { QQ } from '../qq/qq.ts'
import { Refusal } from '../qq/refusal.ts'
import { textSegment } from '../qq/segments.ts'
import { gaps } from './gaps.ts'
import { history } from './history.ts'
import { eraseVanished } from './vanished.ts'
import { historyWriter } from './writer.ts'

const [BOT, MEMBER] = [10001, 20003]

/** Ours are stored as they are sent: by our clock, which is `skew` off, and with no sequence number. */
const conversations = fc.array(
  fc.record({
    isOurs: fc.boolean(),
    pause: fc.constantFrom(0, SECOND, 5 * SECOND, 3 * MINUTE),
    skew: fc.constantFrom(-5 * MINUTE, -9 * SECOND, -SECOND, 0, SECOND, 9 * SECOND, 5 * MINUTE),
  }),
  { minLength: 2, maxLength: 14 },
)

async function recording() {
  const { account, sim } = await testHost()
  await new QQ(account.use(qqAccount)).selfId()
  let [chats, lastId] = [0, 0]
  /** Stores a conversation in a new chat, lets QQ keep only some of it, and returns the places of what is then erased. */
  return async (lines, keeps, { isWhole = false } = {}) => {
    const chat = groupChat(400_000 + ++chats)
    let time = Date.now() - 60 * MINUTE
    const messages = lines.map(({ isOurs, pause, skew }, index) => {
      time += pause
      const sender = { userId: isOurs ? BOT : MEMBER, nickname: '', card: '', role: 'member' }
      const segments = [textSegment(`第${index}句`)]
      const message = { id: ++lastId, sequence: index + 1, chat, time: new Date(time), sender, segments }
      const stored = isOurs ? { ...message, sequence: 0, time: new Date(time + skew) } : message
      account.use(historyWriter).add({ ...stored, selfId: sim.selfId }, { reported: !isOurs })
      return message
    })
    const kept = messages.filter((_, index) => keeps(index))
    const getMessage = async (id) =>
      kept.find((each) => each.id === id) ?? Promise.reject(new Refusal('onebot', '没有', { class: 'missing' }))
    const listing = { messages: kept, isWhole, upToRecord: account.use(history).lastRecord }
    await eraseVanished(account, { api: { getMessage } }, chat, listing)
    return messages.flatMap(({ id }, index) => (account.use(history).find(id).isErased ? index : []))
  }
}

test('nothing is erased because QQ has forgotten the start of a chat', async () => {
  const erasedOf = await recording()
  const property = fc.asyncProperty(conversations, fc.nat(14), async (lines, forgotten) => {
    expect(await erasedOf(lines, (index) => index >= forgotten)).toEqual([])
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})

test('a member’s message that is missing after one of theirs that QQ still has is erased, and no other', async () => {
  const erasedOf = await recording()
  const property = fc.asyncProperty(conversations, fc.nat(), fc.boolean(), async (lines, pick, isWhole) => {
    const [, ...later] = lines.flatMap(({ isOurs }, index) => (isOurs ? [] : index))
    fc.pre(later.length > 0)
    const recalled = later[pick % later.length]
    expect(await erasedOf(lines, (index) => index !== recalled, { isWhole })).toEqual([recalled])
  })
  await fc.assert(property, { seed: 1, numRuns: 100 })
})

test('what is said after QQ has listed its history is kept, though the line drops again meanwhile', async () => {
  const { account, sim } = await testHost({ config: { groups: { 300001: {} } } })
  const client = account.use(qqAccount)
  const say = async (message) => {
    const id = sim.say({ groupId: 300001, userId: MEMBER, message })
    await new QQ(client).api.getStatus()
    return id
  }
  const interrupt = () => client.events.emit('disconnected', undefined)
  await say('一')
  await account.use(gaps).fill(groupChat(300001))
  const listings = () => sim.received('get_group_msg_history').length
  const before = listings()
  sim.inject({ action: 'get_group_msg_history', fault: { type: 'late', ms: 300 } })
  interrupt()
  const filled = account.use(gaps).fill(groupChat(300001))
  await expect.poll(listings).toBe(before + 1)
  const id = await say('二')
  interrupt()
  await say('三')
  await filled
  expect(account.use(history).find(id).isErased).toBe(false)
})
