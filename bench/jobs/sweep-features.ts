import { foldersOf } from '../../src/core/home.ts'
import { DAY } from '../../src/core/time.ts'
import { Database } from '../../src/store/database.ts'
import { packDocx, paragraph, pptxOf, run, xlsxOf } from '../../test/support/office.ts'
import { pdfOf } from '../../test/support/pdf.ts'
import { chatter } from '../support/chatter.ts'
import { FIRST_REGULAR, GROUP, MEMBER, smallGroups } from './community.ts'
import { flood, prose, writeData } from './sweep-inputs.ts'

// Each feature sets its scene and yields its cases. A case has a name that gives its usual size, a pattern that every
// result `shows`, and for each door that offers it a function that makes one timed call.

const { random, sentence, words } = chatter(11)
const times = (length, make) => Array.from({ length }, (_, index) => make(index))
const inGroup = { group_id: GROUP }

/** A tool through all three doors. `argumentsOf` may prepare the call, and is not timed. */
function everywhere(host, tool, argumentsOf = (): object => inGroup) {
  const through = (door) => [door, async () => host[door](tool, await argumentsOf())]
  return Object.fromEntries(['chat', 'mcp', 'panel'].map(through))
}

async function must(call) {
  const { text } = await call
  if (text.startsWith('[失败')) throw new Error(text)
  return text
}

async function* rules(stage) {
  const { sim, host, scale } = stage
  const rareWord = () => words[10_000 + Math.floor(random() * 20_000)]
  const someWords = (count) => times(count, () => rareWord() + rareWord())
  const add = async (terms) => (await host.api('/rules', { ...inGroup, on: 'message', ...terms })).id
  const banned = () => ({ ...inGroup, on: 'message', words: [words[300], ...someWords(50 * scale)], mute: 60 })
  const tried = /会命中 [1-9]/
  const week = 'tried on 3,000 messages'
  const set = everywhere(host, 'set_rule', banned)
  yield { name: `Set a rule of 50 words, ${week}`, shows: /id: \d/, ...set }
  const pattern = { ...inGroup, on: 'message', pattern: '(steam|github).{0,8}\\d{3,}', mute: 60 }
  yield { name: `Set a pattern, ${week}`, shows: /id: \d/, ...everywhere(host, 'set_rule', () => pattern) }
  yield { name: `Try a rule, ${week}`, shows: tried, panel: () => host.route('/rules/try', banned()) }

  const removed = (await host.api('/rules')).rows.map(({ id }) => id)
  const next = () => ({ id: removed.pop() })
  yield { name: 'Cancel a rule', shows: /cancelled/, ...everywhere(host, 'cancel_rule', next) }
  for (const id of removed) await host.api('/rules/cancel', { id })

  // Rules for requests are made without reading the group's messages.
  for (let index = 0; index < 8 * scale; index++) await add({ on: 'join_request', words: someWords(50), approve: true })
  const id = await add({ words: ['加微信', ...someWords(500 * scale - 1)], recall: true })
  yield { name: 'List 9 rules', shows: /active/, ...everywhere(host, 'list_rules') }
  yield {
    name: 'The same, by `#规则` or on their page',
    shows: /加微信/,
    chat: () => host.command('#规则'),
    panel: () => host.route('/rules'),
  }
  let paused = false
  const toggle = () => {
    paused = !paused
    return { id, paused }
  }
  yield { name: 'Pause or resume a rule', shows: /paused|active/, ...everywhere(host, 'pause_rule', toggle) }

  const offend = () =>
    new Promise((resolve) => {
      const stop = sim.world.happenings.on(({ kind }) => kind === 'recall' && resolve([kind, stop()][0]))
      sim.say({ groupId: GROUP, userId: MEMBER, message: `${prose(20 * scale)}加微信` })
    })
  yield { name: 'A rule of 500 words removes a message', shows: /recall/, chat: () => host.timed(offend) }
  withDatabase(stage, (db) =>
    db.run(
      `INSERT INTO rule_firings (rule_id, event, time, user_id, outcome)
       SELECT ?, 'earlier ' || key, ? - key * 60000, ?, '撤回' FROM json_each(?)`,
      ...[id, Date.now(), MEMBER, JSON.stringify(times(1000 * scale, Number))],
    ),
  )
  yield { name: 'A page of 1,000 firings', shows: /撤回/, panel: () => host.route(`/rules/firings?id=${id}`) }
}

function withDatabase({ home }, work) {
  const db = new Database(foldersOf(home).databaseFile)
  work(db)
  db.close()
}

async function* signUps(stage) {
  const { host, scale } = stage
  const vote = { ...inGroup, title: '去哪里', options: times(2 * scale, (index) => `地点${index}`) }
  const close = () => host.mcp('close_sign_up', inGroup)
  const afterClosing = () => close().then(() => vote)
  yield { name: 'Open a vote of 2 options', shows: /已发起/, ...everywhere(host, 'open_sign_up', afterClosing) }
  await close()

  await must(host.mcp('open_sign_up', { ...inGroup, title: '周六爬山' }))
  const entry = (index) => ({ userId: FIRST_REGULAR + index, text: ['报名', '我也报名', '接龙+1'][index % 3] })
  await flood(stage, 1000 * scale, (index) => (index % 25 === 0 ? entry(index / 25) : undefined))
  const shows = /共 4\d+ 人/
  yield { name: 'Tally 40 entries among 1,000 messages', shows, ...everywhere(host, 'get_tally') }
  yield { name: 'The same, by `#统计`', shows, chat: () => host.command('#统计') }
  yield { name: 'Close that sign-up', shows, ...everywhere(host, 'close_sign_up') }
}

async function* inbox(stage) {
  const { sim, host, scale } = stage
  const [, cursor] = /cursor: (\S+)$/.exec(await must(host.mcp('get_new_messages', {})))
  for (const groupId of smallGroups(scale)) {
    sim.world.addMember(groupId, sim.world.person(MEMBER))
    sim.say({ groupId, userId: MEMBER, message: sentence() })
  }
  const count = 1000 * scale
  await flood(stage, count, (index) => (index === count - 1 ? { text: '发票开好了' } : undefined))
  const unread = (filter) => everywhere(host, 'get_new_messages', () => ({ cursor, ...inGroup, ...filter }))
  yield { name: 'A page of 1,000 new messages', shows: /还有更多/, ...unread({}) }
  yield { name: 'The one of them that has a word', shows: /发票开好了/, ...unread({ words: ['发票', '报销'] }) }
  yield { name: 'Those that mention the bot', shows: /cursor/, ...unread({ mentions_only: true }) }
  yield { name: '10 recent chats', shows: /chats/, ...everywhere(host, 'list_recent_chats', () => ({ cursor })) }
}

function* recall({ host }) {
  const query = [words[40], words[90], `${words[20]} 的`, words[4000], '的 是']
  const anyOf = (where) => everywhere(host, 'recall_chat', () => ({ query, ...where }))
  yield { name: 'Recall any of five wordings in 3,000 messages', shows: /还有更多/, ...anyOf(inGroup) }
  yield { name: 'The same, across chats', shows: /还有更多/, ...anyOf({}), chat: undefined }
}

function* summaries(stage) {
  const [since, until] = [5, 1].map((days) => new Date(Date.now() - days * DAY).toISOString())
  const period = { ...inGroup, since, until }
  const summary = (argumentsOf) => ({
    shows: /的 1\d{3,4} 条消息/,
    ...everywhere(stage.host, 'summarize_chat', argumentsOf),
  })
  let isFirst = true
  function afresh() {
    if (!isFirst) withDatabase(stage, (db) => db.run(`UPDATE digests SET fingerprint = ''`))
    isFirst = false
    return period
  }
  yield { name: 'Summarise 1,700 messages', ...summary(afresh) }
  yield { name: 'The same again, with a focus', ...summary(() => ({ ...period, focus: 'github' })) }
}

const table = (rows) => [
  times(10, (x) => `栏${x}`),
  ...times(rows, (y) => times(10, (x) => (x % 3 ? x * y : `货${y}`))),
]
const line = (index) => `第 ${index} 条：报销要在月底前交发票，${sentence()}。`
const DOCUMENTS = [
  ['a PDF of 10 pages', 'pdf', (scale) => pdfOf(times(10 * scale, () => times(30, line)))],
  [
    'a Word file of 300 paragraphs',
    'docx',
    (scale) => packDocx(times(300 * scale, (n) => paragraph(run(line(n)))).join('')),
  ],
  ['an Excel file of 300 rows', 'xlsx', (scale) => xlsxOf(table(300 * scale))],
  ['20 slides', 'pptx', (scale) => pptxOf(times(20 * scale, (n) => `<a:r><a:t>${line(n)}</a:t></a:r>`))],
  ['a CSV file of 1,000 rows', 'csv', (scale) => table(1000 * scale).join('\n')],
  [
    'an HTML file of 300 paragraphs',
    'html',
    (scale) => `<html><body>${times(300 * scale, (n) => `<p>${line(n)}</p>`).join('')}`,
  ],
  ['a text file of 1,000 lines', 'txt', (scale) => times(1000 * scale, line).join('\n')],
]

function* documents({ sim: { world }, host, scale }) {
  for (const [what, extension, make] of DOCUMENTS) {
    const { name: content, size } = world.media.addBytes(Buffer.from(make(scale)), '')
    function upload() {
      const id = `/${crypto.randomUUID()}`
      const file = { id, name: `资料.${extension}`, folderId: '/', size, content, userId: MEMBER, time: Date.now() }
      world.group(GROUP).files.set(id, file)
      return { ...inGroup, file_id: id }
    }
    yield { name: `Read ${what}`, shows: /报销|货1/, ...everywhere(host, 'read_document', upload) }
  }
}

function* groupNotes({ host, scale }) {
  const note = () => ({ ...inGroup, text: `叫大家同学${prose(25 * scale)}` })
  yield { name: 'Set a group note of 30 characters', shows: /已更新/, ...everywhere(host, 'set_group_note', note) }
  yield { name: 'Read it', shows: /叫大家同学/, ...everywhere(host, 'get_group_note') }
}

async function* skills({ home, host, scale }) {
  const skill = (name) => ({
    name,
    description: name.endsWith('1') ? `整理周报，${sentence()}` : line(1),
    instructions: prose(1000 * scale),
  })
  for (const { name, description, instructions } of times(10 * scale, (index) => skill(`skill-${index}`))) {
    writeData(home, `skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: ${description}\n---\n${instructions}`)
  }
  await must(host.mcp('reload_skills', {}))
  const shows = /skill-/
  yield { name: 'List 10 skills', shows, ...everywhere(host, 'list_skills', () => ({})) }
  yield { name: 'Search them', shows, ...everywhere(host, 'search_skills', () => ({ query: '整理周报' })) }
  yield {
    name: 'Read one of 1,000 characters',
    shows,
    ...everywhere(host, 'get_skill_info', () => ({ name: 'skill-1' })),
  }
  yield { name: 'Add one', shows, panel: () => host.route('/skills', skill(`skill-${crypto.randomUUID()}`)) }
  yield { name: 'Start a turn that is offered some', shows, chat: () => host.turn(() => host.address('整理周报')) }
}

async function* turns(stage) {
  const { host, scale } = stage
  await flood(stage, 20 * scale, () => undefined)
  await host.turn(() => host.address(`看看这段${prose(100 * scale)}`))
  const list = `/turns?group_id=${GROUP}&query=看看这段`
  let id
  while (!id) id = (await host.api(list)).rows[0]?.id
  const turn = `id=${encodeURIComponent(id)}`
  const shows = /看看这段/
  yield { name: 'Find a turn by its words', shows, panel: () => host.route(list) }
  yield {
    name: 'Open a turn that followed 20 messages',
    shows: /steps/,
    panel: () => host.route(`/turns/detail?${turn}`),
  }
  yield { name: 'Open its request', shows, panel: () => host.route(`/turns/request?${turn}&index=0`) }
  yield {
    name: 'Replay it among 200 members',
    shows,
    panel: () => host.turn(() => host.api('/playground/replay', { id })),
  }
}

function* undo({ host, scale }) {
  const mutes = Object.fromEntries(times(2 * scale, (index) => [FIRST_REGULAR + 100 + index, 600]))
  const mute = (door) => must(host[door]('mute_member', { ...inGroup, mutes }))
  async function panel() {
    await mute('chat')
    const { rows } = await host.api('/audit?tool=mute_member&limit=1')
    return host.route('/audit/undo', { id: rows[0].id })
  }
  yield {
    name: 'Undo muting 2 people',
    shows: /已撤销/,
    chat: () => mute('chat').then(() => host.command('#撤销')),
    panel,
  }
}

function* binding({ host }) {
  let newcomer = FIRST_REGULAR + 150
  const bind = async () => host.command((await host.api('/binding/code', {})).command, newcomer++)
  const code = () => host.route('/binding/code', {})
  yield { name: 'Get a code, and bind an owner, with 13 groups', shows: /绑定成功|#绑定/, chat: bind, panel: code }
}

export const FEATURES = [recall, summaries, rules, signUps, inbox, documents, groupNotes, skills, turns, undo, binding]

/** The tools that are timed here alone, since they need a scene. */
export const TOOLS_OF_FEATURES = [
  ...['set_rule', 'list_rules', 'pause_rule', 'cancel_rule', 'open_sign_up', 'get_tally', 'close_sign_up'],
  ...['get_new_messages', 'list_recent_chats', 'recall_chat', 'summarize_chat', 'read_document'],
  ...['set_group_note', 'get_group_note'],
]
