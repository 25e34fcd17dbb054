import { expect, onTestFinished, test } from 'vitest'
import { doors, testApp } from '../../test/support/app.ts'
import { createLogger } from '../core/log.ts'
import { Scope } from '../core/scope.ts'
import { maskSecrets } from '../core/secrets.ts'
import { openAccount } from '../host/account.ts'
import { database, openDatabase } from '../store/database.ts'
import { qqAccount } from './account.ts'
import { lookUpIn } from './backend.ts'
import { EventBus } from './bus.ts'
import { groupChat } from './chat.ts'
import { messageIds } from './message-ids.ts'
import { onebotConnection } from './onebot/protocol.ts'
import { QQ } from './qq.ts'
import { textSegment } from './segments.ts'

test('a back end with only the required operations speaks, and what it lacks is unsupported by name', async () => {
  const sent = []
  let opened = 0
  const operations = {
    getLogin: async () => ({ user_id: 7, nickname: '小机' }),
    findMember: async (_handle, _groupId, userId) => ({ userId, role: 'owner' }),
    prepareMessage: async (_handle, chat, segments) => async (answers) => sent.push({ chat, segments, answers }),
  }
  const backend = {
    hearsEvents: false,
    operations: lookUpIn(operations, () => undefined),
    identify: async () => ({ label: '极简', has: (name) => name === 'group messages', answersBlindly: () => false }),
    close: async () => {},
  }
  const connection = {
    protocol: { key: 'least' },
    address: 'least',
    timeoutMs: 1000,
    open: async () => ++opened && backend,
  }
  const app = await testApp()
  const account = openAccount(app.root, { connection, writeAudit() {} })
  const { run, text } = doors(account)
  expect(opened).toBe(0)

  const here = groupChat(300001)
  const qq = new QQ(account.use(qqAccount), undefined, { answers: { id: 42, chat: here } })
  await qq.send(here, [textSegment('早')])
  await run('send_group_message', { group_id: 300001, message: '好' })
  expect(sent).toEqual([
    { chat: here, segments: [textSegment('早')], answers: 42 },
    { chat: here, segments: [textSegment('好')], answers: undefined },
  ])
  await expect(qq.api.kick(300001, 20003)).rejects.toMatchObject({ kind: 'unsupported', class: 'unsupported' })
  expect(await qq.api.listGroupRequests()).toEqual([])
  for (const name of ['send_like', 'get_group_files', 'send_dice']) {
    expect(await text(name, { group_id: 300001, user_id: 20003 })).toMatch(new RegExp(`unsupported.*${name}.*极简`))
  }
  expect(await text('tool_search', { query: '点赞' })).not.toContain('send_like')
  expect(opened).toBe(1)
})

test('recorders hear an event first, and a listener that throws or rejects stops no other', async () => {
  const [logged, heard] = [[], []]
  const bus = new EventBus(createLogger((line) => logged.push(line)))
  bus.on('notice', () => JSON.parse('thrown'))
  bus.on('notice', () => Promise.reject(new Error('rejected')))
  bus.on('notice', () => heard.push('any notice'))
  bus.on('poke', () => heard.push('poke'))
  bus.on('join', () => heard.push('join'))
  bus.on('poke', () => heard.push('gone'))()
  bus.record('poke', () => void heard.push('recorder'))
  bus.emit('notice', { type: 'notice', kind: 'poke' })
  expect(heard).toEqual(['recorder', 'any notice', 'poke'])
  await expect.poll(() => logged).toEqual([expect.stringContaining('SyntaxError'), expect.stringContaining('rejected')])
})

test('a message id is above OneBot’s, the same on every connection to the home, and never issued again', async () => {
  const { root } = await testApp()
  function connect() {
    const scope = new Scope(root)
    scope.provide(database, openDatabase(scope))
    onTestFinished(() => scope.close())
    return { scope, ids: scope.use(messageIds) }
  }
  const [first, second] = [connect(), connect()]
  const issued = [
    first.ids.idOf(10001, 'milky:group:1:42'),
    second.ids.idOf(10002, 'milky:group:1:42'),
    second.ids.idOf(10001, 'milky:group:2:42'),
  ]
  expect(second.ids.idOf(10001, 'milky:group:1:42')).toBe(issued[0])
  expect(issued.map((id) => first.ids.keyOf(10001, id))).toEqual(['milky:group:1:42', undefined, 'milky:group:2:42'])
  expect(first.ids.keyOf(10001, 1)).toBeUndefined()

  first.ids.retire(10001, 'milky:group:2:')
  await Promise.all([first.scope.close(), second.scope.close()])
  const { ids } = connect()
  expect([ids.find(10001, 'milky:group:1:42'), ids.keyOf(10001, issued[2])]).toEqual([issued[0], undefined])
  issued.push(ids.idOf(10001, 'milky:group:2:42'))
  expect(new Set(issued).size).toBe(4)
  expect(Math.min(...issued)).toBeGreaterThan(2 ** 32)
})

test('a token is masked before its connection has been opened', () => {
  onebotConnection({ ws_url: 'ws://127.0.0.1:1/?access_token=token-in-the-url', access_token: 'token-in-the-entry' })
  expect(maskSecrets('token-in-the-url token-in-the-entry')).toBe('*** ***')
})
