import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { temporaryFolder } from '../../test/support/temporary.ts'
import { Database } from './database.ts'

const STEPS = ['CREATE TABLE notes (text TEXT)', 'ALTER TABLE notes ADD COLUMN stars INTEGER DEFAULT 0']

function open(path = join(temporaryFolder(), 'test.db')) {
  const db = new Database(path)
  onTestFinished(() => db.close())
  return { db, path }
}

test('a later release adds its steps and keeps the rows', () => {
  const { db, path } = open()
  db.migrate('notes', STEPS.slice(0, 1))
  db.run('INSERT INTO notes VALUES (?)', '你好')
  const later = open(path).db
  later.migrate('notes', STEPS)
  expect(later.all('SELECT * FROM notes')).toEqual([{ text: '你好', stars: 0 }])
  expect(() => db.migrate('notes', STEPS.slice(0, 1))).toThrow('更新版本')
})

test('a file that cannot be opened is named, with what to do', () => {
  expect(() => open(temporaryFolder())).toThrow(expect.objectContaining({ kind: 'config', hint: expect.any(String) }))
})

test('a step that fails leaves nothing half done', () => {
  const { db } = open()
  expect(() => db.migrate('notes', [STEPS[0], 'NOT SQL'])).toThrow()
  db.migrate('notes', STEPS)
  expect(db.all('SELECT * FROM migrations')).toEqual([{ feature: 'notes', version: 2 }])
})

test('tables that were first used inside a transaction outlast its failure', () => {
  const { db } = open()
  const failing = () => {
    db.migrate('notes', STEPS)
    db.run("INSERT INTO notes (text) VALUES ('lost')")
    db.run('NOT SQL')
  }
  expect(() => db.transaction(() => db.transaction(failing))).toThrow('syntax')
  expect(db.all('SELECT * FROM notes')).toEqual([])
})

test('an inner transaction rolls back alone', () => {
  const { db } = open()
  db.migrate('notes', STEPS)
  db.transaction(() => {
    db.run("INSERT INTO notes (text) VALUES ('kept')")
    expect(() =>
      db.transaction(() => db.run("INSERT INTO notes (text) VALUES ('lost')") && db.run('NOT SQL')),
    ).toThrow()
  })
  expect(db.all('SELECT text FROM notes')).toEqual([{ text: 'kept' }])
})

test('a file from a newer version is refused untouched', () => {
  const { db, path } = open()
  db.run('PRAGMA user_version = 999')
  db.close()
  const before = readFileSync(path)
  expect(() => new Database(path)).toThrow(expect.objectContaining({ kind: 'config' }))
  expect(readFileSync(path).equals(before)).toBe(true)
})

test('a file that is no database is named', () => {
  const path = join(temporaryFolder({ 'test.db': 'not a database, but long enough to be read as one' }), 'test.db')
  expect(() => new Database(path)).toThrow(path)
})

test('deleted text leaves the disk once a reader that held the log has gone', async () => {
  const { db, path } = open()
  const isOnDisk = () => [path, `${path}-wal`].some((file) => readFileSync(file).includes('秘密'))
  db.migrate('notes', STEPS)
  db.run("INSERT INTO notes (text) VALUES ('秘密')")
  const reader = open(path).db
  reader.run('BEGIN')
  reader.all('SELECT * FROM notes')
  db.run('DELETE FROM notes')
  db.emptyLog()
  expect(isOnDisk()).toBe(true)
  reader.run('COMMIT')
  await expect.poll(isOnDisk, { timeout: 10_000 }).toBe(false)
})
