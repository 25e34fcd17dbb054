import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { dailyCounts } from '../src/activity/daily-counts.ts'
import { searchAudit } from '../src/audit/search.ts'
import { exchanges } from '../src/conversation/exchanges.ts'
import { quiet } from '../src/conversation/quiet.ts'
import { foldersOf } from '../src/core/home.ts'
import { DAY, MINUTE } from '../src/core/time.ts'
import { intents } from '../src/features/attention/intents.ts'
import { outputs } from '../src/features/tasks/outputs.ts'
import { tasks } from '../src/features/tasks/tasks.ts'
import { storedPages } from '../src/features/web/stored-pages.ts'
import { requests } from '../src/history/requests.ts'
import { modelUsage } from '../src/llm/usage.ts'
import { groupChat } from '../src/qq/chat.ts'
import { atSegment, textSegment } from '../src/qq/segments.ts'
import { database, FORMAT_VERSION } from '../src/store/database.ts'
import { doors, speaker } from './support/app.ts'
import { GROUP, MEMBER, OTHER, OTHER_GROUP, OWNER } from './support/chat.ts'
import { dumpsOf, hostOnCopy, RECORDED_AT, rowsMissingFrom, setDate, storedHome } from './support/stored-home.ts'

const chat = groupChat(GROUP)
const FORMATS = Array.from({ length: FORMAT_VERSION }, (_, index) => index + 1)
const REMAKE = 'Until the newest format is released, `npm run fixture` makes its fixture again'

/** What each feature makes of the home, as text. */
async function readEverything({ account: { use }, run, text, url, panelToken }, { quota, ...page }) {
  const owner = speaker(OWNER)
  const turns = await fetch(`${url}/api/turns`, { headers: { authorization: `Bearer ${panelToken}` } })
  const found = {
    history: await run('recall_chat', { group_id: GROUP, query: '火锅', after: '2027-01-01' }),
    requests: use(requests).pending(),
    exchanges: use(exchanges).load(chat),
    quiet: use(quiet).spell(groupChat(OTHER_GROUP)),
    attention: use(intents).list(chat),
    memory: await run('search_user_memory', { query: '乌龙' }, speaker(MEMBER)),
    memoryVersions: await text('memory', { action: 'history', path: '1' }, speaker(MEMBER)),
    graph: await run('kg_get_knowledge', {}, owner),
    graphVersions: await text('kg_entity_history', { entity_id: 'e1' }, owner),
    reminders: await run('list_reminders', {}, owner),
    stickers: await run('list_saved_emojis', {}, owner),
    pages: use(storedPages).find(page),
    quotas: use(dailyCounts).used(quota, String(MEMBER)) > 0,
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
    switches: await text('kick_member', { group_id: GROUP, user_id: OTHER }),
    rules: await run('list_rules', { group_id: GROUP }),
    note: await run('get_group_note', { group_id: GROUP }),
    signUps: await text('get_tally', {}, owner),
    summary: use(exchanges).load(groupChat(OTHER_GROUP)),
    turns: await turns.json(),
  }
  return Object.fromEntries(Object.entries(found).map(([feature, value]) => [feature, JSON.stringify(value)]))
}

/** What each format's fixture holds besides that of the format before. */
const ADDS = [
  {
    history: '周末去吃火锅',
    requests: '想进群',
    exchanges: '这里是测试一群',
    quiet: 'allow',
    attention: '爬山',
    memory: '喜欢乌龙茶',
    memoryVersions: '喜欢绿茶',
    graph: '同学',
    graphVersions: '小红',
    reminders: '喝水',
    stickers: '点头',
    pages: '山路很陡',
    quotas: 'true',
    usage: 'main/scripted',
    tasks: '共三人',
    outputs: '三个人',
    audit: '每天8点',
    knowledge: '一律禁言',
    files: '周六爬山',
    tools: '你好，小红',
    switches: '停用',
  },
  { rules: '加V', note: '只聊户外', signUps: '周六徒步', summary: '摘要', turns: 'spoke' },
]

const schemaOf = ({ account }) =>
  account.use(database).all('SELECT name, sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name')

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile())

const mention = (player, userId, text) =>
  player.say({ groupId: GROUP, userId, message: [atSegment(player.selfId), textSegment(` ${text}`)] })

describe.each(FORMATS)('a version %i home', (format) => {
  const fixture = storedHome(format)

  test('opens whole, with the tables that a new home gets', async () => {
    setDate(RECORDED_AT + MINUTE)
    const old = await hostOnCopy(fixture)
    const names = old.account.use(database).get('SELECT reader, source, url, quota FROM pages, daily_counts')
    const holds = Object.entries(Object.assign({}, ...ADDS.slice(0, format)))
    expect(await readEverything(old, names)).toMatchObject(
      Object.fromEntries(holds.map(([feature, text]) => [feature, expect.stringContaining(text)])),
    )
    expect(rowsMissingFrom(foldersOf(old.home).databaseFile, fixture)).toEqual([])
    for (const path of filesIn(join(fixture, 'home/data')))
      expect(readFileSync(join(old.home, 'data', path)), path).toEqual(readFileSync(join(fixture, 'home/data', path)))

    // The persona, the pinned skill and the earlier turn, without what that turn had already shown.
    mention(old.sim, OTHER, '再说一遍')
    await expect.poll(() => old.sim.sent).toHaveLength(1)
    const { raw } = old.model.requests[0]
    expect(raw).toMatch(/住在群里的猫.*这里是测试一群.*再说一遍/s)
    expect([raw.includes('先读最近七天的消息'), raw.match(/这是哪个群/g).length]).toEqual([true, 1])
    // On a busy machine an account may be slow to connect.
    const complaints = old.logged.filter((line) => !line.includes('账号离线'))
    expect([complaints, old.account.use(database).all('PRAGMA integrity_check')]).toEqual([
      [],
      [{ integrity_check: 'ok' }],
    ])

    const fresh = await hostOnCopy(fixture, { isNew: true })
    await readEverything(fresh, names)
    expect(schemaOf(old), REMAKE).toEqual(expect.arrayContaining(schemaOf(fresh)))
  })

  test('sends its reminder when that falls due', async () => {
    setDate(RECORDED_AT + DAY - 120 * MINUTE)
    const { sim, run } = await hostOnCopy(fixture)
    await expect.poll(() => sim.sent).toMatchObject([{ chat, text: expect.stringContaining('喝水') }])
    await expect
      .poll(async () => JSON.stringify(await run('list_reminders', {}, speaker(OWNER))))
      .toContain('2027-01-03')
  })
})

test('a version 2 home keeps its strikes, summaries, short ids, held answers and provenance', async () => {
  setDate(RECORDED_AT + MINUTE)
  const { sim, official, model, account, accounts, run } = await hostOnCopy(storedHome(2))
  sim.say({ groupId: GROUP, userId: OTHER, message: '还是加V吧' })
  await expect.poll(() => sim.received('set_group_ban')).toMatchObject([{ user_id: OTHER, duration: 600 }])
  await run('summarize_chat', { group_id: OTHER_GROUP })
  expect(model.requests).toEqual([])

  const heard = await doors(accounts.active.at(-1)).run('recall_chat', {
    group_id: official.writtenId(GROUP),
    query: '官方',
  })
  expect(heard.messages[0]).toMatchObject({ user_id: official.shownId(MEMBER), name: '小红' })
  // A new simulator numbers its messages as the recorded one did, and those would pass for repeats.
  for (const _ of Array(10)) official.world.addMessage({ chat, userId: OTHER, segments: [] })
  mention(official, MEMBER, '你好')
  await expect.poll(() => official.sent.map(({ text }) => text).join()).toContain('来晚了')

  const [{ message_id }] = (await run('recall_chat', { group_id: GROUP, query: '火锅' })).messages
  sim.emit({ post_type: 'notice', notice_type: 'group_recall', self_id: sim.selfId, group_id: GROUP, message_id })
  await expect.poll(() => JSON.stringify(account.use(exchanges).load(chat))).not.toContain('火锅')
})

test('the newest fixture has rows of every table', () => {
  const source = join(import.meta.dirname, '../src')
  const created = filesIn(source)
    .filter((path) => /(?<!\.test)\.ts$/.test(path))
    .flatMap((path) => [
      ...readFileSync(join(source, path), 'utf8').matchAll(/CREATE (?:VIRTUAL )?TABLE ([\w${}]+) (?!NOT)/g),
    ])
    .map(([, name]) => name.replace(/\$\{\w+\}/, '\\w+'))
  const dumps = Object.values(dumpsOf(storedHome(FORMAT_VERSION))).map((file) => readFileSync(file, 'utf8'))
  expect(created).toContain('messages')
  const hasRows = (name) => new RegExp(`^INSERT OR REPLACE INTO ${name}(_docsize)? `, 'm').test(dumps.join())
  expect(
    created.filter((name) => !hasRows(name)),
    REMAKE,
  ).toEqual([])
})
