import { expect, test } from 'vitest'
import { testApp } from '../../../test/support/app.ts'
import { modelServer } from '../../../test/support/model-server.ts'
import { checkModels } from './models.ts'

test('tries each model by itself, so that a fallback hides nothing', async () => {
  const model = await modelServer()
  const providers = { stale: { ...model.provider(), api_key: 'sk-expired-key' }, good: model.provider('gemini') }
  const models = { providers, chat: ['stale/a', 'good/b'], embedding: ['stale/c'] }
  const findings = await checkModels(await testApp({ config: { models } }))
  expect(findings).toMatchObject([
    { status: 'fail', detail: expect.stringMatching(/stale\/a：HTTP 401[\s\S]*api_key/) },
    { status: 'pass', detail: expect.stringContaining('good/b') },
    { status: 'fail', detail: expect.stringMatching(/stale\/c：HTTP 404/) },
  ])
})
