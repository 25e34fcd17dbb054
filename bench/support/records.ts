import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DAY, HOUR, MINUTE } from '../../src/core/time.ts'
import { graphWriter } from '../../src/features/graph/writer.ts'
import { memories } from '../../src/features/memory/memories.ts'
import { jobs } from '../../src/features/reminders/jobs.ts'
import { rules } from '../../src/features/rules/store.ts'
import { taskTables } from '../../src/features/tasks/tables.ts'
import { accountId } from '../../src/qq/account-id.ts'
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

/** 500 rules in 50 groups. Half of a month's 300,000 firings are the first rule's. */
export function fillRules(account) {
  for (let index = 0; index < 500; index++) {
    const terms = { on: 'message', words: words(5), recall: true, mute: 600 }
    account.use(rules).add({ groupId: 300001 + (index % 50), terms, creator: { userId: 20001 } })
  }
  account.use(database).run(
    `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300000)
     INSERT INTO rule_firings (rule_id, event, time, user_id, outcome)
     SELECT iif(i % 2, 1, 1 + i / 2 % 500), 'message ' || i, ? + i * 8000, 20001 + i % 1000, '撤回，禁言 10 分钟' FROM n`,
    Date.now() - 29 * DAY,
  )
}

export function fillTasks(account) {
  account.use(taskTables).run(
    `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
     INSERT INTO tasks (self_id, chat_type, chat_id, creator, is_private, goal, status, inbox, report, created_at, changed_at)
     SELECT ?1, 'group', 300001 + i % 50, 20001 + i % 1000, 0, ?2 || i, 'done', '', ?3, ?4, ?4 FROM n`,
    ...[account.use(accountId).known, words(40).join(''), words(200).join(''), Date.now()],
  )
}

export function fillSkills(home) {
  for (let index = 0; index < 300; index++) {
    const folder = join(home, 'data/skills', `skill-${index}`)
    mkdirSync(folder, { recursive: true })
    const header = `name: skill-${index}\ndescription: ${words(20).join('')}`
    writeFileSync(join(folder, 'SKILL.md'), `---\n${header}\n---\n\n${words(1000).join('')}\n`)
  }
}
