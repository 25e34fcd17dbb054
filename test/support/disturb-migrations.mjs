// Preloaded into the built program. `DISTURB` is JSON:
//   now     the time at which the clock starts
//   log     a file that gets a line for each migration that is disturbed
//   seed    kills the process at a seeded point of the first migration that the log does not name yet
//   pause   instead holds every migration open for that many milliseconds
import { createHash } from 'node:crypto'
import { appendFileSync, readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'

const { now, log, seed, pause } = JSON.parse(process.env.DISTURB)

const offset = now - Date.now()
const realNow = Date.now
Date.now = () => realNow() + offset
globalThis.Date = new Proxy(Date, {
  construct: (RealDate, given, target) => Reflect.construct(RealDate, given.length > 0 ? given : [Date.now()], target),
})

/** The migration that each connection last asked about. */
const features = new WeakMap()

/** After a step, or after the migration has been noted as done. Either way it has not been committed. */
function reach(db, sql, isLast) {
  const name = `${basename(db.location())}: ${features.get(db) ?? 'format'}`
  if (pause && isLast) {
    appendFileSync(log, `${name}\n`)
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause)
  }
  if (!seed || readFileSync(log, 'utf8').split('\n').includes(name)) return
  if (!isLast && createHash('sha256').update(`${seed}${sql}`).digest()[0] % 2) return
  appendFileSync(log, `${name}\n`)
  process.kill(process.pid, 'SIGKILL')
}

const { exec, prepare } = DatabaseSync.prototype

function watchedExec(sql) {
  const isStep = this.isTransaction && !/^(PRAGMA|ROLLBACK)/.test(sql)
  // With no room in the cache, unfinished work reaches the disk as it would in a large home.
  if (isStep) exec.call(this, 'PRAGMA cache_size = 1')
  exec.call(this, sql)
  if (isStep) reach(this, sql, sql.includes('user_version'))
}

function watchedPrepare(sql) {
  const statement = prepare.call(this, sql)
  const after = (method, then) => {
    const original = statement[method].bind(statement)
    const value = (...values) => {
      const result = original(...values)
      then(...values)
      return result
    }
    Object.defineProperty(statement, method, { value })
  }
  if (sql.includes('FROM migrations')) after('get', (feature) => features.set(this, feature))
  if (sql.includes('INTO migrations')) after('run', () => reach(this, sql, true))
  return statement
}

// The binding's own methods are read-only.
DatabaseSync.prototype = Object.create(DatabaseSync.prototype, {
  exec: { value: watchedExec },
  prepare: { value: watchedPrepare },
})
