import { readdirSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testApp } from '../../test/support/app.ts'
import { DAY } from '../core/time.ts'
import { mediaCache } from './cache.ts'

test('the cache keeps to its size and its days, dropping the oldest', async () => {
  const { account, home } = await testApp({ config: { media: { cache_mb: 1, cache_days: 2 } } })
  const cache = account.use(mediaCache)
  const folder = join(home, 'data/cache/media')
  const age = (days) => {
    const then = new Date(Date.now() - days * DAY)
    for (const name of readdirSync(folder)) utimesSync(join(folder, name), then, then)
  }
  const held = async () => Promise.all(['old', 'new'].map(async (key) => (await cache.get(key)) !== undefined))

  await cache.set('old', Buffer.alloc(600_000))
  age(1)
  await cache.set('new', Buffer.alloc(600_000))
  expect(await held()).toEqual([false, true])
  age(3)
  await cache.sweep()
  expect(await held()).toEqual([false, false])
})
