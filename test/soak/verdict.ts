import { UNKNOWN_OUTCOME } from '../../src/qq/refusal.ts'
import { Database } from '../../src/store/database.ts'

const MEGABYTE = 2 ** 20
const ALLOWED_GROWTH_MB = { heapUsed: 8, rss: 30 }
/** A reminder that was on its way when the host died is sent again, rather than risk that it never arrives. */
const IN_FLIGHT_MS = 3500

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? 0

export function hasPendingReminders(databaseFile) {
  const db = new Database(databaseFile)
  const pending = db.get("SELECT 1 FROM jobs WHERE status = 'pending'")
  db.close()
  return pending !== undefined
}

/** Compares what the servers saw with what the stopped host stored. Each problem is a name and its instances. */
export function judge(databaseFile, { received, writes, succeeded, killedAt, samples }, total) {
  const db = new Database(databaseFile)
  const copies = new Uint8Array(received.length)
  const PAGE = 50_000
  const { last } = db.get('SELECT max(record) AS last FROM messages')
  for (let after = 0; after < last; after += PAGE) {
    const sql = `SELECT CAST(segments ->> '$[0].data.text' AS INTEGER) AS id FROM messages
                 WHERE record > ? AND record <= ? AND user_id != self_id`
    for (const { id } of db.all(sql, after, after + PAGE)) copies[id]++
  }
  const ids = [...copies.keys()]
  const count = (sql) => Object.values(db.get(sql))[0]
  const stored = count('SELECT count(*) FROM messages WHERE user_id != self_id')
  const audited = new Set(
    db.all("SELECT arguments FROM audit WHERE outcome = 'ok'").map((row) => /\w+#\d+/.exec(row.arguments)?.[0]),
  )
  const unsure = db.all('SELECT text FROM jobs WHERE instr(remark, ?)', UNKNOWN_OUTCOME).map(({ text }) => text)
  const missing = [...succeeded].filter((mark) => !writes.has(mark))
  const wasInFlight = (time) => killedAt.some((killed) => Math.abs(killed - time) < IN_FLIGHT_MS)
  const repeated = [...writes].filter(([, times]) => times.length > 1)
  const excused = repeated.filter(
    ([mark, times]) => mark.startsWith('reminder') && times.slice(0, -1).every(wasInFlight),
  )
  const growth = memoryGrowth(samples, total)

  const problems = {
    'received but not stored': ids.filter((id) => received[id] && !copies[id]),
    'stored twice': ids.filter((id) => copies[id] > 1),
    'missing from the search index': [
      count('SELECT count(*) FROM messages') - count('SELECT count(*) FROM message_text'),
    ].filter(Boolean),
    'miscounted in the daily totals': [
      count("SELECT sum(messages) FROM activity WHERE dimension = 'group'") - stored,
    ].filter(Boolean),
    'reported as done but never arrived': missing.filter((mark) => !unsure.includes(mark)),
    'reported as done but not audited': [...succeeded].filter((mark) => !audited.has(mark)),
    'written twice': repeated.filter((entry) => !excused.includes(entry)).map(([mark]) => mark),
    'database damage': db
      .all('PRAGMA quick_check')
      .flatMap(({ quick_check }) => (quick_check === 'ok' ? [] : quick_check)),
    'memory grew': growth
      .filter(({ kind, from, to }) => !(to - from < ALLOWED_GROWTH_MB[kind]))
      .map(({ kind }) => kind),
  }
  db.close()

  const stalls = samples.flatMap(({ isWarm, stalls, phase }) => (isWarm ? stalls.map((ms) => ({ ms, phase })) : []))
  const longest = stalls.toSorted((a, b) => b.ms - a.ms).slice(0, 8)
  const figures = [
    `${ids.filter((id) => received[id]).length} events received, ${stored} stored`,
    `${writes.size} writes, ${excused.length} reminders repeated after a kill, ${missing.length} lost with the line`,
    ...growth.map(({ kind, from, to }) => `${kind} went from ${from.toFixed(0)} to ${to.toFixed(0)} MB`),
    `the main thread was held over 50 ms ${stalls.length} times`,
    ...longest.map(({ ms, phase }) => `  ${ms.toFixed(0)} ms while ${phase}`),
  ]
  return { problems, figures }
}

/** Two stretches of the last run, each with the same faults behind it. The lower quartile ignores garbage. */
function memoryGrowth(samples, total) {
  const level = (kind, from, to) => {
    const within = samples.filter(({ sent }) => sent >= total * from && sent < total * to)
    return within.length > 0
      ? quantile(
          within.map((sample) => sample[kind]),
          0.25,
        ) / MEGABYTE
      : Number.NaN
  }
  return Object.keys(ALLOWED_GROWTH_MB).map((kind) => ({
    kind,
    from: level(kind, 0.55, 0.7),
    to: level(kind, 0.85, 1),
  }))
}
