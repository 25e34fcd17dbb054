import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { dailyCounts } from '../src/activity/daily-counts.ts'
import { searchAudit } from '../src/audit/search.ts'
import { exchanges } from '../src/conversation/exchanges.ts'
import { quiet } from '../src/conversation/quiet.ts'
import { intents } from '../src/features/attention/intents.ts'
import { pinnedSkills } from '../src/features/skills/pins.ts'
import { stickerStore } from '../src/features/stickers/store.ts'
import { outputs } from '../src/features/tasks/outputs.ts'
import { tasks } from '../src/features/tasks/tasks.ts'
import { storedPages } from '../src/features/web/stored-pages.ts'
import { requests } from '../src/history/requests.ts'
import { modelUsage } from '../src/llm/usage.ts'
import { atSegment, textSegment } from '../src/qq/segments.ts'
import { database } from '../src/store/database.ts'
import { speaker } from './support/app.ts'
import { hostOnCopy } from './support/stored-home.ts'

const FIXTURE = join(import.meta.dirname, 'fixtures/home-v1')
const chat = { type: 'group', id: 300001 }

/** What each feature makes of the home, as text. */
async function readEverything({ account: { use }, run }) {
  const owner = speaker(20001)
  const page = { reader: 'group:300001', source: 'local', url: 'https://example.invalid/' }
  const found = {
    history: await run('recall_chat', { group_id: chat.id, query: '火锅' }),
    requests: use(requests).pending(),
    exchanges: use(exchanges).load(chat),
    quiet: use(quiet).spell({ type: 'group', id: 300002 }),
    attention: use(intents).list(chat),
    memory: await run('search_user_memory', { query: '乌龙' }, speaker(20003)),
    graph: await run('kg_get_knowledge', {}, owner),
    reminders: await run('list_reminders', {}, owner),
    skills: use(pinnedSkills).ids(),
    stickers: use(stickerStore).list(chat),
    pages: use(storedPages).find(page),
    quotas: use(dailyCounts).used('images', '20003'),
    usage: use(modelUsage).breakdown('model'),
    tasks: [use(tasks).find(1), use(tasks).transcript(1)],
    outputs: String(
      await Promise.all(
        use(outputs)
          .list(1)
          .map((file) => use(outputs).read(file)),
      ),
    ),
    audit: searchAudit({ use }, { tools: ['set_reminder'], limit: 1 }),
    knowledge: await run('knowledge', { query: '广告' }),
    files: await run('read_file', { file_path: 'plan.txt' }),
    tools: await run('greet', { name: '小红' }),
  }
  return Object.fromEntries(Object.entries(found).map(([feature, value]) => [feature, JSON.stringify(value)]))
}

const HOLDS = {
  history: '周末去吃火锅',
  requests: '想进群',
  exchanges: '这里是测试一群',
  quiet: 'allow',
  attention: '爬山',
  memory: '喜欢乌龙茶',
  graph: '同学',
  reminders: '喝水',
  skills: 'weekly',
  stickers: '点头',
  pages: '山路很陡',
  quotas: '2',
  usage: 'main/scripted',
  tasks: '共三人',
  outputs: '三个人',
  audit: '每天8点',
  knowledge: '一律禁言',
  files: '周六爬山',
  tools: '你好，小红',
}

const schemaOf = ({ account }) =>
  account.use(database).all('SELECT name, sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name')

test('a version 1 home opens whole, with the tables that a new home gets', async () => {
  // Soon after it was recorded, so that nothing has expired.
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2027-01-01T02:01Z') })
  onTestFinished(() => void vi.useRealTimers())
  const old = await hostOnCopy(FIXTURE, readFileSync(join(FIXTURE, 'baibao.sql'), 'utf8'))
  const expected = Object.entries(HOLDS).map(([feature, text]) => [feature, expect.stringContaining(text)])
  expect(await readEverything(old)).toEqual(Object.fromEntries(expected))

  const fresh = await hostOnCopy(FIXTURE)
  await readEverything(fresh)
  expect(schemaOf(old)).toEqual(schemaOf(fresh))

  old.sim.say({ groupId: chat.id, userId: 20004, message: [atSegment(old.sim.selfId), textSegment(' 再说一遍')] })
  await expect.poll(() => old.sim.sent).toHaveLength(1)
  expect(old.model.requests[0].raw).toMatch(/住在群里的猫.*这里是测试一群.*再说一遍/s)
  expect([old.logged, old.account.use(database).all('PRAGMA integrity_check')]).toEqual([
    [],
    [{ integrity_check: 'ok' }],
  ])
})
