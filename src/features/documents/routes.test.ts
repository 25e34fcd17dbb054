import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testPanel } from '../../../test/panel/support.ts'

test('documents are added and deleted within their folder', async () => {
  const { api, home, text } = await testPanel()
  const rules = { name: '../群规.md', base64: Buffer.from('不许发广告').toString('base64') }
  await api.post('/documents', rules)
  await expect(api.post('/documents', rules)).rejects.toThrow('已经有')
  expect(await text('knowledge', { query: '广告' })).toContain('不许发广告')
  await expect(api.remove('/documents', { name: '../../config.yaml' })).rejects.toThrow('不存在')
  await api.remove('/documents', { name: (await api.get('/documents'))[0].name })
  expect([await api.get('/documents'), existsSync(join(home, 'config.yaml'))]).toEqual([[], true])
})
