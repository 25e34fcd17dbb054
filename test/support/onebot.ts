import { onTestFinished } from 'vitest'
import { createLogger } from '../../src/core/log.ts'
import { QQAccount } from '../../src/qq/account.ts'
import type { Connection } from '../../src/qq/onebot/settings.ts'
import { QQ } from '../../src/qq/qq.ts'

/** baibao's OneBot client alone, closed when the test ends. */
export function testClient(
  connection: Connection,
  pace = { chat_interval_ms: 0, account_interval_ms: 0, max_queued: 100 },
) {
  const logged: string[] = []
  const events: unknown[] = []
  const client = new QQAccount({ connection, pace: () => pace, log: createLogger((line) => logged.push(line)) })
  client.events.on((event) => events.push(event))
  onTestFinished(() => client.close())
  return { client, qq: new QQ(client), events, logged }
}

/** What a promise rejects with. It is a mistake for it to resolve. */
export const failureOf = (promise: Promise<unknown>) =>
  promise.then(
    (value) => Promise.reject(new Error(`expected a failure, got ${JSON.stringify(value)}`)),
    (failure) => failure,
  )
