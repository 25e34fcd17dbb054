import { onTestFinished } from 'vitest'
import { hasHome } from '../../src/core/home.ts'
import { createLogger, logger } from '../../src/core/log.ts'
import { Scope } from '../../src/core/scope.ts'
import { QQAccount } from '../../src/qq/account.ts'
import { OneBotBackend } from '../../src/qq/onebot/backend.ts'
import { onebotConnection } from '../../src/qq/onebot/protocol.ts'
import type { OneBotEntry } from '../../src/qq/onebot/settings.ts'
import { QQ } from '../../src/qq/qq.ts'

/** baibao's OneBot client alone, closed when the test ends. */
export function testClient(
  entry: OneBotEntry,
  pace = { chat_interval_ms: 0, account_interval_ms: 0, max_queued: 100 },
) {
  const logged: string[] = []
  const events: unknown[] = []
  const scope = new Scope()
  scope.provide(hasHome, false)
  scope.provide(
    logger,
    createLogger((line) => logged.push(line)),
  )
  // Opened at once, so that a test can reach the link.
  const connection = { ...onebotConnection(entry), open: async () => backend }
  const client = new QQAccount(scope, { connection, pace: () => pace })
  const backend: OneBotBackend = new OneBotBackend(entry, client)
  for (const name of ['message', 'notice', 'request'] as const) client.events.on(name, (event) => events.push(event))
  onTestFinished(() => Promise.all([client.close(), backend.close()]).then(() => {}))
  return { client, link: backend.link, qq: new QQ(client), bot: backend.actions(), events, logged }
}

/** What a promise rejects with. It is a mistake for it to resolve. */
export const failureOf = (promise: Promise<unknown>) =>
  promise.then(
    (value) => Promise.reject(new Error(`expected a failure, got ${JSON.stringify(value)}`)),
    (failure) => failure,
  )
