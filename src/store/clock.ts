import { logger } from '../core/log.ts'
import { accountService, type Scope } from '../core/scope.ts'
import { DAY, HOUR, MINUTE } from '../core/time.ts'
import { type Database, defineTables } from './database.ts'

/** A larger jump may be a mistake that is about to be corrected. It is believed once it has lasted `BELIEVED_AFTER`. */
const DOUBTED_JUMP = DAY
const BELIEVED_AFTER = HOUR
/** A machine may well sleep for days, and what fell due meanwhile must not wait. */
const LONGEST_SLEEP = 20 * DAY
const SCHEDULES_WAIT = 2 * MINUTE
const SAVE_EVERY = 10 * MINUTE

const clockTables = defineTables('clock', [
  'CREATE TABLE clock (id INTEGER PRIMARY KEY, believed INTEGER NOT NULL, jumped_to INTEGER) STRICT',
])

/**
 * The time for what cannot be taken back. When the system's clock jumps, also between two runs, this one goes on
 * steadily until the new time has lasted.
 */
export class Clock {
  readonly #scope: Scope
  readonly #db: Database
  #believed: number
  #believedAt = performance.now()
  /** What the system's clock read when the present jump was first seen. */
  #jumpedTo: number | undefined
  #saved = 0

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(clockTables)
    const last = this.#db.get<{ believed: number; jumped_to: number | null }>('SELECT * FROM clock')
    this.#believed = last?.believed ?? Date.now()
    this.#jumpedTo = last?.jumped_to ?? undefined
  }

  /** The system's clock has jumped, and is not believed yet. */
  get isInDoubt(): boolean {
    this.#read()
    return this.#jumpedTo !== undefined
  }

  /** For deleting by age, which can always wait. */
  forRetention(): number {
    const { system, steady } = this.#read()
    return Math.min(system, steady)
  }

  /** For deciding what is due, which waits only briefly, and only after a jump that no sleep would explain. */
  forSchedule(): number {
    const { system, steady } = this.#read()
    const isImplausible = system < steady || system - steady > LONGEST_SLEEP
    return isImplausible && system - (this.#jumpedTo ?? 0) < SCHEDULES_WAIT ? steady : system
  }

  #read(): { system: number; steady: number } {
    const [system, elapsed, before] = [Date.now(), performance.now(), this.#jumpedTo]
    const steady = this.#believed + (elapsed - this.#believedAt)
    const jumpedTo = Math.min(before ?? system, system)
    const isBelieved = Math.abs(system - steady) <= DOUBTED_JUMP || system - jumpedTo >= BELIEVED_AFTER
    this.#jumpedTo = isBelieved ? undefined : jumpedTo
    this.#believed = isBelieved ? system : steady
    this.#believedAt = elapsed
    if (this.#jumpedTo !== before || Math.abs(this.#believed - this.#saved) > SAVE_EVERY) this.#save()
    return { system, steady: Math.round(this.#believed) }
  }

  #save(): void {
    this.#saved = this.#believed
    try {
      this.#db.run('INSERT OR REPLACE INTO clock VALUES (1, ?, ?)', Math.round(this.#believed), this.#jumpedTo ?? null)
    } catch (error) {
      this.#scope.use(logger).debug('没能记下当前时间', error)
    }
  }
}

export const clock = accountService('clock', (scope) => new Clock(scope))
