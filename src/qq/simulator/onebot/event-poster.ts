import { createHmac } from 'node:crypto'
import type { Disposer } from '../../../core/scope.ts'
import { SECOND } from '../../../core/time.ts'
import type { Qq } from './qq.ts'

const LONGEST_QUEUE = 1000
const PATIENCE = 5 * SECOND

/** Posts every event in order. As with the real ones, an event that the receiver does not take is lost. */
export function postEvents(qq: Qq, url: string, secret?: string): Disposer {
  let queue = Promise.resolve()
  let waiting = 0
  let stopped = false

  const post = async (body: string) => {
    const headers = {
      'content-type': 'application/json',
      'x-self-id': String(qq.selfId),
      ...(secret && { 'x-signature': `sha1=${createHmac('sha1', secret).update(body).digest('hex')}` }),
    }
    const signal = AbortSignal.timeout(PATIENCE)
    const response = await fetch(url, { method: 'POST', headers, body, signal, redirect: 'manual' })
    await response.body?.cancel()
  }

  const unsubscribe = qq.onEvent.on((event) => {
    if (waiting >= LONGEST_QUEUE) return
    const body = JSON.stringify(event)
    waiting++
    queue = queue.then(async () => {
      if (!stopped) await post(body).catch(() => {})
      waiting--
    })
  })
  return () => {
    stopped = true
    unsubscribe()
  }
}
