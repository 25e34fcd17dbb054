import { fork } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { stringify } from 'yaml'
import { createLogger, logger } from '../../src/core/log.ts'
import { Scope } from '../../src/core/scope.ts'
import { SECOND } from '../../src/core/time.ts'
import { jobs } from '../../src/features/reminders/jobs.ts'
import { scanCatalog } from '../../src/host/catalog/scan.ts'
import { startHost } from '../../src/host/host.ts'
import { qqAccount } from '../../src/qq/account.ts'
import { startSimulator } from '../../src/qq/simulator/simulator.ts'
import { pipeline } from '../../src/runtime/pipeline.ts'
import { parseWhen } from '../../src/time-phrases/parse.ts'
import { ONCE, REPEATED } from '../../test/support/time-phrases.ts'
import { percentile, timeEach } from '../support/measure.ts'
import { COUNT, fillReminders } from '../support/records.ts'

/** Long enough for the scheduler to wake once by itself. */
const IDLE = 31 * SECOND
/** V8 collects start-up's garbage once it finds the process idle. */
const SETTLING = 15 * SECOND
const AMONG = `among ${COUNT.toLocaleString('en-US')}`
const OWNER = { via: 'cli', role: 'owner' }
const MEMBER = { via: 'chat', userId: 20003, chat: { type: 'group', id: 300001 }, groupRole: 'member' }
const LONG = 100_000

/** The most that one call can make the process compute. */
const HEAVY_CALLS = [
  ['regex_match', { text: `${'a'.repeat(LONG - 1)}b`, pattern: '(a+)+$' }],
  ['regex_match', { text: 'a'.repeat(LONG), pattern: 'a*b|a' }],
  ['regex_match', { text: 'ab'.repeat(LONG / 2), pattern: '(?:[ab]*a[ab]{20})(c|$)' }],
  ['calculate', { expression: `${'sqrt(7^5900)/3^9000+'.repeat(45)}1` }],
  ['calculate', { expression: 'gcd(7^5900,3^9000+2)' }],
  ['text_stats', { text: '好👍🏽a'.repeat(LONG / 6) }],
  ['extract_urls', { text: 'http://a/('.repeat(LONG / 10) }],
  ['extract_emails', { text: 'a.'.repeat(LONG / 2) }],
  ['json_format', { json: `"${'\\n'.repeat(LONG / 2 - 1)}"` }],
  ['base64_decode', { base64: ' '.repeat(LONG) }],
  ['set_reminder', { time: '每年闰正月三十9点', message: 'x' }],
]

const p95 = (name, samples) => ({ name: `${name}, p95`, value: percentile(samples, 0.95), unit: 'ms' })

export default async function schedule() {
  const sim = await startSimulator({ token: 'schedule-benchmark' })
  const config = {
    owners: [20001],
    onebot: [{ ws_url: sim.wsUrl, access_token: sim.token }],
    panel: { port: 0 },
    sending: { chat_interval_ms: 0, account_interval_ms: 0 },
    reminders: { max_pending: 1000 },
  }
  const homes = [0, 1].map(() => mkdtempSync(join(tmpdir(), 'baibao-bench-')))
  const root = new Scope()
  try {
    for (const home of homes) writeFileSync(join(home, 'config.yaml'), stringify(config))
    root.provide(logger, createLogger(console.error, 'error'))
    const account = (await startHost(root, homes[0], await scanCatalog())).accounts.find()
    await account.use(qqAccount).selfId()
    fillReminders(account)
    const figures = await measure(account, sim)
    await root.close()

    const [full, empty] = await Promise.all(homes.map(idlePercent))
    const baseline = `With none ${empty.toFixed(3)}`
    return [
      { name: `Idle host's CPU ${AMONG} pending reminders`, value: full, unit: '% of a core', baseline, atMost: 0.1 },
      ...figures,
    ]
  } finally {
    await root.close()
    await sim.close()
    for (const home of homes) rmSync(home, { recursive: true, force: true })
  }
}

async function idlePercent(home) {
  const reporter = `data:text/javascript,process.on('message', () => process.send(process.cpuUsage()))`
  const host = fork('dist/baibao.js', ['start', '--home', home], { execArgv: ['--import', reporter], silent: true })
  const microseconds = async () => {
    host.send('usage')
    const [{ user, system }] = await once(host, 'message')
    return user + system
  }
  try {
    await once(host.stdout, 'data')
    await delay(SETTLING)
    const before = await microseconds()
    await delay(IDLE)
    return ((await microseconds()) - before) / 10 / IDLE
  } finally {
    host.kill('SIGKILL')
    await once(host, 'exit')
  }
}

async function measure(account, sim) {
  const run = (name, args, caller = OWNER) => account.use(pipeline).run(name, args, caller)
  const phrases = [...ONCE, ...REPEATED].map(([phrase]) => phrase)
  const now = Date.parse('2027-01-01T10:00:00+08:00')
  const reading = await timeEach(phrases.length, (index) => parseWhen(phrases[index], now, 'Asia/Shanghai'))
  const setting = await timeEach(200, () => run('set_reminder', { time: '明天下午3点', message: '开会' }, MEMBER))
  const inGroup = await timeEach(200, () => run('list_reminders', {}, MEMBER))
  const inPrivate = await timeEach(50, () =>
    run('list_reminders', {}, { ...MEMBER, chat: { type: 'private', id: 20003 } }),
  )
  const everything = await timeEach(50, () => run('list_reminders', {}))

  const lateness = []
  for (let round = 0; round < 20; round++) {
    const arrival = new Promise((resolve) => sim.onSent.on(() => resolve(Date.now())))
    const { id } = await run('set_reminder', { time: '0.05秒后', message: '到点' })
    const { dueAt } = account.use(jobs).find(id)
    lateness.push((await arrival) - dueAt)
  }

  const heavy = await timeEach(HEAVY_CALLS.length, (index) => account.use(pipeline).call(...HEAVY_CALLS[index], OWNER))
  const slowest = Math.max(...heavy)
  return [
    p95(`From due to received by the simulator, ${AMONG}`, lateness),
    p95(`set_reminder ${AMONG}`, setting),
    p95(`list_reminders in a group, ${AMONG}`, inGroup),
    p95(`list_reminders in private, ${AMONG}`, inPrivate),
    p95(`list_reminders of all, ${AMONG}`, everything),
    p95('Reading a time phrase', reading),
    {
      name: `Slowest of the heaviest utility calls (${HEAVY_CALLS[heavy.indexOf(slowest)][0]})`,
      value: slowest,
      unit: 'ms',
    },
  ]
}
