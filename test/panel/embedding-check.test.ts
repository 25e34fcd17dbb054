import { expect, test } from 'vitest'
import { serveEmbeddings } from '../support/embeddings.ts'
import { testPanel } from './support.ts'

test('an embedding model is tested before it is saved: working, refusing, failing and hanging', async () => {
  const { api, model, configText } = await testPanel()
  const served = serveEmbeddings(model)
  const listed = { path: ['models', 'embedding'], value: ['main/vectors'] }
  const check = (...more) => api.post('/checks/embedding', { edits: [listed, ...more] })
  expect(await check()).toContain('main/vectors 给出了 64 维')
  for (const status of [401, 500]) {
    served.before = () => ({ status })
    await expect(check()).rejects.toThrow(String(status))
  }
  served.before = () => new Promise(() => {})
  await expect(check({ path: ['models', 'timeout_seconds'], value: 0.05 })).rejects.toThrow(/秒|超时/)
  expect(configText()).not.toContain('main/vectors')
})
