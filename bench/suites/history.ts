import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { WebSocketServer } from 'ws'
import { foldersOf } from '../../src/core/home.ts'
import { Scope } from '../../src/core/scope.ts'
import { DAY } from '../../src/core/time.ts'
import { historyWriter } from '../../src/history/writer.ts'
import { openAccount } from '../../src/host/account.ts'
import { auditToDatabase, openHome } from '../../src/host/home.ts'
import { qqAccount } from '../../src/qq/account.ts'
import { groupChat } from '../../src/qq/chat.ts'
import { onebotConnection } from '../../src/qq/onebot/protocol.ts'
import { textSegment } from '../../src/qq/segments.ts'
import { startSimulator } from '../../src/qq/simulator/simulator.ts'
import { pipeline } from '../../src/runtime/pipeline.ts'
import { Database } from '../../src/store/database.ts'
import { catalog } from '../../test/support/catalog.ts'
import { chatter } from '../support/chatter.ts'
import { percentile, tokens } from '../support/measure.ts'

const BAIBAO = fileURLToPath(new URL('../../dist/baibao.js', import.meta.url))
const OWNER = { via: 'cli', role: 'owner' }
const GROUPS = Array.from({ length: 200 }, (_, index) => 300001 + index)
const EVENTS = 50_000
const MESSAGES = 1_000_000
const QUERIES = 400

async function inHome(config, work) {
  const home = mkdtempSync(join(tmpdir(), 'baibao-bench-'))
  writeFileSync(join(home, 'config.yaml'), JSON.stringify({ panel: { port: 0 }, ...config }))
  try {
    return await work(home)
  } finally {
    rmSync(home, { recursive: true })
  }
}

/** The built host, fed through a WebSocket as fast as it reads, until another connection sees every row. */
async function eventsPerSecond() {
  const { random, sentence } = chatter(1)
  const frames = Array.from({ length: EVENTS }, (_, index) => {
    const [user_id, text] = [20_000 + Math.floor(random() * 5000), sentence()]
    const image = {
      type: 'image',
      data: { file: `${crypto.randomUUID()}.jpg`, url: `https://example.invalid/${index}` },
    }
    const group_id = GROUPS[Math.floor(random() * GROUPS.length)]
    return JSON.stringify({
      ...{ post_type: 'message', message_type: 'group', sub_type: 'normal', self_id: 10001, user_id },
      time: Math.floor(Date.now() / 1000),
      message_id: Math.imul(index + 1, 0x9e3779b1),
      group_id,
      sender: { user_id, nickname: `群友${user_id}`, card: '', role: 'member' },
      raw_message: text,
      message: [textSegment(text), ...(index % 10 === 0 ? [image] : [])],
    })
  })
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 })
  await once(server, 'listening')
  server.on('connection', (socket) =>
    socket.on('message', (call) => {
      const data = { app_name: 'NapCat.Onebot', user_id: 10001 }
      socket.send(JSON.stringify({ status: 'ok', retcode: 0, data, echo: JSON.parse(call).echo }))
    }),
  )
  const connected = once(server, 'connection')
  const entry = { ws_url: `ws://127.0.0.1:${server.address().port}` }
  return inHome({ onebot: [entry], groups: Object.fromEntries(GROUPS.map((id) => [id, {}])) }, async (home) => {
    const host = spawn(process.execPath, [BAIBAO, 'start', '--home', home], { stdio: ['ignore', 'pipe', 'ignore'] })
    const [[socket]] = await Promise.all([connected, once(host.stdout, 'data')])
    const db = new Database(foldersOf(home).databaseFile)
    const started = performance.now()
    for (const frame of frames) socket.send(frame)
    while (db.get('SELECT max(record) AS stored FROM messages').stored < EVENTS) await sleep(20)
    const seconds = (performance.now() - started) / 1000
    db.close()
    host.kill()
    await once(host, 'close')
    server.close()
    return EVENTS / seconds
  })
}

async function withAccount(work) {
  const sim = await startSimulator({ token: 'benchmark-token' })
  return inHome({}, async (home) => {
    const root = await openHome(new Scope(), home, catalog)
    const connection = onebotConnection({ ws_url: sim.wsUrl, access_token: sim.token })
    const account = openAccount(root, { connection, writeAudit: auditToDatabase })
    await account.use(qqAccount).selfId()
    try {
      return await work({ sim, home, account, call: (name, args) => account.use(pipeline).call(name, args, OWNER) })
    } finally {
      await root.close()
      await sim.close()
    }
  })
}

/** Half of the messages are in one group, and the rest in 199 others, over 170 days. */
function fill(account, { random, draw, sentence }) {
  const writer = account.use(historyWriter)
  const speakers = Array.from({ length: 500 }, (_, index) => 20_000 + index)
  const start = Date.now() - 170 * DAY
  return Array.from({ length: MESSAGES }, (_, index) => {
    const groupId = GROUPS[random() < 0.5 ? 0 : 1 + Math.floor(random() * 199)]
    const [id, userId, text] = [Math.imul(index + 1, 0x9e3779b1), draw(speakers), sentence()]
    const time = start + Math.floor((index * 170 * DAY) / MESSAGES)
    const sender = { userId, nickname: `群友${userId}`, card: '', role: 'member' }
    writer.add({
      id,
      sequence: index,
      chat: groupChat(groupId),
      time: new Date(time),
      sender,
      segments: [textSegment(text)],
    })
    if (index % 5000 === 4999) writer.flush()
    return { id, groupId, userId, time, text }
  })
}

/** Each answer is compared with what a scan of every message finds. */
async function recall({ account, call, home }) {
  const language = chatter(2)
  const { random, draw, characters, words, latin } = language
  const byGroup = new Map(GROUPS.map((id) => [id, []]))
  for (const message of fill(account, language).reverse()) byGroup.get(message.groupId).push(message)
  const any = (items) => items[Math.floor(random() * items.length)]
  const kinds = [
    () => ({ query: draw(characters) }),
    () => ({ query: any(characters) }),
    () => ({ query: draw(words) }),
    () => ({ query: any(words) }),
    () => ({ query: `${draw(words)} ${draw(words)}` }),
    () => ({ query: any(latin).slice(Math.floor(random() * 2)) }),
    () => ({ query: draw(words), who: String(20_000 + Math.floor(random() * 500)) }),
    () => ({ query: draw(words), before: new Date(Date.now() - random() * 170 * DAY).toISOString() }),
  ]
  const times = []
  let wrong = 0
  for (let index = 0; index < QUERIES; index++) {
    const args = { ...kinds[index % kinds.length](), group_id: random() < 0.5 ? GROUPS[0] : any(GROUPS) }
    const started = performance.now()
    const { value } = await call('recall_chat', args)
    times.push(performance.now() - started)
    const [terms, until] = [args.query.split(' '), args.before ? Date.parse(args.before) : Number.POSITIVE_INFINITY]
    const isMatch = ({ text, userId, time }) =>
      time < until && (!args.who || userId === Number(args.who)) && terms.every((term) => text.includes(term))
    const expected = byGroup.get(args.group_id).filter(isMatch).slice(0, 10)
    if (String(value.messages.map(({ message_id }) => message_id)) !== String(expected.map(({ id }) => id))) wrong++
  }
  return { times, wrong, megabytes: statSync(foldersOf(home).databaseFile).size / 2 ** 20 }
}

const LINES = [
  '今晚有人打游戏吗',
  '我还在加班，你们先开',
  '这家店的牛肉面真不错，下次一起去',
  '哈哈哈哈哈',
  '周六下午三点老地方集合，记得带伞',
  '收到',
  '新版本更新之后一直闪退，有人遇到吗',
  '重装一下试试，我昨天也这样',
  '明天降温，大家多穿点',
  '那个文件我传到群里了，自己下',
]

/** Eight speakers with ten-digit numbers, and a message every 25 seconds. */
async function historyTokens({ sim, call }) {
  const names = ['阿杰', '小鱼干', '不想上班', 'Momo', '南风知我意', '老王', '橘子汽水', 'K']
  const { draw } = chatter(3)
  for (let index = 0; index < 50; index++) {
    const nickname = draw(names)
    const userId = 1_357_924_680 + names.indexOf(nickname) * 104_729_331
    sim.world.addMember(GROUPS[0], { userId, nickname })
    const time = Date.now() - (50 - index) * 25_000
    sim.say({ groupId: GROUPS[0], userId, message: LINES[index % LINES.length], time })
  }
  return tokens((await call('get_chat_history', { group_id: GROUPS[0], count: 50 })).text)
}

export default async function () {
  const rate = await eventsPerSecond()
  const listed = await withAccount(historyTokens)
  const { times, wrong, megabytes } = await withAccount(recall)
  return [
    { name: 'Events stored, over 200 groups', value: rate, unit: 'a second', atLeast: 5000 },
    { name: '`recall_chat` over 1,000,000 messages, p95', value: percentile(times, 0.95), unit: 'ms', atMost: 20 },
    { name: '`recall_chat`, slowest', value: Math.max(...times), unit: 'ms' },
    { name: `Answers that differ from a full scan, of ${QUERIES}`, value: wrong, unit: '', atMost: 0 },
    { name: 'Database with those messages', value: megabytes, unit: 'MB' },
    { name: '50 messages of history', value: listed, unit: 'tokens', baseline: 'chatai-plugin 2,755', atMost: 1377 },
  ]
}
