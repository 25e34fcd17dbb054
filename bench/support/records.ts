import { HOUR, MINUTE } from '../../src/core/time.ts'
import { graphWriter } from '../../src/features/graph/writer.ts'
import { memories } from '../../src/features/memory/memories.ts'
import { jobs } from '../../src/features/reminders/jobs.ts'
import { database } from '../../src/store/database.ts'

export const COUNT = 100_000
const WORDS =
  '喜欢 讨厌 猫 狗 火锅 生日 三月 杭州 上班 考研 原神 咖啡 过敏 花生 弟弟 吉他 跑步 早起 夜猫子 相机 旅行 日语 编程 奶茶 电影 加班 租房 驾照 羽毛球 小说'.split(
    ' ',
  )

let state = 1
export function random(below) {
  state = (state * 48_271) % 2_147_483_647
  return state % below
}
export const words = (count) => Array.from({ length: count }, () => WORDS[random(WORDS.length)])

/** Half of all memories are one person's, and the rest are spread over a thousand people. */
export const personOf = (index) => (index % 2 === 0 ? 20_000 : 20_001 + random(1000))

const times = (account, make) =>
  account.use(database).transaction(() => Array.from({ length: COUNT }, (_, index) => make(index)))

export function fillMemories(account) {
  const store = account.use(memories)
  times(account, (index) =>
    store.save(
      { group_id: 300001, user_id: personOf(index) },
      `${index}`,
      { content: words(6).join('') },
      { author: 0 },
    ),
  )
}

export function fillGraph(account) {
  const graph = account.use(graphWriter)
  const everyone = { group_id: 300001, user_id: 0 }
  const entities = times(account, (index) => graph.saveEntity(everyone, `实体${index}`, 'thing', {}, 0))
  times(account, (index) => {
    // Every tenth relation leads to one of a hundred hubs.
    for (let link = 0; link < 2; link++)
      graph.saveRelation(everyone, entities[index], entities[random(random(10) ? COUNT : 100)], '相关', {}, 0)
  })
}

export function fillReminders(account) {
  times(account, (index) =>
    account.use(jobs).add({
      kind: 'reminder',
      tool: 'set_reminder',
      text: `提醒 ${index}`,
      phrase: '明天9点',
      dueAt: Date.now() + HOUR + index * MINUTE,
      chat: { type: 'group', id: 300001 + (index % 50) },
      prefersPrivate: false,
      creator: { userId: 20001 + (index % 2000) },
      requiredRole: 'member',
      isPrivate: false,
    }),
  )
}
