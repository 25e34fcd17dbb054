import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { onTestFinished } from 'vitest'
import { foldersOf } from '../../src/core/home.ts'
import { createLogger, logger } from '../../src/core/log.ts'
import { Scope } from '../../src/core/scope.ts'
import { startHost } from '../../src/host/host.ts'
import { qqAccount } from '../../src/qq/account.ts'
import { pipeline } from '../../src/runtime/pipeline.ts'
import type { Database } from '../../src/store/database.ts'
import { OWNER } from './app.ts'
import { catalog } from './catalog.ts'
import { modelServer } from './model-server.ts'
import { testSimulator } from './simulator.ts'
import { temporaryFolder } from './temporary.ts'

/** A host on a copy of a fixture's `home/`, with the database that `sql` makes, or else a new one. */
export async function hostOnCopy(fixture: string, sql?: string) {
  const [sim, model, home] = [await testSimulator(), await modelServer(), temporaryFolder()]
  const { configFile, databaseFile } = foldersOf(home)
  cpSync(join(fixture, 'home'), home, { recursive: true })
  const config = readFileSync(configFile, 'utf8')
  writeFileSync(configFile, config.replace('ws://onebot.invalid', sim.wsUrl).replace('http://model.invalid', model.url))
  if (sql) {
    // The dump writes to the full-text indexes' own tables.
    const db = new DatabaseSync(databaseFile, { defensive: false })
    db.exec(`BEGIN; ${sql}; COMMIT`)
    db.close()
  }

  const [root, logged] = [new Scope(), [] as string[]]
  root.provide(
    logger,
    createLogger((line) => logged.push(line), 'warn'),
  )
  onTestFinished(() => root.close())
  const account = (await startHost(root, home, catalog)).accounts.find()
  await account.use(qqAccount).selfId()
  const run = (name: string, args: unknown = {}, caller = OWNER) => account.use(pipeline).run(name, args, caller)
  return { sim, model, home, account, logged, run }
}

type Row = Record<'name' | 'type' | 'sql' | 'row', string>

export const tablesOf = (db: Database) =>
  db.all<Row>("SELECT name, type FROM pragma_table_list WHERE schema = 'main' ORDER BY name")

/** SQL that makes the same database again, with the full-text indexes as they are. */
export function dump(db: Database) {
  const tables = tablesOf(db).filter(({ name, type }) => type !== 'virtual' && !name.endsWith('_schema'))
  const shadows = tables.filter(({ type }) => type === 'shadow').map(({ name }) => name)
  const schema = db.all<Row>("SELECT name, sql FROM sqlite_schema WHERE sql NOT NULL AND name != 'sqlite_sequence'")
  const rowsOf = ({ name }: Row) => {
    const values = db.all<Row>('SELECT name FROM pragma_table_info(?)', name).map((column) => `quote("${column.name}")`)
    const rows = db.all<Row>(`SELECT concat_ws(', ', ${values}) AS row FROM "${name}"`)
    return rows.map(({ row }) => `INSERT OR REPLACE INTO ${name} VALUES (${row})`)
  }
  // Inserting rows fills this table too, so it is emptied and written last.
  const counters = tables.filter(({ name }) => name === 'sqlite_sequence')
  const statements = [
    `PRAGMA user_version = ${db.get<{ user_version: number }>('PRAGMA user_version')?.user_version}`,
    ...schema.filter(({ name }) => !shadows.includes(name)).map(({ sql }) => sql),
    ...tables.filter((table) => !counters.includes(table)).flatMap(rowsOf),
    ...counters.flatMap((table) => [`DELETE FROM ${table.name}`, ...rowsOf(table)]),
  ]
  return `${statements.join(';\n')};\n`
}
