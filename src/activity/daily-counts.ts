import { configuration } from '../core/config.ts'
import { accountService } from '../core/scope.ts'
import { coreSettings } from '../core/settings.ts'
import { dayInZone } from '../core/time.ts'
import { clock } from '../store/clock.ts'
import { defineTables } from '../store/database.ts'

const countTables = defineTables('quotas', [
  `CREATE TABLE daily_counts (
     day TEXT NOT NULL,
     quota TEXT NOT NULL,
     subject TEXT NOT NULL,
     used INTEGER NOT NULL,
     PRIMARY KEY (day, quota, subject)
   ) STRICT, WITHOUT ROWID`,
])

/** How much of something each person has used today, in the configured zone and across all accounts. */
export const dailyCounts = accountService('daily counts', (scope) => {
  const db = scope.use(countTables)
  const time = scope.use(clock)
  const today = (now = Date.now()) => dayInZone(now, scope.use(configuration).read(coreSettings).timezone)
  return {
    used(quota: string, subject: string): number {
      const sql = 'SELECT used FROM daily_counts WHERE day = ? AND quota = ? AND subject = ?'
      return db.get<{ used: number }>(sql, today(), quota, subject)?.used ?? 0
    },
    add(quota: string, subject: string, amount: number): void {
      db.run('DELETE FROM daily_counts WHERE day < ?', today(time.forRetention()))
      const sql = 'INSERT INTO daily_counts VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET used = used + excluded.used'
      db.run(sql, today(), quota, subject, amount)
    },
  }
})
