import assert from 'node:assert/strict'
import { loadavg, networkInterfaces } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { median } from '../support/measure.ts'
import { astrbot, baibao, GROUPS, MEMBERS, openBot } from './bots.ts'
import { mention, mute, overhear, sum } from './scenes.ts'

// Started by suites/astrbot.ts in a new network namespace. Prints its figures as JSON.

assert.deepEqual(Object.keys(networkInterfaces()), ['lo'], 'AstrBot runs only where there is nothing but loopback')

const [program, extent] = process.argv.slice(2)
const isWhole = extent === 'all'
// AstrBot stalls a group after 30 messages in a minute, so the crowd is wide and each other scene has a group to itself.
const [GREETED, MODERATED, TALKATIVE, STEPPED, ...CROWD] = GROUPS
const TOPICS = ['周末去爬山还是看电影好', '晚饭吃什么', '你觉得呢', '哈哈哈你说得对', '再讲详细一点']

const bots = [await openBot(baibao), await openBot(astrbot(program))]
const figures = []

/** The bots take turns, so that neither competes with the other and both meet the same load. */
async function inTurns(rounds, scene) {
  const results = bots.map(() => [])
  for (let round = 0; round < rounds; round++) {
    for (const [index, bot] of bots.entries()) {
      results[index].push(await scene(bot, round))
      // What a bot does after answering must not slow the other.
      await sleep(50)
    }
  }
  return results
}

function compare(name, results, read, unit, atMost) {
  const values = results.map(read)
  const [ours, theirs] = values.map((value) =>
    value.toLocaleString('en-US', { maximumFractionDigits: +(value < 10) * 2 }),
  )
  const baseline = `baibao ${ours}, AstrBot ${theirs} ${unit}`
  figures.push({ name, value: values[0] / values[1], unit: 'x', baseline, atMost })
}

const medianWait = (rounds) => median(rounds.map(({ wait }) => wait))

async function headline() {
  // The first start makes the database, and Python's bytecode.
  const starts = await inTurns(isWhole ? 4 : 2, (bot) => bot.restart())
  const firsts = await inTurns(1, (bot) => mention(bot, [GREETED]))
  const mentions = await inTurns(5, (bot) => mention(bot, [GREETED]))
  const jobs = await inTurns(3, (bot, round) => mute(bot, MODERATED, [MEMBERS[round]]))
  const heard = await Promise.all(bots.map((bot) => overhear(bot, CROWD)))
  compare('Wait for a mention, median of 5', mentions, medianWait, 'ms', 1)
  compare('Wait for a plain job, median of 3', jobs, medianWait, 'ms', 0.52)
  compare('Input for that job, with no history', jobs, ([first]) => first.input, 'tokens', 0.5)
  compare('Memory after 1,000 messages', heard, ({ memory }) => memory, 'MB', 0.4)
  compare('CPU for a message not addressed to it', heard, ({ cpu }) => cpu, 'ms', 0.2)
  compare('Start-up', starts, ([, ...later]) => median(later), 'ms', 0.15)
  compare('The first mention after a start', firsts, medianWait, 'ms')
}

async function longerScenes() {
  const steps = await inTurns(3, (bot) => mute(bot, STEPPED, MEMBERS))
  compare('A job of three steps, median of 3', steps, medianWait, 'ms')
  compare('Input for it, with no history', steps, ([first]) => first.input, 'tokens')

  const turns = await inTurns(30, (bot, round) =>
    mention(bot, [TALKATIVE], MEMBERS[round % MEMBERS.length], TOPICS[round % TOPICS.length]),
  )
  compare('A conversation of 30 turns, all waits', turns, (rounds) => sum(rounds.map(({ wait }) => wait)), 'ms')
  compare('Input for it', turns, (rounds) => sum(rounds.map(({ input }) => input)), 'tokens')

  const crowds = await inTurns(1, (bot) => mention(bot, CROWD.slice(0, 30)))
  compare('30 groups at once, the first answer', crowds, ([{ waits }]) => Math.min(...waits), 'ms')
  compare('The median answer', crowds, ([{ waits }]) => median(waits), 'ms')
  compare('The last answer', crowds, ([{ wait }]) => wait, 'ms')

  const rush = await inTurns(1, (bot) => overhear(bot, CROWD, { isRush: true }))
  compare('CPU for a message not addressed to it, when 1,000 come at once', rush, ([{ cpu }]) => cpu, 'ms')
}

try {
  await headline()
  if (isWhole) await longerScenes()
} finally {
  await Promise.all(bots.map((bot) => bot.close()))
}
figures.push({ name: 'Load average over the last minute', value: loadavg()[0] })
process.stdout.write(JSON.stringify(figures), () => process.exit())
