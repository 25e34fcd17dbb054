import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { speaker, testApp } from '../../test/support/app.ts'
import { carrying, mediaHost, picture } from '../../test/support/media.ts'
import { modelServer } from '../../test/support/model-server.ts'
import { database } from '../store/database.ts'
import { mediaCache } from './cache.ts'

test('the cache keeps to its size and its days, dropping the oldest, and keeps no file that it cannot trace', async () => {
  const { account, home } = await testApp({ config: { media: { cache_mb: 1, cache_days: 2 } } })
  const cache = account.use(mediaCache)
  const folder = join(home, 'data/cache/media')
  const held = async () => Promise.all(['old', 'new'].map(async (key) => (await cache.get(key)) !== undefined))

  await cache.set('old', Buffer.alloc(600_000))
  await cache.set('new', Buffer.alloc(600_000))
  expect(await held()).toEqual([false, true])
  expect(readdirSync(folder)).toHaveLength(1)
  writeFileSync(join(folder, 'untraced'), '')
  account.use(database).run('UPDATE cached_media SET time = time - 3 * 86400000')
  await cache.sweep()
  expect(await held()).toEqual([false, false])
  expect(readdirSync(folder)).toEqual([])
})

test('a recalled picture leaves the disk with what the model saw in it, however it was named', async () => {
  const model = await modelServer()
  const models = { providers: { main: model.provider() }, vision: ['main/scripted'] }
  const { sim, run, text, hear, home } = await mediaHost({ config: { models } })
  const files = () => readdirSync(join(home, 'data/cache/media'))
  const ways = [
    ({ id }) => [{ message: id }, speaker(20004)],
    ({ segments }) => [{ file: segments[0].data.file }, speaker(20004)],
    (message) => [{}, speaker(20003, { message })],
    (message) => [{ file: message.segments[0].data.file }, speaker(20003, { message })],
  ]
  const kept = await hear([carrying('image', await picture())])
  await run('look', { message: kept.id })
  const before = files()
  for (const [index, way] of ways.entries()) {
    const message = await hear([carrying('image', await picture('png', { width: 50 + index }))])
    await run('look', ...way(message))
    expect(files()).toHaveLength(4)
    sim.recall(message.id)
    await expect.poll(files).toEqual(before)
    expect(await text('look', { file: message.segments[0].data.file }, speaker(20004))).toContain('[失败:denied]')
  }
})
