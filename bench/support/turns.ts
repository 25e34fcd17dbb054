import { setTimeout as sleep } from 'node:timers/promises'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { toolCall } from '../../test/support/model-server.ts'
import { nextMessage } from './built-host.ts'

export const [OWNER, GROUP] = [20001, 300001]
export const GROUPS = Array.from({ length: 200 }, (_, index) => GROUP + index)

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
export const CHATTER = ['今晚有人打游戏吗', '我还在加班，你们先开', '这家店的牛肉面真不错，下次一起去', '收到']
const ANSWER = '我看了一下，没什么问题，就按你说的来吧，有变化我再告诉你。'

/** Two remarks by others, then a request. Every third turn calls a tool. Returns the milliseconds until the answer. */
export async function takeTurn({ sim, model }, index) {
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
