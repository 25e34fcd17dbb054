import { setTimeout as sleep } from 'node:timers/promises'
import { textSegment } from '../../src/qq/segments.ts'
import { nextMessage, startBuiltHost } from '../support/built-host.ts'
import { median, percentile, residentMegabytes, tokens } from '../support/measure.ts'
import { CHATTER, GROUP, GROUPS, OWNER, takeTurn } from '../support/turns.ts'

const SETTLING_MS = 20_000

/** A request in the order that a provider caches it. */
const inCacheOrder = ({ body }) => JSON.stringify([body.tools, ...body.messages])

function freshTokens(request, previous) {
  const [text, earlier] = [inCacheOrder(request), inCacheOrder(previous)]
  let shared = 0
  while (shared < text.length && text[shared] === earlier[shared]) shared++
  return tokens(text.slice(shared))
}

/** A command is answered only after every earlier event has been read. */
async function flood({ sim }, from, count) {
  for (let index = from; index < from + count; index++) {
    sim.emit({
      post_type: 'message',
      message_type: 'group',
      self_id: sim.selfId,
      time: Math.floor(Date.now() / 1000),
      message_id: index + 1,
      group_id: GROUPS[index % GROUPS.length],
      user_id: 40_000 + (index % 5000),
      sender: { nickname: `群友${index % 5000}`, role: 'member' },
      message: [textSegment(`${CHATTER[index % CHATTER.length]} ${index}`)],
    })
    if (index % 200 < 199) continue
    sim.say({ groupId: GROUP, userId: OWNER, message: '#用量' })
    await nextMessage(sim)
  }
}

export default async function chat() {
  const host = await startBuiltHost({ owner: OWNER, groups: GROUPS })
  const idleMemory = () => sleep(SETTLING_MS).then(() => residentMegabytes(host.pid))
  try {
    const atStart = residentMegabytes(host.pid)
    const times = []
    for (let index = 0; index < 300; index++) times.push(await takeTurn(host, index))
    const [first, ...later] = host.model.requests.slice(0, 50 + Math.ceil(49 / 3))
    const fresh = later.map((request, index) => freshTokens(request, host.model.requests[index]))
    await flood(host, 0, 10_000)
    const afterTurns = await idleMemory()
    await flood(host, 10_000, 100_000)
    const afterFlood = await idleMemory()
    const definitions = tokens(first.body.tools)
    return [
      {
        name: 'Tool definitions in a chat request',
        value: definitions,
        unit: 'tokens',
        baseline: 'chatai-plugin 23,292',
        atMost: 1000,
      },
      {
        name: 'Fixed prefix: definitions, rules and default persona',
        value: definitions + tokens(first.system),
        unit: 'tokens',
        atMost: 3000,
      },
      {
        name: "Beyond the previous request's prefix over 50 turns, median",
        value: median(fresh),
        unit: 'tokens',
        atMost: 500,
      },
      { name: 'Host time per turn over 300 turns, sockets included, median', value: median(times), unit: 'ms' },
      { name: 'The same, p95', value: percentile(times, 0.95), unit: 'ms', atMost: 10 },
      { name: 'Memory after start', value: atStart, unit: 'MB', atMost: 120 },
      {
        name: 'Idle memory after 300 turns and 10,000 messages in 200 groups',
        value: afterTurns,
        unit: 'MB',
        atMost: 120,
      },
      { name: 'Idle memory after 100,000 more messages', value: afterFlood, unit: 'MB', atMost: 120 },
    ]
  } finally {
    await host.stop()
  }
}
