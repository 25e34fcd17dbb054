import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { residentMegabytes } from '../support/measure.ts'
import { CHATTER } from '../support/turns.ts'
import { MEMBERS, OWNER } from './bots.ts'
import { ANSWER, playModel } from './model.ts'

const PATIENCE_MS = 60_000
const TICK_MS = 10

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0)

/** Mentions the bot, and returns the milliseconds until it gives the model's answer. Any other message is a failure. */
async function ask({ sim, log }, groupId, userId, segments) {
  const started = performance.now()
  const sent = new Promise((resolve) => {
    const stop = sim.onSent.on(({ chat, text }) => chat.id === groupId && resolve(text, stop()))
  })
  sim.say({ groupId, userId, message: [atSegment(sim.selfId), ...segments] })
  const text = await Promise.race([sent, sleep(PATIENCE_MS, 'nothing', { ref: false })])
  const wait = performance.now() - started
  if (!text.startsWith(ANSWER)) assert.fail(`The bot answered ${text}\n${log()}`)
  return wait
}

/** One mention in each of the groups, all at once. */
export async function mention(bot, groups, userId = OWNER, words = '你好') {
  const inputs = playModel(bot.model, [])
  const waits = await Promise.all(groups.map((groupId) => ask(bot, groupId, userId, [textSegment(` ${words}`)])))
  return { waits, wait: Math.max(...waits), input: sum(inputs) }
}

/** The targets are mentioned, since a bot with only a mute tool cannot look a name up. */
export async function mute(bot, groupId, targets) {
  const inputs = playModel(bot.model, targets)
  const before = bot.sim.received('set_group_ban').length
  const words = [textSegment(' 把'), ...targets.map((id) => atSegment(id)), textSegment(' 禁言十分钟')]
  const wait = await ask(bot, groupId, OWNER, words)
  const mutes = bot.sim.received('set_group_ban').slice(before)
  assert.deepEqual(
    mutes.map(({ user_id, duration }) => [Number(user_id), Number(duration)]),
    targets.map((id) => [id, 600]),
  )
  return { wait, input: sum(inputs), requests: inputs.length }
}

/** 1,000 messages that are not for the bot. Returns its processor time for each, and its memory after. */
export async function overhear({ sim, model, pid }, groups, { isRush = false } = {}) {
  const [before, hits] = [await cpuOnceIdle(pid()), model.hits]
  for (let index = 0; index < 1000; index++) {
    const message = `${CHATTER[index % CHATTER.length]} ${index}`
    sim.say({ groupId: groups[index % groups.length], userId: MEMBERS[index % MEMBERS.length], message })
    if (!isRush) await sleep(5)
  }
  const cpu = ((await cpuOnceIdle(pid())) - before) / 1000
  assert.deepEqual([sim.connections, model.hits], [1, hits])
  return { cpu, memory: sum(familyOf(pid()).map(residentMegabytes)) }
}

/** The milliseconds that a process and its children have used, once half a second adds next to none. */
async function cpuOnceIdle(pid) {
  for (let previous = -Infinity; ; await sleep(500)) {
    const spent = sum(familyOf(pid).map(ticksOf)) * TICK_MS
    if (spent - previous <= TICK_MS) return spent
    previous = spent
  }
}

/** utime, stime, cutime and cstime, which unlike `schedstat` keep the time of threads and children that have ended. */
function ticksOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ')
  return sum(fields.slice(11, 15).map(Number))
}

function familyOf(pid) {
  const lines = execFileSync('ps', ['-eo', 'pid=,ppid='], { encoding: 'utf8' }).trim().split('\n')
  const pairs = lines.map((line) => line.trim().split(/\s+/).map(Number))
  const from = (root) => [root, ...pairs.flatMap(([child, parent]) => (parent === root ? from(child) : []))]
  return from(pid)
}
