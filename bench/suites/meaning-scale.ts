import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { statSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { foldersOf } from '../../src/core/home.ts'
import { Scope } from '../../src/core/scope.ts'
import { DAY } from '../../src/core/time.ts'
import { messageCorpus } from '../../src/history/corpus.ts'
import { openAccount } from '../../src/host/account.ts'
import { openHome } from '../../src/host/home.ts'
import { qqAccount } from '../../src/qq/account.ts'
import { textSegment } from '../../src/qq/segments.ts'
import { indexed } from '../../src/retrieval/substring-index.ts'
import { Endpoint } from '../../src/retrieval/vectors/endpoint.ts'
import { VectorStore } from '../../src/retrieval/vectors/store.ts'
import { pipeline } from '../../src/runtime/pipeline.ts'
import { catalog } from '../../test/support/catalog.ts'
import { chatter } from '../support/chatter.ts'
import { openHome as makeHome } from '../support/home.ts'
import { percentile, residentMegabytes, timeEach } from '../support/measure.ts'

const BAIBAO = fileURLToPath(new URL('../../dist/baibao.js', import.meta.url))
const OWNER = { via: 'cli', role: 'owner' }
const GROUPS = Array.from({ length: 20 }, (_, index) => 300001 + index)
const MESSAGES = 1_000_000
const SENTENCES = 50_021
const DIMENSIONS = 384
const QUERIES = 200
/** Stored with the vector that every query gets, so that a search which skipped the vectors would be noticed. */
const PLANTED = GROUPS.map((_, index) => 500_000 + index)

const { random, draw, words, sentence } = chatter(4)
const queryVector = Array.from({ length: DIMENSIONS }, () => random() - 0.5)

/** Straight into the tables, which takes a fraction of the time. The other vectors are random. */
function fill(account, selfId) {
  const corpus = messageCorpus(account)
  const { db } = corpus
  const [start, step] = [Date.now() - 170 * DAY, Math.floor((170 * DAY) / MESSAGES)]
  const numbers = `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${MESSAGES})`
  const [group, user] = [`(${GROUPS[0]} + i % ${GROUPS.length})`, '(20001 + i % 499)']
  const from = `FROM n CROSS JOIN sentences s ON s.id = i % ${SENTENCES}`
  db.run('CREATE TEMP TABLE sentences (id INTEGER PRIMARY KEY, segments, tokens)')
  db.transaction(() => {
    for (let id = 0; id < SENTENCES; id++) {
      const text = sentence()
      db.run('INSERT INTO sentences VALUES (?, ?, ?)', id, JSON.stringify([textSegment(text)]), indexed(text))
    }
    db.run(`${numbers} INSERT INTO messages SELECT i, ${selfId}, 'group:' || ${group}, i, i, ${start} + i * ${step},
      ${user}, '群友', '', 'member', 1, 0, segments ${from}`)
    db.run(`${numbers} INSERT INTO message_text (rowid, tokens)
      SELECT i, '_g' || ${group} || ' _u' || ${user} || ' ' || tokens ${from}`)
    db.run(`INSERT INTO message_days SELECT time / ${DAY}, min(record), max(record) FROM messages GROUP BY 1`)
  })
  const store = new VectorStore(corpus)
  const progress = store.progressOf(new Endpoint(account).model, DIMENSIONS)
  const planted = { ...progress, low: PLANTED.at(-1) + 1 }
  store.save(
    store.next(planted, PLANTED.length),
    PLANTED.map(() => Float32Array.from(queryVector)),
  )
  db.run(`INSERT OR IGNORE INTO messages_vectors SELECT record, ${progress.generation}, ${corpus.shelf}, 100,
    randomblob(${DIMENSIONS / 8}), randomblob(${DIMENSIONS}) FROM messages ORDER BY record`)
  db.run('UPDATE messages_embedding SET low = 1')
  db.emptyLog()
}

async function searches(home, sim) {
  const root = await openHome(new Scope(), home, catalog)
  const account = openAccount(root, { connection: sim.connection, writeAudit() {} })
  fill(account, await account.use(qqAccount).selfId())
  const phrase = (length) => Array.from({ length }, () => draw(words)).join('')
  const kinds = [
    () => ({ query: phrase(3) }),
    () => ({ query: phrase(6) }),
    () => ({ query: [phrase(3), phrase(3), phrase(4)] }),
    () => ({ query: phrase(3), after: new Date(Date.now() - 100 * DAY).toISOString() }),
  ]
  let missed = 0
  const times = await timeEach(QUERIES, async (index) => {
    const args = { ...kinds[index % kinds.length](), group_id: GROUPS[Math.floor(random() * GROUPS.length)] }
    const { messages, next_offset } = await account.use(pipeline).run('recall_chat', args, OWNER)
    if (!next_offset && !messages.some(({ message_id }) => PLANTED.includes(message_id))) missed++
  })
  await root.close()
  return { times, missed }
}

/** The built host, after it has searched by meaning and then had nothing to do. */
async function idleMegabytes(home) {
  const host = spawn(process.execPath, [BAIBAO, 'start', '--home', home], { stdio: ['ignore', 'pipe', 'ignore'] })
  try {
    await once(host.stdout, 'data')
    for (const group_id of GROUPS.slice(0, 3)) {
      const args = JSON.stringify({ group_id, query: '聚餐安排' })
      await promisify(execFile)(process.execPath, [BAIBAO, 'call', 'recall_chat', '--json', args, '--home', home])
    }
    await sleep(20_000)
    return residentMegabytes(host.pid)
  } finally {
    host.kill()
    await once(host, 'close')
  }
}

export default async function run() {
  const { sim, model, home, close } = await makeHome({
    owner: 20001,
    groups: GROUPS,
    configure: (settings) => ({ ...settings, models: { ...settings.models, embedding: ['main/random'] } }),
  })
  model.endpoints['/v1/embeddings'] = ({ bytes }) => ({
    body: { data: JSON.parse(bytes).input.map((_, index) => ({ index, embedding: queryVector })) },
  })
  try {
    const { times, missed } = await searches(home, sim)
    const name = '`recall_chat` by meaning over 1,000,000 messages in 20 groups'
    return [
      { name: `${name}, p95`, value: percentile(times, 0.95), unit: 'ms', atMost: 50 },
      { name: 'The same, median', value: percentile(times, 0.5), unit: 'ms' },
      { name: `Searches that missed the nearest vector, of ${QUERIES}`, value: missed, unit: '', atMost: 0 },
      { name: 'Idle host', value: await idleMegabytes(home), unit: 'MB', atMost: 150 },
      { name: 'Database', value: statSync(foldersOf(home).databaseFile).size / 2 ** 20, unit: 'MB' },
    ]
  } finally {
    await close()
  }
}
