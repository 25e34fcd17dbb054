import { setTimeout as sleep } from 'node:timers/promises'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { toolCall } from '../../test/support/model-server.ts'
import { nextMessage, startBuiltHost } from '../support/built-host.ts'
import { median, percentile, residentMegabytes, tokens } from '../support/measure.ts'

const [OWNER, GROUP] = [20001, 300001]
const GROUPS = Array.from({ length: 200 }, (_, index) => GROUP + index)
const SETTLING_MS = 20_000

const REQUESTS = [
  '早',
  '群里现在有多少人',
  '帮我把小明禁言十分钟，他一直在刷屏',
  '明天早上八点提醒我带身份证',
  '你觉得周末去爬山还是去看电影比较好',
  '查一下杭州明天的天气',
  '刚才他们在聊什么，给我总结一下',
  '哈哈哈你说得对',
  '这个群是谁建的，管理员都有谁',
  '帮我算一下 1280 打八五折是多少',
]
const CHATTER = ['今晚有人打游戏吗', '我还在加班，你们先开', '这家店的牛肉面真不错，下次一起去', '收到']
const ANSWER = '我看了一下，没什么问题，就按你说的来吧，有变化我再告诉你。'

/** Two remarks by others, then a request. Every third turn calls a tool. Returns the milliseconds until the answer. */
async function takeTurn({ sim, model }, index) {
  for (const userId of [20003, 20004]) {
    sim.say({ groupId: GROUP, userId, message: CHATTER[(index + userId) % CHATTER.length] })
  }
  await sleep(5)
  model.script(...(index % 3 === 1 ? [toolCall('call_tool', { name: 'get_group_info' })] : []), ANSWER)
  const modelTime = model.milliseconds
  const started = performance.now()
  const message = [atSegment(sim.selfId), textSegment(REQUESTS[index % REQUESTS.length])]
  sim.say({ groupId: GROUP, userId: OWNER, message })
  await nextMessage(sim)
  return performance.now() - started - (model.milliseconds - modelTime)
}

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
