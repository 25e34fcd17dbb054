// npm run soak [-- EVENTS [PROTOCOL]]: floods the built program on loopback while everything around it fails. Linux only.
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as delay } from 'node:timers/promises'
import { stringify } from 'yaml'
import { foldersOf } from '../../src/core/home.ts'
import { startModelServer } from '../support/model-server.ts'
import { APOLOGY, unanswered } from './answers.ts'
import { faultPlan } from './faults.ts'
import { HostProcess } from './host.ts'
import { startLine } from './line.ts'
import { startNotes } from './notes.ts'
import { GROUPS, PROTOCOLS, startQq } from './qq.ts'
import { chatter, ERRANDS, obedientModel, request } from './traffic.ts'
import { hasPendingReminders, judge } from './verdict.ts'

const TOTAL = Number(process.argv[2] ?? 1_000_000)
const PROTOCOL = process.argv[3]
/** What the protocols other than OneBot get by default. They all share the store that the million tests. */
const SMALL_RUN = 20_000
const BATCH = 25
const MOST_PER_SECOND = 5000
const REQUEST_EVERY_MS = 200
const RECOVERY_MS = 60_000
const DEADLINE_MS = 20 * 60_000
/** Room for the requests that prove recovery. */
const SPARE_IDS = 10_000

if (process.platform !== 'linux' || !Number.isInteger(TOTAL) || TOTAL < 10_000 || TOTAL > 2_000_000) {
  console.error('The soak runs on Linux, with 10000 to 2000000 events.')
  process.exit(2)
}

if (!(PROTOCOL in PROTOCOLS)) {
  if (PROTOCOL) throw new Error(`The protocols are ${Object.keys(PROTOCOLS).join(', ')}.`)
  // Side by side, since a small run mostly waits for its faults to pass.
  const runs = Object.keys(PROTOCOLS).map(async (protocol) => {
    const events = process.argv[2] || protocol === 'onebot' ? TOTAL : SMALL_RUN
    const run = fork(process.argv[1], [String(events), protocol], { silent: true })
    for (const input of [run.stdout, run.stderr])
      createInterface({ input }).on('line', (line) => console.log(`${protocol.padEnd(12)}${line}`))
    return (await once(run, 'close'))[0]
  })
  process.exit((await Promise.all(runs)).every((status) => status === 0) ? 0 : 1)
}

const ledger = {
  received: new Uint8Array(TOTAL + SPARE_IDS),
  /** When each reply, note and reminder reached its server. */
  writes: new Map(),
  /** The calls that the model was told had worked. */
  succeeded: new Set(),
  requests: [],
  /** The group of each line that told someone that the model had failed. */
  apologies: [],
  killedAt: [],
  samples: [],
}
const noteWrite = (mark) => mark && ledger.writes.set(mark, [...(ledger.writes.get(mark) ?? []), Date.now()])

const [qq, notes, modelServer] = await Promise.all([startQq(PROTOCOL), startNotes(noteWrite), startModelServer()])
const model = { line: await startLine(Number(new URL(modelServer.url).port)) }
const obey = obedientModel((mark, isOk) => isOk && ledger.succeeded.add(mark))
modelServer.otherwise = (asked) => {
  modelServer.requests.length = 0
  return obey(asked)
}
qq.sim.onSent.on(({ text, chat }) => {
  noteWrite(/\w+#\d+/.exec(text)?.[0])
  if (APOLOGY.test(text)) ledger.apologies.push(qq.sim.shownId(chat.id))
})

const home = mkdtempSync(join(tmpdir(), 'baibao-soak-'))
const provider = { ...modelServer.provider(), base_url: `http://127.0.0.1:${model.line.port}/v1` }
const service = { transport: { type: 'http', url: `http://127.0.0.1:${notes.line.port}/mcp` }, timeout_seconds: 2 }
const listed = GROUPS.map((id) => qq.sim.writtenId(id))
writeFileSync(
  foldersOf(home).configFile,
  stringify({
    ...qq.config,
    panel: { port: 0 },
    groups: Object.fromEntries(listed.map((id) => [id, { wake: { follow_up_seconds: 0 } }])),
    models: { providers: { main: provider }, chat: ['main/scripted'], timeout_seconds: 2 },
    mcp: { notes: { ...service, groups: listed, role: 'member' } },
    chat: { burst_ms: 0 },
    sending: { chat_interval_ms: 50, account_interval_ms: 10 },
  }),
)

let sent = 0
let requests = 0
let askedAt = 0
let phase = ''
const startedAt = Date.now()
const host = new HostProcess(home, (sample) => {
  const isWarm = Date.now() - (ledger.killedAt.at(-1) ?? startedAt) > 5000
  ledger.samples.push({ ...sample, sent, phase, isWarm })
})
const say = (text) => console.log(`${((Date.now() - startedAt) / 1000).toFixed(0).padStart(4)} s  ${text}`)

async function until(what, condition) {
  for (const since = Date.now(); !(await condition()); await delay(20)) {
    if (host.crashes.length > 0) throw new Error(`the host died by itself (${host.crashes})`)
    if (Date.now() - since > RECOVERY_MS) throw new Error(`gave up waiting for ${what}`)
  }
}

async function deliver(count, eventFor) {
  await until('the host to connect', () => qq.isConnected)
  const first = sent + 1
  const events = Array.from({ length: count }, () => eventFor(++sent))
  if (await qq.deliver(events)) ledger.received.fill(1, first, first + count)
}

function ask(id, errand) {
  const event = request(qq.sim.selfId, id, errand)
  ledger.requests.push({ id, groupId: qq.sim.shownId(event.group_id), userId: event.user_id, time: Date.now(), phase })
  return event
}

function nextEvent(id) {
  if (Date.now() - askedAt < REQUEST_EVERY_MS) return chatter(qq.sim.selfId, id)
  askedAt = Date.now()
  const errands = Object.keys(ERRANDS)
  return ask(id, errands[requests++ % errands.length])
}

/** Sends events up to `end`, spread out so that some are left for as long as the fault lasts. */
async function floodThrough(fault, end) {
  let isOver = false
  const faulting = fault().then(() => {
    isOver = true
  })
  const [from, since] = [sent, Date.now()]
  const perSecond = Math.min(MOST_PER_SECOND, (end - from) / 4)
  while (sent < end) {
    await deliver(Math.min(BATCH, end - sent), nextEvent)
    const ahead = since + ((sent - from) / perSecond) * 1000 - Date.now()
    if (ahead > 0) await delay(ahead)
  }
  if (!isOver) await faulting
}

/** Asks until each kind of errand has been carried out and answered. */
async function proveRecovery() {
  for (const errand of Object.keys(ERRANDS)) {
    const asked = []
    await until(`a ${errand} to work again`, async () => {
      await deliver(1, (id) => ask(id, errand))
      asked.push(sent)
      await delay(500)
      return asked.some((id) => ledger.writes.has(`${errand}#${id}`) && ledger.writes.has(`reply#${id}`))
    })
  }
}

async function soak() {
  host.start()
  const plan = [['nothing is wrong', async () => {}], ...faultPlan({ qq, model, notes, host, ledger })]
  for (const [index, [name, fault]] of plan.entries()) {
    phase = name
    say(`${sent} events; ${name}`)
    await floodThrough(fault, Math.round((TOTAL * (index + 1)) / plan.length))
  }
  await proveRecovery()
  await until('the last reminders', () => !hasPendingReminders(foldersOf(home).databaseFile))
  // An answer that is still missing after this is named by the verdict.
  await until('the last answers', () => unanswered(ledger, host.log).lost.length === 0).catch(() => {})
  const exitCode = await host.end('SIGTERM')

  const { problems, figures } = judge(foldersOf(home).databaseFile, ledger, TOTAL)
  const { lost, apologised, killed, unsure } = unanswered(ledger, host.log)
  problems['lost answers'] = lost
  figures.unshift(
    `${ledger.requests.length} requests: ${apologised.length} told that the model had failed, ` +
      `${killed.length} running at a kill, ${unsure.length} on the wire when the line dropped`,
  )
  problems['unclean stop'] = exitCode === 0 ? [] : [exitCode]
  problems['requests that a provider would refuse'] = modelServer.refusals
  problems['errors that nothing handled'] = host.log.match(/有一个错误没有被处理.*/g) ?? []
  for (const figure of figures) say(figure)
  const found = Object.entries(problems).filter(([, instances]) => instances.length > 0)
  if (found.length > 0)
    throw new Error(found.map(([name, all]) => `${name}: ${all.length} (${all.slice(0, 5)})`).join('\n'))
}

const deadline = delay(DEADLINE_MS).then(() => Promise.reject(new Error('the soak ran out of time')))
const interrupted = new Promise((_resolve, reject) => {
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => reject(new Error('interrupted')))
})
const failure = await Promise.race([soak(), deadline, interrupted]).catch((error) => error)
await host.end('SIGKILL')
if (failure) console.error(`${host.log}\nFAILED, and the home is kept in ${home}\n${failure.message}`)
else {
  rmSync(home, { recursive: true, force: true })
  say('passed')
}
process.exit(failure ? 1 : 0)
