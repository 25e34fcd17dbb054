import { expect, test } from 'vitest'
import { testApp } from '../../test/support/app.ts'
import { openAccount } from '../host/account.ts'
import { defineTables } from '../store/database.ts'
import { accountId } from './account-id.ts'
import { onebotConnection } from './onebot/protocol.ts'

const notes = defineTables('notes', ['CREATE TABLE notes (self_id INTEGER)'])

test('rows stored before any account connected pass to the first, which is remembered while OneBot is down', async () => {
  const { sim, root, account } = await testApp()
  account.use(notes).run('INSERT INTO notes VALUES (?)', account.use(accountId).known)
  expect(await account.use(accountId).resolve()).toBe(10001)
  expect(account.use(notes).all('SELECT self_id FROM notes')).toEqual([{ self_id: 10001 }])

  await sim.close()
  const later = openAccount(root, { connection: onebotConnection({ ws_url: sim.wsUrl }), writeAudit() {} })
  expect(await later.use(accountId).resolve()).toBe(10001)
})
