import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { onTestFinished, vi } from 'vitest'
import { parse } from 'yaml'
import { foldersOf } from '../../src/core/home.ts'
import { createLogger, logger } from '../../src/core/log.ts'
import { Scope } from '../../src/core/scope.ts'
import { startHost } from '../../src/host/host.ts'
import { qqAccount } from '../../src/qq/account.ts'
import type { Database } from '../../src/store/database.ts'
import { doors } from './app.ts'
import { catalog } from './catalog.ts'
import { serveEmbeddings } from './embeddings.ts'
import { modelServer } from './model-server.ts'
import { testSimulator } from './simulator.ts'
import { temporaryFolder } from './temporary.ts'

/** A home as the release with that format left it. Its databases are dumps, made at `RECORDED_AT`. */
export const storedHome = (format: number) => join(import.meta.dirname, `../fixtures/home-v${format}`)
export const RECORDED_AT = Date.parse('2027-01-01T02:00Z')

/** Stops the clock at that time, for the rest of the test. */
export function setDate(now: number) {
  vi.useFakeTimers({ toFake: ['Date'], now })
  onTestFinished(() => void vi.useRealTimers())
}

/** By their paths in a home. */
export const dumpsOf = (fixture: string) => ({
  'data/baibao.db': join(fixture, 'baibao.sql'),
  'data/cache/knowledge.db': `${fixture}-knowledge.sql`,
})

function load(dumpFile: string, path: string) {
  // The dump writes to the full-text indexes' own tables.
  const db = new DatabaseSync(path, { defensive: false })
  db.exec(`PRAGMA journal_mode = WAL; BEGIN; ${readFileSync(dumpFile, 'utf8')}; COMMIT`)
  return db
}

/** A copy of a fixture's `home/` that points at new servers. With `isNew` it has no databases yet. */
export async function copyOf(fixture: string, { isNew = false } = {}) {
  const [sim, official] = [await testSimulator(), await testSimulator({ qq: 'qq_official' })]
  // The stored reminder is the owner's, and would stop if they had left the group.
  sim.world.addMember(300001, sim.world.person(20001))
  const milky = await testSimulator({ qq: 'milky', selfId: 10002 })
  const [model, home] = [await modelServer(), temporaryFolder()]
  serveEmbeddings(model).dimensions = 8
  cpSync(join(fixture, 'home'), home, { recursive: true })
  const { configFile } = foldersOf(home)
  const config = readFileSync(configFile, 'utf8')
    .replace('ws://onebot.invalid', sim.wsUrl)
    .replace('http://official.invalid', official.httpUrl)
    .replace('http://model.invalid', model.url)
    .replace('http://milky.invalid', milky.httpUrl)
  writeFileSync(configFile, config)
  for (const [path, dumpFile] of isNew ? [] : Object.entries(dumpsOf(fixture))) {
    mkdirSync(dirname(join(home, path)), { recursive: true })
    load(dumpFile, join(home, path)).close()
  }
  const { panel, mcp_tokens } = parse(config)
  return { sim, milky, official, model, home, panelToken: panel.token, mcpToken: mcp_tokens[0].token }
}

/** A host in this process, on such a copy. `account` is the first. */
export async function hostOnCopy(fixture: string, options?: { isNew?: boolean }) {
  const copy = await copyOf(fixture, options)
  const [root, logged] = [new Scope(), [] as string[]]
  root.provide(
    logger,
    createLogger((line) => logged.push(line), 'warn'),
  )
  onTestFinished(() => root.close())
  const { accounts, url } = await startHost(root, copy.home, catalog)
  await Promise.all(accounts.active.map((each) => each.use(qqAccount).selfId()))
  return { ...copy, ...doors(accounts.find()), accounts, url, logged }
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

/** Tables, and columns, that any run of the host changes. */
const MOVING =
  /^(migrations|sqlite_|clock|outages|index_residue|activity\.(calls|failures)|model_usage\.(requests|input)|message_days\.last|\w+_embedding)/

/** The rows of a fixture's main database that `file` no longer has, with every value as it was. */
export function rowsMissingFrom(file: string, fixture: string) {
  const db = load(join(fixture, 'baibao.sql'), ':memory:')
  try {
    db.prepare('ATTACH ? AS now').run(file)
    const names = (sql: string, ...values: string[]): string[] =>
      db
        .prepare(sql)
        .all(...values)
        .map(({ name }: Row) => name)
    return names("SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'").flatMap((table) => {
      const columns = names("SELECT name FROM pragma_table_info(?, 'main')", table)
        .filter((column) => !MOVING.test(`${table}.${column}`))
        .map((column) => `\`${column}\``)
      const sql = `SELECT ${columns} FROM main.${table} EXCEPT SELECT ${columns} FROM now.${table}`
      return columns.length === 0
        ? []
        : db
            .prepare(sql)
            .all()
            .map((row: object) => ({ table, ...row }))
    })
  } finally {
    db.close()
  }
}
