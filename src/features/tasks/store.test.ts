import { existsSync, mkdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { testScope } from '../../../test/support/scope.ts'
import { tasks } from './tasks.ts'

const inGroup = (id, userId = 20003) => ({
  chat: { type: 'group', id },
  creator: { userId },
  isPrivate: false,
  goal: '汇总',
})

test('lists newest first, by chat, creator and status', () => {
  const store = testScope().use(tasks)
  for (const task of [inGroup(1), inGroup(2), inGroup(1, 20004)]) store.add(task, '开始')
  const ids = (query?) => store.list(query).tasks.map(({ id }) => id)
  expect([store.cancel(1), store.cancel(1), store.cancel(9)]).toEqual([true, false, false])
  expect(ids()).toEqual([3, 2, 1])
  expect(ids({ chat: { type: 'group', id: 1 }, userId: 20003 })).toEqual([1])
  expect(store.list({ statuses: ['queued'], limit: 1, offset: 1 })).toMatchObject({ total: 2, tasks: [{ id: 2 }] })
})

test('a late ending neither revives a cancelled task nor drops input that it has not read', () => {
  const store = testScope().use(tasks)
  const [cancelled, appended] = [1, 2].map(() => store.add(inGroup(1), '开始'))
  for (const id of [cancelled, appended]) {
    store.begin(id)
    store.takeInbox(id)
  }
  store.cancel(cancelled)
  store.append(appended, '再加一列', true)
  for (const id of [cancelled, appended]) store.end(id, { status: 'done', report: '好了' })
  expect(store.find(cancelled).status).toBe('cancelled')
  expect(store.find(appended)).toMatchObject({ status: 'queued', isPrivate: true })
  expect(store.takeInbox(appended)).toBe('再加一列')
})

test('old tasks go with their folders, unless they are still to run', () => {
  const store = testScope().use(tasks)
  const [old, queued] = [1, 2].map(() => store.add(inGroup(1), '开始', (path) => mkdirSync(path, { recursive: true })))
  store.takeInbox(old)
  store.cancel(old)
  store.forgetIdleSince(Date.now() + 1000)
  expect([store.find(old), store.transcript(old), existsSync(store.folderOf(old))]).toEqual([undefined, [], false])
  expect(existsSync(store.folderOf(queued))).toBe(true)
})
