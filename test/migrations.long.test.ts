import { cpSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { DatabaseSync } from '@photostructure/sqlite'
import { expect, test } from 'vitest'
import { foldersOf } from '../src/core/home.ts'
import { DAY, HOUR, MINUTE } from '../src/core/time.ts'
import { atSegment, textSegment } from '../src/qq/segments.ts'
import { GROUP, MEMBER, OTHER } from './support/chat.ts'
import { baibao, httpClient, spawnBaibao } from './support/cli.ts'
import { copyOf, dumpsOf, RECORDED_AT, rowsMissingFrom, storedHome } from './support/stored-home.ts'
import { temporaryFolder } from './support/temporary.ts'

const FIXTURE = storedHome(1)
const DATABASES = Object.keys(dumpsOf(FIXTURE))

/** Each call reaches tables of its own, and its answer shows what the fixture stored there. */
const READS = [
  ['recall_chat', { group_id: GROUP, query: '火锅' }, '周末去吃火锅'],
  ['search_user_memory', { user_id: MEMBER, query: '乌龙' }, '喜欢乌龙茶'],
  ['list_reminders', {}, '喝水'],
  ['knowledge', { query: '广告' }, '一律禁言'],
  ['task', { action: 'status', id: 1 }, '共三人'],
  ['get_group_note', { group_id: GROUP }, ''],
]

function disturbing(how) {
  const log = join(temporaryFolder({ log: '' }), 'log')
  return {
    env: (more) => ({
      NODE_OPTIONS: `--import ${new URL('support/disturb-migrations.mjs', import.meta.url)}`,
      DISTURB: JSON.stringify({ now: RECORDED_AT + MINUTE, log, ...how, ...more }),
    }),
    disturbed: () => readFileSync(log, 'utf8').split('\n').filter(Boolean),
  }
}

/** Looks at a copy, so that recovering from a kill is left to the program. */
function inspect(home) {
  const copy = temporaryFolder()
  cpSync(home, copy, { recursive: true })
  const [missing, versions] = [rowsMissingFrom(foldersOf(copy).databaseFile, FIXTURE), {}]
  for (const path of DATABASES) {
    const db = new DatabaseSync(join(copy, path))
    expect(db.prepare('PRAGMA integrity_check').all()).toEqual([{ integrity_check: 'ok' }])
    versions[`${basename(path)}: format`] = db.prepare('PRAGMA user_version').get().user_version
    for (const { feature, version } of db.prepare('SELECT * FROM migrations').all())
      versions[`${basename(path)}: ${feature}`] = version
    db.close()
  }
  return { missing, versions }
}

const changed = (before, after) =>
  Object.keys(after.versions).filter((name) => after.versions[name] !== before.versions[name])

/** Starts the host and reads everything through it. Resolves once it has been stopped or has been killed. */
async function visit({ home, sim, mcpToken }, env, lastly) {
  const host = spawnBaibao(['start'], { home, env })
  const wasKilled = () => host.child.signalCode === 'SIGKILL'
  const until = (condition) => expect.poll(() => wasKilled() || condition(), { timeout: 40_000 }).toBeTruthy()
  const address = () => /http:\/\/[\d.:]+/.exec(host.stdout)?.[0]
  await until(address)
  const wasStarted = Boolean(address())
  const read = async () => {
    const client = await httpClient(address(), mcpToken)
    for (const [name, args, text] of READS) {
      const { content, isError = false } = await client.callTool({
        name: 'call_tool',
        arguments: { name, arguments: args },
      })
      expect([content[0].text, isError]).toEqual([expect.stringContaining(text), false])
    }
    await lastly(until)
  }
  try {
    // A call that the kill cuts off would wait for its timeout.
    await Promise.race([read(), host.exited.then(() => Promise.reject(new Error(host.stderr)))])
    host.child.kill()
  } catch (error) {
    await Promise.race([host.exited, delay(1000)])
    if (!wasKilled()) throw error
  }
  await host.exited
  await expect.poll(() => sim.connections).toBe(0)
  return { wasKilled: wasKilled(), wasStarted, stderr: host.stderr }
}

test('a version 1 home loses nothing, though every one of its migrations is killed once', {
  timeout: 180_000,
}, async () => {
  const copy = await copyOf(FIXTURE)
  const { home, sim, model } = copy
  const [before, { env, disturbed }] = [inspect(home), disturbing({ seed: 20270101 })]
  const moved = []
  const ask = async (until) => {
    // A new message moves these on.
    moved.push('activity', 'read_marks')
    const sent = sim.sent.length
    sim.say({ groupId: GROUP, userId: OTHER, message: [atSegment(sim.selfId), textSegment(' 再说一遍')] })
    await until(() => sim.sent.length > sent)
  }

  const runs = []
  do {
    runs.push(await visit(copy, env(), ask))
    const found = inspect(home)
    const lost = found.missing.filter(({ table }) => !moved.includes(table))
    expect(lost, disturbed().at(-1)).toEqual([])
    if (runs.at(-1).wasKilled) expect(changed(before, found)).not.toContain(disturbed().at(-1))
  } while (runs.at(-1).wasKilled)

  expect(disturbed().sort()).toEqual(changed(before, inspect(home)).sort())
  expect(disturbed()).toEqual(expect.arrayContaining(['baibao.db: history', 'knowledge.db: knowledge']))
  expect(runs, 'a kill at first use').toContainEqual(expect.objectContaining({ wasKilled: true, wasStarted: true }))
  expect(model.requests.at(-1).raw).toContain('这里是测试一群')

  const reminders = () => sim.sent.filter(({ text }) => text.includes('喝水'))
  const nextMorning = await visit(copy, env({ now: RECORDED_AT + DAY - HOUR }), (until) => until(() => reminders()[0]))
  expect([nextMorning.wasKilled, reminders().length]).toEqual([false, 1])
})

test('processes that open a version 1 home at once all read it, and each migration runs once', async () => {
  const copy = await copyOf(FIXTURE)
  const { home } = copy
  const [before, { env, disturbed }] = [inspect(home), disturbing({ pause: 200 })]
  const call = async ([name, args, text]) => {
    const { stdout, code } = await baibao(['call', name, '--json', JSON.stringify(args)], { home, env: env() })
    expect([stdout, code]).toEqual([expect.stringContaining(text), 0])
  }
  const [{ stderr }] = await Promise.all([visit(copy, env(), () => {}), ...[0, 2, 3, 3].map((at) => call(READS[at]))])

  const after = inspect(home)
  expect([stderr.match(/.*数据库.*/g), after.missing]).toEqual([null, []])
  // Stamping the format twice does no harm.
  const ofFeatures = (names) => names.filter((name) => !name.endsWith(': format')).sort()
  expect(ofFeatures(disturbed())).toEqual(ofFeatures(changed(before, after)))
})
