import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { closeServer } from '../../src/core/server.ts'
import { testPanel } from './support.ts'

/** Answers every request with `service.status`, or never while that is undefined. */
async function brokenService() {
  const service = { status: undefined, url: '' }
  const server = createServer((_request, response) => service.status && response.writeHead(service.status).end())
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => closeServer(server))
  service.url = `http://127.0.0.1:${server.address().port}`
  return service
}

const timeout_ms = 300
const ENTRIES = {
  onebot: (url) => ({ http_url: url, access_token: 'a-wrong-token', timeout_ms }),
  milky: (url) => ({ url, access_token: 'a-wrong-token', timeout_ms }),
  qq_official: (url) => ({ app_id: '100000001', app_secret: 'a-wrong-one', api_url: url, token_url: url, timeout_ms }),
}

test('a connection of each kind is tested before it is saved: refusing, failing and hanging', async () => {
  const [{ api, configText }, service] = [await testPanel(), await brokenService()]
  for (const [protocol, entryAt] of Object.entries(ENTRIES)) {
    const edits = [{ path: [protocol], value: [entryAt(service.url)] }]
    for (const [status, cause] of [
      [401, /401|令牌|AppSecret/],
      [500, /500/],
      [undefined, /没有(响应|回应|回答)|超时|毫秒|秒内/],
    ]) {
      service.status = status
      await expect(api.post('/checks/connection', { protocol, edits, index: 0 }), protocol).rejects.toThrow(cause)
    }
  }
  expect(configText()).not.toContain(service.url)
})
