import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { stringify } from 'yaml'
import { createLogger, logger } from '../../src/core/log.ts'
import { Scope } from '../../src/core/scope.ts'
import { Duty } from '../../src/features/rules/duty.ts'
import { scanCatalog } from '../../src/host/catalog/scan.ts'
import { startHost } from '../../src/host/host.ts'
import { qqAccount } from '../../src/qq/account.ts'
import { textSegment } from '../../src/qq/segments.ts'
import { startSimulator } from '../../src/qq/simulator/simulator.ts'
import { pipeline } from '../../src/runtime/pipeline.ts'
import { likelyMatches, searchTools } from '../../src/runtime/search/search.ts'
import { describeSignature } from '../../src/runtime/signature.ts'
import { median, percentile, timeEach, tokens } from '../support/measure.ts'

const GROUP = 300001
const MANAGER = { via: 'chat', userId: 20002, chat: { type: 'group', id: GROUP }, groupRole: 'admin' }
const [RULES, WORDS_EACH] = [100, 50]
const POLLING = 'A scheduled task: up to a minute, and 18,000 tokens a check'

const readSet = (name) =>
  readFileSync(new URL(`../data/search-${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

const medianOf = (samples) => `Its median is ${median(samples).toPrecision(2)} ms`

const talk = readSet('small-talk').map(({ query }) => query)

/** Words of the characters that the messages are made of, so that many begin to match. */
function wordLists() {
  const characters = [...new Set(talk.join('').match(/\p{Script=Han}/gu))]
  let seed = 1
  const next = () => {
    seed = (seed * 48_271) % 2_147_483_647
    return characters[seed % characters.length]
  }
  return Array.from({ length: RULES }, () => Array.from({ length: WORDS_EACH }, () => next() + next() + next()))
}

export default async function rules() {
  const sim = await startSimulator({ token: 'rules-benchmark' })
  const home = mkdtempSync(join(tmpdir(), 'baibao-bench-'))
  const root = new Scope()
  try {
    const sending = { chat_interval_ms: 0, account_interval_ms: 0 }
    const config = { ...sim.config, owners: [20001], groups: { [GROUP]: {} }, panel: { port: 0 }, sending }
    writeFileSync(join(home, 'config.yaml'), stringify(config))
    root.provide(logger, createLogger(console.error, 'error'))
    const account = (await startHost(root, home, await scanCatalog())).accounts.find()
    await account.use(qqAccount).selfId()
    const tools = account.use(pipeline)
    const lists = wordLists()
    for (const [index, words] of lists.entries()) {
      const action = index % 2 ? { mute: 60 } : { recall: true }
      await tools.run('set_rule', { on: 'message', words, ...action }, MANAGER)
    }
    await tools.run('set_rule', { on: 'message', link: true, recall: true }, MANAGER)
    return [...(await matching(account)), ...(await acting(sim, lists)), ...(await finding(tools))]
  } finally {
    await root.close()
    await sim.close()
    rmSync(home, { recursive: true, force: true })
  }
}

/** All that rules do with a message that sets none of them off. */
async function matching(account) {
  const duty = new Duty(account, () => false)
  const sender = { userId: 20003, nickname: '小红', card: '', role: 'member' }
  let id = 0
  const hear = (text) =>
    duty.hear(GROUP, {
      type: 'message',
      id: ++id,
      chat: MANAGER.chat,
      time: new Date(),
      sender,
      segments: [textSegment(text)],
    })
  const long = (index) =>
    talk
      .slice(index % 200)
      .join('，')
      .slice(0, 200)
  const figures = []
  for (const [label, textOf] of [
    ['a usual message', (index) => talk[index % talk.length]],
    ['200 characters', long],
  ]) {
    const texts = Array.from({ length: 3000 }, (_, index) => textOf(index))
    const samples = await timeEach(texts.length, (index) => hear(texts[index]))
    const name = `Matching ${label} against ${RULES} rules and ${RULES * WORDS_EACH} words, p95`
    figures.push({ name, value: percentile(samples, 0.95), unit: 'ms', baseline: medianOf(samples), atMost: 0.2 })
  }
  await duty.close()
  return figures
}

/** From QQ's sending the event to QQ's carrying out the action, with the simulator in the same process. */
async function acting(sim, lists) {
  const figures = []
  for (const [parity, kind] of ['recall', 'mute'].entries()) {
    const [samples, computed] = [[], []]
    for (let index = 0; index < 300; index++) {
      const acted = new Promise((resolve) => {
        const stop = sim.world.happenings.on((happening) => happening.kind === kind && resolve(stop()))
      })
      const [started, used] = [performance.now(), process.cpuUsage()]
      sim.say({
        groupId: GROUP,
        userId: 20003,
        message: `看看${lists[(2 * index + parity) % RULES][index % WORDS_EACH]}`,
      })
      await acted
      samples.push(performance.now() - started)
      const { user, system } = process.cpuUsage(used)
      computed.push((user + system) / 1000)
      await delay(20)
    }
    figures.push({
      name: `Event to ${kind}, p95`,
      value: percentile(samples, 0.95),
      unit: 'ms',
      baseline: `${medianOf(samples)}. ${POLLING}`,
      atMost: 10,
    })
    const name = 'CPU time in that, the simulator’s included, p95'
    figures.push({ name, value: percentile(computed, 0.95), unit: 'ms', baseline: medianOf(computed) })
  }
  return figures
}

/** The requests are model-labelled. */
async function finding(tools) {
  const heldOut = readSet('rules').filter(({ held_out }) => held_out)
  let offered = 0
  for (const { query } of heldOut) {
    const likely = likelyMatches(await searchTools(tools, MANAGER, query, 3))
    if (likely.some(({ entry }) => entry.name === 'set_rule')) offered++
  }
  const signature = describeSignature(tools.registry.find('set_rule').form, MANAGER.chat)
  return [
    {
      name: `Held-out requests that get set_rule (${heldOut.length})`,
      value: (100 * offered) / heldOut.length,
      unit: '%',
    },
    { name: 'Its signature', value: tokens(signature), unit: 'tokens' },
  ]
}
