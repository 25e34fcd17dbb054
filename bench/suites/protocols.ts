import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { foldersOf } from '../../src/core/home.ts'
import { PLAYED_PROTOCOLS } from '../../src/qq/simulator/simulator.ts'
import { Database } from '../../src/store/database.ts'
import { startBuiltHost } from '../support/built-host.ts'
import { chatter } from '../support/chatter.ts'
import { cpuMilliseconds, median, residentMegabytes } from '../support/measure.ts'
import { GROUPS, OWNER, takeTurn } from '../support/turns.ts'

// One built host for each protocol, OneBot's first. They take turns, so that the machine's load falls on all alike.

const TURNS = 300
const [BURSTS, BURST] = [8, 3000]
const MEMBERS = 25
const LABELS = { onebot: 'OneBot', milky: 'Milky', qq_official: 'Official API' }
/** A word of each protocol's events, which only its back end has to know. */
const WIRE_WORDS = { onebot: 'meta_event_type', milky: 'message_receive', qq_official: 'GROUP_AT_MESSAGE_CREATE' }

const hostOn = (qq, env) =>
  startBuiltHost({ owner: OWNER, groups: GROUPS, simulator: { qq, switches: { hears: 'all' } }, env })

/** Runs `work` on each host in turn, and returns for each its results and the processor time that it spent. */
async function inTurn(hosts, rounds, work) {
  const before = hosts.map(({ pid }) => cpuMilliseconds(pid))
  const results = hosts.map(() => [])
  for (let round = 0; round < rounds; round++)
    for (const [index, host] of hosts.entries()) results[index].push(await work(host, round))
  return hosts.map(({ pid }, index) => ({ wall: median(results[index]), cpu: cpuMilliseconds(pid) - before[index] }))
}

/** The host is stopped while the simulator makes the events, so only reading and storing them is timed. */
async function storeBurst({ sim, pid, home }, round) {
  const { random, sentence } = chatter(round + 1)
  const db = new Database(foldersOf(home).databaseFile)
  const stored = () => db.get('SELECT max(record) AS count FROM messages').count
  const goal = stored() + BURST
  process.kill(pid, 'SIGSTOP')
  for (let count = 0; count < BURST; count++) {
    const person = Math.floor(random() * GROUPS.length * MEMBERS)
    sim.say({ groupId: GROUPS[person % GROUPS.length], userId: 40_000 + person, message: sentence() })
  }
  const started = performance.now()
  process.kill(pid, 'SIGCONT')
  while (stored() < goal) await sleep(5)
  db.close()
  return performance.now() - started
}

/** The back ends whose code a host has loaded by the end of its first turn, as V8's coverage lists it. */
async function loadedBackEnds(qq) {
  const folder = mkdtempSync(join(tmpdir(), 'baibao-bench-'))
  const host = await hostOn(qq, { NODE_V8_COVERAGE: folder })
  await takeTurn(host, 1)
  await host.stop()
  const code = readdirSync(folder)
    .flatMap((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')).result)
    .flatMap(({ url }) => (url.startsWith('file:') ? readFileSync(new URL(url), 'utf8') : []))
    .join()
  rmSync(folder, { recursive: true })
  const loaded = PLAYED_PROTOCOLS.filter((key) => code.includes(WIRE_WORDS[key]))
  if (!loaded.includes(qq)) throw new Error(`${WIRE_WORDS[qq]} no longer marks the back end of ${qq}`)
  return loaded
}

export default async function protocols() {
  const hosts = []
  const figures = []
  /** One figure for each protocol, and for all but OneBot its cost as a multiple of OneBot's. */
  function compare(name, unit, costs, shown = (cost) => cost) {
    for (const [index, key] of PLAYED_PROTOCOLS.entries()) {
      figures.push({ name: `${name}: ${LABELS[key]}`, value: shown(costs[index]), unit })
      if (index > 0)
        figures.push({ name: 'Its cost, against OneBot', value: costs[index] / costs[0], unit: 'x', atMost: 1.25 })
    }
  }
  try {
    for (const qq of PLAYED_PROTOCOLS) {
      const host = await hostOn(qq)
      hosts.push({ ...host, startCpu: cpuMilliseconds(host.pid), megabytes: residentMegabytes(host.pid) })
      for (const id of GROUPS)
        if (!host.sim.world.group(id)) host.sim.world.addGroup({ id, name: `群${id}`, botRole: 'member' })
    }
    const turns = await inTurn(hosts, TURNS, takeTurn)
    const bursts = await inTurn(hosts, BURSTS, storeBurst)
    compare(
      'Host time per turn, median',
      'ms',
      turns.map(({ wall }) => wall),
    )
    compare(
      'Processor time per turn',
      'ms',
      turns.map(({ cpu }) => cpu / TURNS),
    )
    compare(
      'Events stored',
      'a second',
      bursts.map(({ wall }) => wall),
      (ms) => (BURST * 1000) / ms,
    )
    compare(
      'Processor time per event',
      'µs',
      bursts.map(({ cpu }) => (cpu * 1000) / BURSTS / BURST),
    )
    compare(
      'Processor time to start and connect',
      'ms',
      hosts.map(({ startCpu }) => startCpu),
    )
    compare(
      'Memory once connected',
      'MB',
      hosts.map(({ megabytes }) => megabytes),
    )
  } finally {
    await Promise.all(hosts.map(({ stop }) => stop()))
  }
  for (const qq of PLAYED_PROTOCOLS) {
    const others = (await loadedBackEnds(qq)).filter((key) => key !== qq)
    figures.push({
      name: `Other back ends loaded: ${LABELS[qq]}`,
      value: others.length,
      unit: others.join(),
      atMost: 0,
    })
  }
  return figures
}
