import { readFileSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { Scope } from '../../src/core/scope.ts'
import { replySegment, textSegment } from '../../src/qq/segments.ts'
import { pipeline } from '../../src/runtime/pipeline.ts'
import { openHome } from '../support/home.ts'
import { startOwnHost } from '../support/own-host.ts'

// How the tally reads a group's replies. A row is one sign-up or vote with the messages that follow it, which are sent
// with no pause. A message `means` its sender's number of people (0 is none), their options' letters, `nothing`, or
// something `unclear` that a person must settle. The rows are model-written and model-labelled.
// BENCH_FILE scores another file. BENCH_MISSES=1 lists the messages that were not read right.

const FILE = process.env.BENCH_FILE ?? new URL('../data/sign-ups-held-out.jsonl', import.meta.url)
const [OWNER, FIRST_GROUP, FIRST_PERSON] = [20001, 310_000, 50_000]
const OUTCOMES = ['right', 'flagged as uncertain', 'silently missed', 'wrong but certain']

const kindOf = ({ means }) => ({ nothing: 'Other talk', unclear: 'Unclear answers' })[means] ?? 'Answers'

/** What a tally holds for each name, written as the labels are. */
function readingsIn({ entries }, options = []) {
  const lettersOf = (choices) => choices.map((choice) => String.fromCharCode(65 + options.indexOf(choice))).sort()
  return new Map(entries.map(({ name, people, choices }) => [name, lettersOf(choices).join('') || people]))
}

function outcomeOf({ from, means }, before, after, options) {
  const [was, is] = [readingsIn(before, options), readingsIn(after, options)]
  const isUnchanged = isDeepStrictEqual(was, is)
  const isOldDoubt = means === 'nothing' && before.unsure.includes(from)
  if (after.unsure.includes(from) && !isOldDoubt) return 'flagged as uncertain'
  const expected = new Map(was)
  if (means === 0) expected.delete(from)
  else if (means !== 'nothing') expected.set(from, means)
  if (isDeepStrictEqual(is, expected)) return 'right'
  return isUnchanged ? 'silently missed' : 'wrong but certain'
}

async function play({ messages, ...question }, groupId, sim, run) {
  const names = [...new Set(messages.map(({ from }) => from))]
  sim.world.addGroup({ id: groupId, name: question.title })
  for (const [index, nickname] of names.entries())
    sim.world.addMember(groupId, { userId: FIRST_PERSON + index, nickname })
  const { message_id } = await run('open_sign_up', { ...question, group_id: groupId })
  const latest = new Map([['announcement', message_id]])
  const results = []
  let before = await run('get_tally', { group_id: groupId })
  for (const row of messages) {
    const message = [...(row.quotes ? [replySegment(latest.get(row.quotes))] : []), textSegment(row.say)]
    latest.set(row.from, sim.say({ groupId, userId: FIRST_PERSON + names.indexOf(row.from), message }))
    // QQ answers this on the socket that carried the message, so after it.
    await run('get_status', {})
    const after = await run('get_tally', { group_id: groupId })
    results.push({ ...row, outcome: outcomeOf(row, before, after, question.options) })
    before = after
  }
  return results
}

export default async function signUps() {
  const scenes = readFileSync(FILE, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const { sim, home, close } = await openHome({ owner: OWNER, groups: scenes.map((_, index) => FIRST_GROUP + index) })
  const root = new Scope()
  try {
    const { account } = await startOwnHost(root, home, sim)
    const run = (name, args) => account.use(pipeline).run(name, args, { via: 'cli', role: 'owner' })

    const results = []
    for (const [index, scene] of scenes.entries()) results.push(...(await play(scene, FIRST_GROUP + index, sim, run)))
    if (process.env.BENCH_MISSES)
      for (const row of results) if (row.outcome !== 'right') console.log(JSON.stringify(row))
    return [...new Set(results.map(kindOf))].flatMap((kind) => {
      const rows = results.filter((row) => kindOf(row) === kind)
      return OUTCOMES.map((outcome) => ({
        name: `${kind} (${rows.length}): ${outcome}`,
        value: rows.filter((row) => row.outcome === outcome).length,
      }))
    })
  } finally {
    await root.close()
    await close()
  }
}
