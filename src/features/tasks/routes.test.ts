import { expect, test } from 'vitest'
import { finishedTask } from '../../../test/panel/full-house.ts'
import { testPanel } from '../../../test/panel/support.ts'
import { hasBubblewrap, splitModel } from '../../../test/support/tasks.ts'

test('a task’s file is only ever a download', async () => {
  const { api, account } = await testPanel()
  const id = await finishedTask(account, '报表.html', '<b>粗</b>')
  const found = async (filter) => (await api.get('/tasks', filter)).rows.length
  expect([
    await found({ query: '销售' }),
    await found({ query: '报名' }),
    await found({ place: 'user:20003' }),
  ]).toEqual([1, 0, 0])
  const [file] = (await api.get('/tasks')).rows[0].files
  const { text, headers } = await api.ask('GET', '/tasks/file', { id, file: file.id })
  expect([text, headers.get('content-type')]).toEqual(['<b>粗</b>', 'application/octet-stream'])
  expect(headers.get('content-disposition')).toMatch(new RegExp(`^attachment;.*${encodeURIComponent('报表')}`))
  await expect(api.get('/tasks/file', { id: id + 1, file: file.id })).rejects.toThrow('不存在')
})

test.skipIf(!hasBubblewrap)('an ended task is continued, and a running one is not', async () => {
  const { api, account, model } = await testPanel({ config: { tasks: { sandbox: 'bubblewrap' } } })
  const { work, worked } = splitModel(model)
  work(() => new Promise(() => {}))
  const id = await finishedTask(account, '报表.csv', 'a,b')
  await api.post('/tasks/continue', { id, text: '再加一列' })
  await expect.poll(() => worked[0]?.last, { timeout: 10_000 }).toContain('再加一列')
  await expect(api.post('/tasks/continue', { id })).rejects.toThrow('正在运行')
})
