import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { exchanges } from '../../src/conversation/exchanges.ts'
import { tasks } from '../../src/features/tasks/tasks.ts'
import { gaps } from '../../src/history/gaps.ts'
import { history } from '../../src/history/history.ts'
import { pruneHistory } from '../../src/history/retention.ts'
import { historyWriter } from '../../src/history/writer.ts'
import { groupChat } from '../../src/qq/chat.ts'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { toBytes, toSigns } from '../../src/retrieval/vectors/quantise.ts'
import { database } from '../../src/store/database.ts'
import { testPanel } from '../panel/support.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OWNER } from '../support/chat.ts'
import { embedNow, serveEmbeddings, vectorOf } from '../support/embeddings.ts'
import { longChat } from '../support/long-chat.ts'
import { toolCall } from '../support/model-server.ts'
import { hostOnCopy, storedHome } from '../support/stored-home.ts'
import { hasBubblewrap, taskChat } from '../support/tasks.ts'

const SEED = Number(process.env.SEED ?? 1)
const ROUNDS = Number(process.env.ROUNDS ?? 1)
const HERE = groupChat(GROUP)

function shuffled(items, seed) {
  let state = seed
  const next = () => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0
    return state
  }
  return items
    .map((item) => [next(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item)
}

/** Rare characters that nothing else holds, so that even one pair of them in the search index gives a secret away. */
const secretOf = (round) => String.fromCodePoint(...[0, 1, 2, 3].map((each) => 0x3400 + 64 * round + 7 * each))
const pairsOf = (secret) => [0, 1, 2].map((at) => secret.slice(at, at + 2))
const bytesOf = (home) =>
  readdirSync(join(home, 'data'))
    .filter((name) => name.startsWith('baibao.db'))
    .map((name) => readFileSync(join(home, 'data', name)))
const isOnDisk = (home, secret) => bytesOf(home).some((bytes) => pairsOf(secret).some((pair) => bytes.includes(pair)))

const call = (name, args) => toolCall('call_tool', { name, arguments: args })
const script = (name, args) => toolCall('run_script', { code: `return await tools.${name}(${JSON.stringify(args)})` })
const readOn = ({ last }) => call('read_result', JSON.parse(/read_result (\{.*\})/.exec(last)[1]))

/** Each way to put a secret before the model: its steps. `said` starts the request. */
const MESSAGE_READS = {
  background: () => ({ steps: [], isUnread: true }),
  quote: ({ id }) => ({ steps: [], said: [{ type: 'reply', data: { id } }] }),
  get_msg: ({ id }) => ({ steps: [call('get_msg', { message_id: id })] }),
  get_reply_message: ({ id }) => ({ steps: [call('get_reply_message', {})], said: [{ type: 'reply', data: { id } }] }),
  recall_chat: ({ secret }) => ({ steps: [call('recall_chat', { query: secret })] }),
  'recall_chat read': ({ id }) => ({ steps: [call('recall_chat', { action: 'read', record: id })] }),
  get_chat_history: () => ({ steps: [call('get_chat_history', { count: 3 })] }),
  search_group_history: ({ secret }) => ({ steps: [call('search_group_history', { keyword: secret })] }),
  summarize_chat: ({ secret }) => ({ steps: [call('summarize_chat', { since: '1小时前' }), `有人说 ${secret}`] }),
  script: ({ id }) => ({ steps: [script('get_msg', { message_id: id })] }),
  forward: ({ id }) => ({ steps: [call('get_forward_msg', { message_id: String(id) })], isForward: true }),
  open_forward: ({ id }) => ({ steps: [call('open_forward', { message: id })], isForward: true }),
  'forward by its id': ({ forwardId }) => ({ steps: [call('get_forward_msg', { id: forwardId })], isForward: true }),
  read_result: ({ id }) => ({ steps: [call('get_msg', { message_id: id }), readOn], isLong: true }),
}
const MESSAGE_REMOVALS = {
  'its author': ({ sim }, { id }) => sim.recall(id),
  'an admin': ({ sim }, { id }) => sim.cause.recall({ messageId: id, operatorId: MANAGER }),
  'the bot': ({ run }, { id }) => run('delete_msg', { message_id: id }),
  async 'an outage'({ sim }, { id }) {
    sim.dropConnections()
    sim.recall(id)
    await expect.poll(() => sim.connections, { interval: 10, timeout: 5000 }).toBeGreaterThan(0)
  },
}
const MEMORY_READS = {
  prompt: () => ({ steps: [], words: '暗号是什么' }),
  get_user_memories: () => ({ steps: [call('get_user_memories', {})] }),
  search_user_memory: () => ({ steps: [call('search_user_memory', { query: '暗号' })] }),
  memory: ({ id }) => ({ steps: [call('memory', { action: 'read', path: String(id) })] }),
  'memory history': ({ id }) => ({ steps: [call('memory', { action: 'history', path: String(id) })] }),
  script: () => ({ steps: [script('get_user_memories', {})] }),
}
const MEMORY_REMOVALS = {
  delete_user_memory: ({ run }, { id }) => run('delete_user_memory', { memory_id: id }),
  forget: ({ run }, { id, reader }) =>
    run('memory', { action: 'forget', path: String(id) }, { via: 'chat', userId: reader, chat: HERE }),
  panel: ({ api }, { id }) => api.remove('/memories', { id }),
}
const GRAPH_READS = {
  kg_get_knowledge: () => ({ steps: [call('kg_get_knowledge', {})] }),
  kg_entity_history: ({ id }) => ({ steps: [call('kg_entity_history', { entity_id: id })] }),
  kg_entity_relations: ({ other }) => ({ steps: [call('kg_entity_relations', { entity_id: other })] }),
  kg_query_subgraph: ({ other }) => ({ steps: [call('kg_query_subgraph', { entity_id: other })] }),
  script: () => ({ steps: [script('kg_get_knowledge', {})] }),
}
const GRAPH_REMOVALS = {
  tool: ({ run }, { id }) =>
    id.startsWith('e')
      ? run('kg_delete_entity', { entity_id: id, permanent: true })
      : run('kg_delete_relation', { relationship_id: id, permanent: true }),
  panel: ({ api }, { id }) => api.post('/graph/erase', { id }),
}

async function plantMessage({ say, heard, account }, secret, { isForward, isLong, isUnread }) {
  const text = `${isLong ? '长'.repeat(6500) : ''}暗号 ${secret}`
  const node = { type: 'node', data: { user_id: OTHER, nickname: '某人', content: [textSegment(text)] } }
  const id = say(OTHER, isForward ? [node] : text)
  await heard()
  const { record, segments } = account.use(history).find(id)
  // So that the next turn is not shown it as background.
  if (!isUnread) account.use(exchanges).markRead(HERE, record)
  return { id, forwardId: segments[0].data.id }
}

async function plantMemory({ run }, secret, { reader }) {
  return {
    id: (await run('save_user_memory', { content: `暗号是 ${secret}`, user_id: reader, group_id: GROUP })).memory_id,
  }
}

async function plantInGraph({ run }, secret, _how, isRelation) {
  const scope_id = `group:${GROUP}`
  const save = async (name) => (await run('kg_save_entity', { name, type: 'thing', scope_id })).entity_id
  const [other, end] = [await save('箱子'), await save(isRelation ? '钥匙' : secret)]
  const link = { from_entity: other, to_entity: end, relation_type: isRelation ? secret : '装着', scope_id }
  const { relationship_id } = await run('kg_save_relation', link)
  return { id: isRelation ? relationship_id : end, other }
}

const KINDS = [
  ['message', plantMessage, MESSAGE_READS, MESSAGE_REMOVALS],
  ['memory', plantMemory, MEMORY_READS, MEMORY_REMOVALS],
  ['entity', plantInGraph, GRAPH_READS, GRAPH_REMOVALS],
  ['relation', (...args) => plantInGraph(...args, true), GRAPH_READS, GRAPH_REMOVALS],
]

/** Every way to read, each paired with a way to remove that the seed picks. */
const casesOf = (seed) =>
  shuffled(
    KINDS.flatMap(([kind, plant, reads, removals]) => {
      const ways = Object.entries(removals)
      return shuffled(Object.entries(reads), seed).map(([route, read], index) => {
        const [way, remove] = ways[index % ways.length]
        return { label: `seed ${seed}: ${kind}, read by ${route}, removed by ${way}`, plant, read, remove }
      })
    }),
    seed,
  )

/** All that the model, a tool or the panel would now show. */
async function everythingShown(host, { id, reader }, resultIds) {
  const { ask, model, text, api } = host
  const before = model.requests.length
  const steps = [
    call('recall_chat', { action: 'recent', limit: 20 }),
    call('get_chat_history', { count: 20 }),
    call('get_user_memories', {}),
    call('kg_get_knowledge', {}),
    ...resultIds.map((result) => call('read_result', { id: result, offset: 5000 })),
  ]
  await ask(reader, '暗号是什么', [{ calls: steps }, '不知道'])
  const pages = ['/audit', '/memories', '/graph', '/graph/deleted', '/turns'].map((path) => api.get(path))
  for (const { id } of (await api.get('/turns', { limit: 3 })).rows)
    pages.push(api.get('/turns/detail', { id }), api.get('/turns/request', { id, index: 0 }))
  const results = [text('get_msg', { message_id: id }), text('kg_entity_history', { entity_id: String(id) })]
  return JSON.stringify([model.requests.slice(before).map(({ raw }) => raw), await Promise.all([...pages, ...results])])
}

test.for(Array.from({ length: ROUNDS }, (_, round) => SEED + round))(
  'a secret that was read by any route and removed by any route is nowhere (seed %i)',
  { timeout: 60_000 },
  async (seed) => {
    const host = await testPanel({ dialect: 'napcat', config: { groups: { [GROUP]: { hourly_messages: 10_000 } } } })
    const { say, ask, sim, model, traces, turns, heard, home, account } = host
    say(OTHER, '开场白')
    for (const [round, { label, plant, read, remove }] of casesOf(seed).entries()) {
      const secret = secretOf(round)
      // A new one each time, or the bot would take them for another bot.
      const reader = 21000 + round
      const planted = { secret, reader, ...(await plant(host, secret, { reader, ...read({}) })) }
      const { steps, said = [], words = '看一下' } = read(planted)
      // The worst model: it repeats the secret in a call, in its answer, and in the next turn's answer.
      const done = traces.length
      const start = model.requests.length
      model.script(...steps, toolCall('say', { content: `是 ${secret}`, end_turn: false }), `没错，${secret}`)
      say(reader, [...said, atSegment(sim.selfId), textSegment(` ${words}`)])
      await turns(done + 1)
      expect(model.requests[start + steps.length].raw, label).toContain(secret)
      const resultIds = traces[done].calls.filter(({ name }) => name === 'read_result').map((each) => each.arguments.id)
      await ask(reader, '再说一遍', [`就是 ${secret}`])
      expect(isOnDisk(home, secret), label).toBe(true)
      const [{ id: lastTurn }] = (await host.api.get('/turns', { user_id: reader })).rows
      expect(JSON.stringify(await host.api.get('/turns/detail', { id: lastTurn })), label).toContain(secret)

      await remove(host, planted)
      await heard()
      const shown = await everythingShown(host, planted, resultIds)
      expect(shown.match(new RegExp(`.{0,120}${secret}`, 'g')), label).toBeNull()
      await expect.poll(() => isOnDisk(home, secret), { interval: 20, timeout: 5000, message: label }).toBe(false)
      account.use(exchanges).drop(HERE)
    }
    expect(account.use(database).all('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }])
  },
)

test('a vector goes with its text: by any removal, while it is being made, and with the setting gone', async () => {
  const host = await testPanel({ config: { models: { embedding: ['main/small'] } } })
  const { say, ask, sim, model, heard, home, account, api } = host
  const served = serveEmbeddings(model)
  const isStored = (text) => {
    const vector = Float32Array.from(vectorOf(text))
    return bytesOf(home).some((bytes) => [toBytes(vector), toSigns(vector)].some((form) => bytes.includes(form)))
  }
  const goesBy = async (remove, ...texts) => {
    await heard()
    await embedNow(account)
    for (const text of texts) expect(isStored(text), text).toBe(true)
    await remove()
    await heard()
    await expect.poll(() => texts.filter(isStored), { interval: 20, timeout: 5000 }).toEqual([])
  }
  const id = say(OTHER, '发岔了的话')
  await ask(MEMBER, '看一下', ['他说发岔了'])
  await goesBy(() => sim.recall(id), '发岔了的话', '他说发岔了')
  for (const [round, remove] of Object.values(MEMORY_REMOVALS).entries()) {
    const planted = { reader: MEMBER, ...(await plantMemory(host, secretOf(round), { reader: MEMBER })) }
    await goesBy(() => remove(host, planted), `暗号是 ${secretOf(round)}`)
  }

  const hasty = say(OTHER, '刚发就撤回')
  served.before = async (input) => {
    if (input.includes('刚发就撤回')) sim.recall(hasty)
    await heard()
  }
  await heard()
  await embedNow(account)
  expect(served.requests.flatMap(({ input }) => input)).toContain('刚发就撤回')
  expect(isStored('刚发就撤回')).toBe(false)

  for (const text of ['过期的话', '后来的', '再后来的']) say(OTHER, text)
  await goesBy(async () => {
    await api.edit([['models', 'embedding'], []], [['history', 'max_messages'], 2])
    while (pruneHistory(account));
  }, '过期的话')
})

test('earlier turns, other chats and the record of who did what outlast a recall', async () => {
  const { ask, say, sim, heard, model, run, api } = await testPanel()
  await ask(MEMBER, '先说的', ['先答的'])
  await ask(OWNER, '私下说的', ['私下答的'], null)
  const id = say(OTHER, '发岔了')
  await ask(MANAGER, `把 ${OTHER} 禁言一分钟`, [call('mute_member', { user_id: OTHER, duration: 60 }), '后答的'])
  const answer = sim.sent.at(-1).messageId
  sim.recall(id)
  await heard()
  await ask(MEMBER, '在吗')
  expect(model.requests.at(-1).raw).toMatch(/^(?!.*(发岔了|后答的)).*先答的/s)
  await ask(OWNER, '在吗', [], null)
  expect(model.requests.at(-1).raw).toContain('私下答的')
  expect(JSON.parse((await api.get('/audit', { tool: 'mute_member' })).rows[0].arguments)).toMatchObject({
    duration: 60,
  })
  // The answer still stands in QQ, so it is not called recalled, and can be.
  expect(await run('get_msg', { message_id: answer })).toMatchObject({ recalled: undefined })
  await run('delete_msg', { message_id: answer }, { via: 'chat', userId: MANAGER, chat: HERE, groupRole: 'admin' })
})

test('what is erased while a turn runs, or grows old, does not stay in the conversation', async () => {
  const { ask, say, sim, heard, model, home, account, api } = await testPanel()
  const [early, old] = [secretOf(0), secretOf(1)]
  const id = say(OTHER, early)
  const recallThenRepeat = async () => {
    sim.recall(id)
    await heard()
    return `刚才是 ${early}`
  }
  await ask(MEMBER, '看一下', [recallThenRepeat])
  await expect.poll(() => isOnDisk(home, early), { timeout: 5000 }).toBe(false)

  say(OTHER, old)
  await ask(MEMBER, '看一下', [call('recall_chat', { query: old }), '看到了'])
  await api.edit([['history', 'max_messages'], 2])
  while (pruneHistory(account));
  await ask(MEMBER, '在吗', [call('recall_chat', { action: 'recent' })])
  expect(model.requests.at(-1).raw).toMatch(new RegExp(`^(?!.*${old}).*看到了`, 's'))
  await expect.poll(() => isOnDisk(home, old), { timeout: 5000 }).toBe(false)
})

test('a message that QQ stops listing during an outage goes, but not what QQ has merely lost', async () => {
  const host = await testPanel()
  const { say, ask, sim, model, heard } = host
  const lost = sim.say({ groupId: GROUP, userId: OTHER, message: '很早以前', time: Date.now() - 3_600_000 })
  await ask(MEMBER, '在吗')
  const id = say(OTHER, '发岔了')
  await ask(MEMBER, '看一下')
  for (const each of [lost, id]) sim.world.messages.get(each).chat = groupChat(1)
  await MESSAGE_REMOVALS['an outage'](host, { id })
  await heard()
  await ask(MEMBER, '查记录', [call('recall_chat', { action: 'recent' })])
  expect(model.requests.at(-1).raw).not.toContain('发岔了')
  expect(model.requests.at(-1).last).toContain('很早以前')
})

test.each([
  { flaw: 'has holes', spoil: (message, index) => index % 3 > 0 && Object.assign(message, { chat: groupChat(1) }) },
  { flaw: 'starts late', spoil: (message, index) => index < 2 && Object.assign(message, { chat: groupChat(1) }) },
  { flaw: 'ends early', spoil: (message, index) => index > 4 && Object.assign(message, { chat: groupChat(1) }) },
  {
    flaw: 'is numbered anew',
    spoil: (message, index) => index > 6 && Object.assign(message, { id: index, seq: 5000 + index }),
  },
])('a history that $flaw erases nothing', async ({ spoil }) => {
  const host = await testPanel()
  const { sim, heard, account } = host
  const words = Array.from({ length: 9 }, (_, index) => `第${index}句`)
  const ids = words.map((message, index) =>
    sim.say({ groupId: GROUP, userId: OTHER, message, time: Date.now() - (10 - index) * 90_000 }),
  )
  await heard()
  for (const [index, id] of ids.entries()) spoil(sim.world.messages.get(id), index)
  sim.dropConnections()
  await expect.poll(() => sim.connections, { interval: 10, timeout: 5000 }).toBeGreaterThan(0)
  await heard()
  await account.use(gaps).fill(HERE)
  expect(sim.received('get_group_msg_history')).not.toEqual([])
  expect(ids.map((id) => account.use(history).find(id).segments[0]?.data.text)).toEqual(words)
})

test('what only its caller could read is in their own next turn, and in nobody else’s', async () => {
  const { ask, model, run, sim } = await testPanel()
  const mine = { via: 'chat', userId: MEMBER, chat: HERE }
  await run('save_user_memory', { content: '对花生过敏' }, mine)
  await run('kg_save_entity', { name: '暗恋对象', type: 'person' }, mine)
  await run('set_reminder', { time: '3小时后', message: '去复诊' }, mine)
  sim.requestJoin({ groupId: GROUP, userId: 20099, comment: '学号2027' })
  const reads = [
    [MEMBER, call('get_user_memories', {}), '对花生过敏'],
    [MEMBER, script('kg_get_knowledge', {}), '暗恋对象'],
    [MEMBER, call('list_reminders', {}), '去复诊'],
    [MANAGER, call('get_group_system_msg', {}), '学号2027'],
  ]
  for (const [reader, step, secret] of reads) {
    await ask(reader, '查一下', [step, '查到了'])
    expect(model.requests.at(-1).raw).toContain(secret)
    await ask(OTHER, '在吗')
    expect(model.requests.at(-1).raw).not.toContain(secret)
  }
  await ask(MEMBER, '第一条是什么')
  expect(model.requests.at(-1).raw).toContain('暗恋对象')

  await ask(MEMBER, '花生能吃吗', [call('get_current_time', { format: '他对花生过敏' }), '别吃'])
  await ask(OTHER, '在吗')
  expect(model.requests.at(-1).raw).toMatch(/^(?!.*过敏).*别吃/s)
})

test('the owner’s entity is private, and a deleted one leaves earlier turns and members’ reach', async () => {
  const { ask, run, model } = await testPanel()
  const home = await run('kg_save_entity', { name: '老王', type: 'person', properties: { 住址: '幸福路8号' } })
  const shared = await run('kg_save_entity', {
    name: '老李',
    type: 'person',
    properties: { 住址: '平安里3号' },
    scope_id: 'global',
  })
  const reads = {
    calls: [
      call('kg_get_knowledge', {}),
      ...[home, shared].map(({ entity_id }) => call('kg_entity_history', { entity_id })),
    ],
  }
  await ask(MEMBER, '查一下', [reads])
  expect(model.requests.at(-1).raw).toMatch(/^(?!.*幸福路).*平安里/s)
  await run('kg_delete_entity', { entity_id: shared.entity_id })
  await ask(MEMBER, '再查', [reads])
  expect(model.requests.at(-1).raw).not.toMatch(/幸福路|平安里/)

  const { memory_id } = await run('memory', { action: 'write', scope: 'public', path: '门禁', content: '密码是榴莲' })
  await run('memory', { action: 'delete', scope: 'public', path: '门禁' })
  await ask(MEMBER, '再查', [call('memory', { action: 'history', path: String(memory_id) })])
  expect(model.requests.at(-1).raw).not.toContain('榴莲')

  expect(await run('kg_rollback', { entity_id: shared.entity_id })).toMatchObject({ name: '老李' })
  await run('kg_delete_entity', { entity_id: shared.entity_id, permanent: true })
  expect((await run('kg_save_entity', { name: '老张', type: 'person' })).entity_id).not.toBe(shared.entity_id)
})

test.skipIf(!hasBubblewrap)('a task that was told a recalled message keeps none of its words', async () => {
  const { say, ask, sim, heard, home, work, talk, until, account } = await taskChat()
  const secret = secretOf(0)
  const id = say(OTHER, secret)
  work(`做完了：${secret}`)
  talk(call('delegate', { goal: `整理 ${secret}`, deliverable: '一句话' }), '好', `结果是 ${secret}`)
  const asked = ask(MEMBER, '整理一下')
  await until(() => sim.sent.length > 0)
  say(MEMBER, '确认')
  await asked
  await expect.poll(() => sim.sent.some(({ text }) => text.includes('结果是')), { timeout: 15_000 }).toBe(true)
  sim.recall(id)
  await heard()
  await expect.poll(() => isOnDisk(home, secret), { timeout: 5000 }).toBe(false)
  expect(account.use(tasks).find(1)).toMatchObject({ status: 'done' })
})

test('a turn stored by 0.1.0 goes when something that it could have shown does', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2027-01-01T02:01Z') })
  onTestFinished(() => void vi.useRealTimers())
  const { account, run } = await hostOnCopy(storedHome(1))
  const shown = () => JSON.stringify(account.use(exchanges).load(HERE))
  const { memory_id } = await run('save_user_memory', { content: '别处的', user_id: MEMBER, group_id: 300002 })
  await run('delete_user_memory', { memory_id })
  expect(shown()).toContain('这里是测试一群')
  const [, id] = /【#(-?\d+) /.exec(shown())
  account.use(historyWriter).recall(HERE, Number(id))
  expect(shown()).not.toContain('这里是测试一群')
})

test('a conversation’s summary loses what is recalled or forgotten, however often it was rewritten', async () => {
  const { talk, chatter, say, sim, heard, run, home, history, summariser, summaryRequests } = await longChat()
  const isGone = (secret) => expect.poll(() => isOnDisk(home, secret), { timeout: 5000 }).toBe(false)
  const [recalled, forgotten, racing] = [0, 1, 2].map(secretOf)

  const id = say(OTHER, `暗号${recalled}`)
  await chatter(27)
  expect(summaryRequests().length).toBeGreaterThan(6)
  expect(history()).toContain(recalled)
  sim.recall(id)
  await heard()
  expect(history()).not.toContain(recalled)
  await isGone(recalled)

  const saved = await run('save_user_memory', { content: `暗号${forgotten}`, user_id: MEMBER, group_id: GROUP })
  await talk(MEMBER, '暗号是什么', `暗号${forgotten}`)
  await chatter(6)
  expect(history()).toMatch(new RegExp(`摘要[^"]*${forgotten}`))
  await run('delete_user_memory', { memory_id: saved.memory_id })
  expect(history(MEMBER)).not.toContain(forgotten)
  await isGone(forgotten)

  const late = say(OTHER, `暗号${racing}`)
  summariser.before = async () => {
    summariser.before = undefined
    sim.recall(late)
    await heard()
  }
  await chatter(10)
  expect(summaryRequests().some(({ raw }) => raw.includes(racing))).toBe(true)
  expect(history()).not.toContain(racing)
  await isGone(racing)
})

test('what is private, or for one speaker alone, is never put before the summarising model', async () => {
  const { talk, chatter, run, summaryRequests, history } = await longChat()
  await run('save_user_memory', { content: '暗号花生' }, { via: 'chat', userId: MEMBER, chat: HERE })
  await talk(
    MEMBER,
    '我存过什么',
    call('get_user_memories', {}),
    call('calculate', { expression: '暗号花生' }),
    '暗号花生',
  )
  expect(history(MEMBER)).toContain('花生')
  await talk(OWNER, '有哪些好友', call('get_friend_list', {}), '暗号好友')
  await chatter(8)
  const read = summaryRequests()
    .map(({ raw }) => raw)
    .join()
  expect(read).toContain('我存过什么')
  expect(read).not.toMatch(/花生|暗号好友/)
})
