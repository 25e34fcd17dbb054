import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { DAY } from '../../src/core/time.ts'
import { catalog } from '../../test/support/catalog.ts'
import { GROUP, settle, smallGroups } from '../jobs/community.ts'
import { openSurroundings } from '../jobs/stage.ts'
import { FEATURES, TOOLS_OF_FEATURES } from '../jobs/sweep-features.ts'
import { argumentMaker, atTheLimit, flood, furnish, photo, prose, writeData } from '../jobs/sweep-inputs.ts'
import { forgetEnvironment, PANEL_TOKEN, startSweptHost } from '../jobs/swept-host.ts'
import { BAIBAO } from '../support/built-host.ts'
import { median, percentile, timeEach, tokens } from '../support/measure.ts'
import { driveStdio } from '../support/stdio-driver.ts'

// Every tool through the built host, as a chat's model, an MCP client and the panel call it, at a usual size and at ten
// times that; then the larger features, a row for each. Times include the sockets and the simulator, and CPU is the
// host's. A block is the longest hold of the host's event loop during a call, first uses included. SWEEP_TABLE names a
// file for every row, and SWEEP_ONLY is a pattern for the tools and features to run.

const LONGEST_BLOCK_MS = 50
const DOORS = { chat: 'in chat', mcp: 'over MCP', panel: 'in the panel' }
const WORST = 5
const CLI_SAMPLE = [
  ['calculate', { expression: '1280*0.85' }],
  ['get_group_member_list', { group_id: GROUP }],
  ['recall_chat', { group_id: GROUP, query: '的' }],
]

/** They only wait, or start other programs. */
const isLeftOut = ({ name, traits }) =>
  ['sleep', 'wait', 'website', 'delegate'].includes(name) || traits.includes('locked')
/** What uses up or needs the work of another tool comes after it. */
const stageOf = ({ name, effect }) =>
  effect === 'destructive' || ['react', 'kg_rollback'].includes(name) ? 2 : Number(effect === 'write')
const isChosen = ({ name }) => name.match(process.env.SWEEP_ONLY)
const TOOLS = catalog.entries
  .filter((entry) => !isLeftOut(entry) && !TOOLS_OF_FEATURES.includes(entry.name) && isChosen(entry))
  .map((entry) => ({ entry, form: entry.forms[0] }))
  .sort((a, b) => stageOf(a.entry) - stageOf(b.entry))

/** A first use, then each door. */
const roundsOf = (doors) => [doors.includes('mcp') ? 'mcp' : doors[0], ...doors]
const hasFailed = ({ text }) => text.startsWith('[失败')
const least = (calls, key) => Math.min(...calls.map((call) => call[key]))

async function stock(host, scale) {
  const code = `for (let i = 1; i <= ${20 * scale}; i++) {
    tools.save_user_memory({ user_id: 20005, group_id: ${GROUP}, content: '第' + i + '件要记住的事' })
    tools.kg_save_entity({ name: '实体' + i, type: 'thing', scope_id: 'global' })
  }`
  const links = `for (let i = 2; i <= ${20 * scale}; i++)
    tools.kg_save_relation({ from_entity: 'e' + (i >> 1), to_entity: 'e' + i, relation_type: '相关', scope_id: 'global' })
  for (let i = 1; i <= ${5 * scale}; i++) tools.set_reminder({ time: i + '天后', message: '事项' + i, group_id: ${GROUP} })`
  const blocks = []
  for (const script of [code, links]) {
    const outcome = await host.mcp('run_script', { code: script })
    if (hasFailed(outcome)) throw new Error(outcome.text)
    blocks.push(outcome.block)
  }
  return { name: 'a script of hundreds of writes', block: Math.max(...blocks) }
}

async function sweepAt(scale) {
  const picture = await photo(scale)
  const surroundings = await openSurroundings({
    site: { scale, files: { '/photo.jpg': picture } },
    config: ({ chat, network, groups }, sim) => ({
      panel: { port: 0, token: PANEL_TOKEN },
      groups: { ...groups, ...Object.fromEntries(smallGroups(scale).map((id) => [id, {}])) },
      chat: { ...chat, history_tokens: 0 },
      network: { ...network, allow_hosts: [...network.allow_hosts, new URL(sim.httpUrl).host] },
      skip_confirmation: catalog.entries.map(({ name }) => name),
    }),
  })
  const { sim, home } = surroundings
  settle(sim.world, scale)
  writeData(home, 'files/notes.txt', prose(2000 * scale))
  writeData(home, `knowledge/${GROUP}/notes.md`, prose(20_000 * scale))
  writeData(home, 'skills/notes/SKILL.md', `---\nname: notes\ndescription: 整理笔记\n---\n${prose(1000 * scale)}`)
  const host = await startSweptHost(surroundings)
  try {
    const stage = { ...surroundings, host, scale }
    const week = 3000 * scale
    await flood(stage, week, (index) => ({ time: Date.now() - 7 * DAY * (1 - index / week) }))
    const { fixtures, restore } = await furnish(sim, picture, scale)
    const stocking = await stock(host, scale)
    const argumentsOf = argumentMaker(stage, fixtures)
    const rows = []
    for (const tool of TOOLS) {
      const calls = []
      for (const [round, door] of roundsOf(Object.keys(DOORS)).entries()) {
        if (tool.entry.effect !== 'read') {
          restore()
          writeData(home, 'files/spare', '备用')
        }
        calls.push({ door, ...(await host[door](tool.form.name, argumentsOf(tool, round))) })
      }
      rows.push(summarise(tool.form.name, calls))
    }
    const features = []
    for (const casesOf of FEATURES.filter(isChosen)) {
      for await (const each of casesOf(stage)) features.push(await timeCase(each))
    }
    if (scale === 1) return { rows, features, stocking, commands: await timeCommands(home, 'through a running host') }
    const limits = []
    for (const [name, args] of atTheLimit()) limits.push({ name, ...(await host.mcp(name, args)) })
    return { rows, features, stocking, limits }
  } finally {
    await host.close()
    await surroundings.close()
  }
}

/** Failing is often quicker, so a call whose result lacks what the case expects ends the benchmark. */
async function timeCase({ name, shows, ...doors }) {
  const calls = []
  for (const door of roundsOf(Object.keys(DOORS).filter((each) => doors[each]))) {
    const call = await doors[door]()
    if (hasFailed(call) || !shows.test(call.text))
      throw new Error(`${name}, ${DOORS[door]}: ${call.text.slice(0, 500)}`)
    calls.push({ door, ...call })
  }
  return summarise(name, calls)
}

function summarise(name, calls) {
  const bug = calls.find(({ text }) => text.startsWith('[失败:internal]'))
  if (bug) throw new Error(`${name}: ${bug.text}`)
  const ran = calls.filter((call) => !hasFailed(call))
  const through = (door) => ran.filter((call) => call.door === door)
  return {
    name,
    refusal: ran.length === 0 ? calls[0].text : undefined,
    chat: least(through('chat'), 'ms'),
    mcp: least(through('mcp'), 'ms'),
    panel: least(through('panel'), 'ms'),
    ms: least(ran, 'ms'),
    cpu: least(ran, 'cpu'),
    first: calls[0].ms,
    block: Math.max(...calls.map(({ block }) => block)),
    laterBlock: least(calls.slice(1), 'block'),
    tokens: tokens(ran[0]?.text ?? ''),
  }
}

const node = (...args) => promisify(execFile)(process.execPath, args)
const fastest = async (work) => Math.min(...(await timeEach(5, work)))

async function timeCommands(home, how) {
  const baseline = `an empty Node program ${(await fastest(() => node('-e', ''))).toFixed(0)} ms`
  const figures = []
  for (const [name, args] of CLI_SAMPLE) {
    const value = await fastest(() => node(BAIBAO, 'call', name, '--json', JSON.stringify(args), '--home', home))
    figures.push({ name: `\`baibao call ${name}\`, ${how}`, value, unit: 'ms', baseline })
  }
  const starts = []
  for (let round = 0; round < 5; round++) {
    const started = performance.now()
    const mcp = await driveStdio([process.execPath, BAIBAO, 'mcp', '--home', home])
    await mcp.request('tools/list')
    starts.push(performance.now() - started)
    await mcp.close()
  }
  return [...figures, { name: `\`baibao mcp\` to its list, ${how}`, value: Math.min(...starts), unit: 'ms', baseline }]
}

async function timeCommandsAlone() {
  const { sim, home, close } = await openSurroundings()
  settle(sim.world)
  return timeCommands(home, 'alone').finally(close)
}

function worst(name, rows, key, unit, atMost?) {
  const [first, ...next] = rows.toSorted((a, b) => b[key] - a[key]).slice(0, WORST)
  const baseline = `next: ${next.map((row) => `${row.name} ${row[key].toFixed(0)}`).join(', ')}`
  return { name: `${name} (${first.name})`, value: first[key], unit, baseline, atMost }
}

function featureFigure(usual, large) {
  const both = (key) => [usual, large].map((row) => row[key].toFixed(row[key] < 10 ? 1 : 0)).join(' → ')
  const times = Object.keys(DOORS).flatMap((door) => (Number.isFinite(usual[door]) ? `${door} ${both(door)}` : []))
  return {
    name: `${usual.name}: longest block`,
    value: Math.max(usual.block, large.block),
    unit: 'ms',
    baseline: `usual → ten times, in ms: ${times.join(', ')}; CPU ${both('cpu')}`,
    atMost: LONGEST_BLOCK_MS,
  }
}

function figuresOf(size, { rows: all, stocking }) {
  const rows = all.filter(({ refusal }) => !refusal)
  if (rows.length === 0) return []
  const spread = ([door, label]) => {
    const times = rows.map((row) => row[door]).filter(Number.isFinite)
    const baseline = `p95 ${percentile(times, 0.95).toFixed(1)} ms, over ${times.length} tools`
    return { name: `${size}: a call ${label}, median`, value: median(times), unit: 'ms', baseline }
  }
  const results = rows.map((row) => row.tokens)
  return [
    {
      name: `${size}: tools that ran`,
      value: rows.length + TOOLS_OF_FEATURES.length,
      unit: `of ${catalog.entries.length}`,
    },
    ...Object.entries(DOORS).map(spread),
    worst(`${size}: slowest call`, rows, 'ms', 'ms'),
    worst(`${size}: slowest first use`, rows, 'first', 'ms'),
    worst(`${size}: longest block`, [...all, stocking], 'block', 'ms', LONGEST_BLOCK_MS),
    { name: `${size}: a result, median`, value: median(results), unit: 'tokens' },
    worst(`${size}: longest result`, rows, 'tokens', 'tokens'),
  ]
}

export default async function sweep() {
  forgetEnvironment()
  const usual = await sweepAt(1)
  const large = await sweepAt(10)
  if (process.env.SWEEP_TABLE) writeFileSync(process.env.SWEEP_TABLE, JSON.stringify({ usual, large }, null, 1))
  return [
    ...figuresOf('Usual size', usual),
    ...figuresOf('Ten times', large),
    ...usual.features.map((row, index) => featureFigure(row, large.features[index])),
    worst('Utilities at their limits: longest block', large.limits, 'block', 'ms', LONGEST_BLOCK_MS),
    ...(await timeCommandsAlone()),
    ...usual.commands,
  ]
}
