import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { speaker, testApp } from '../../../test/support/app.ts'
import { carrying, fileServer, inline, mediaApp, mediaHost, picture } from '../../../test/support/media.ts'

const png = await picture()
const here = { group_id: 300001 }

test('a URL, base64, a data URL and a path all arrive as bytes', async () => {
  const { url } = await fileServer({ '/a.txt': png })
  const { run, home, lastSent } = await mediaApp({ files: { 'data/files/图 库/a.png': png } })
  const absolute = join(home, 'data/files/图 库/a.png')
  const paths = ['图 库/a.png', '图 库\\a.png', 'data/files/图 库/a.png', `"${absolute}"`, pathToFileURL(absolute).href]
  for (const source of [`${url}/a.txt`, inline(png), `data:text/plain;base64,${png.toString('base64')}`, ...paths]) {
    await run('send_image', { url: source, ...here })
    expect(lastSent().segments).toEqual([{ type: 'image', data: { file: inline(png) } }])
  }
})

test('nothing outside the files folder can be sent, by a member or by the owner', async () => {
  const { sim, text, home } = await testApp({ files: { 'data/files/a.png': png } })
  const config = join(home, 'config.yaml')
  symlinkSync(home, join(home, 'data/files/link'), 'junction')
  for (const url of [
    pathToFileURL(config).href,
    config,
    '../../config.yaml',
    '..\\..\\config.yaml',
    'link/config.yaml',
  ]) {
    for (const userId of [20003, 20001]) {
      expect(await text('send_image', { url }, speaker(userId)), url).toMatch(/^\[失败:denied\]/)
    }
  }
  for (const url of ['a.png', './a.png', 'config.yaml']) {
    expect(await text('send_image', { url }, speaker(20003))).toMatch(/^\[失败:denied\]/)
  }
  expect(sim.sent).toEqual([])
})

test('a local file waits for the owner, is named without the host’s path, and makes the turn private', async () => {
  const { run, home } = await testApp({ files: { 'data/files/a.png': png } })
  const owner = speaker(20001)
  await run('send_image', { url: 'a.png' }, owner)
  expect(owner.turn.questions[0]).toContain('本地文件 a.png')
  expect(owner.turn.questions[0]).not.toContain(home)
  expect(owner.turn.privacy.isPrivate).toBe(true)
})

test('after a private read a URL is shown whole and not fetched unless confirmed; bytes are summed up', async () => {
  const { url, hits } = await fileServer({})
  const { text } = await mediaApp()
  const owner = speaker(20001, { answer: false })
  owner.turn.privacy.markPrivate()
  expect(await text('send_image', { url: `${url}/x?secret=1` }, owner)).toMatch(/^\[失败:denied\]/)
  await text('send_image', { base64: png.toString('base64'), group_id: 300002 }, owner)
  expect(owner.turn.questions[0]).toContain(`${url}/x?secret=1`)
  expect(owner.turn.questions[1]).toContain(`${png.length} 字节 的数据`)
  expect(hits).toEqual([])
})

test('a loopback address is denied before any connection', async () => {
  const { url, hits } = await fileServer({ '/a': png })
  const { text } = await testApp()
  expect(await text('send_image', { url: `${url}/a`, ...here })).toMatch(/^\[失败:denied\]/)
  expect(await text('get_file', { file_id: `${url}/a` })).toMatch(/^\[失败:denied\]/)
  expect(await text('look', { file: `${url}/a` })).toMatch(/^\[失败:denied\]/)
  expect(hits).toEqual([])
})

test('a received image is a member’s to use only in the chat where it was seen', async () => {
  const { run, text, hear, lastSent } = await mediaHost()
  const { file } = (await hear([carrying('image', png)])).segments[0].data
  await run('send_image', { url: file }, speaker(20004))
  expect(lastSent().bytes).toEqual(png)
  expect(await text('send_image', { url: file }, speaker(20004, { groupId: 300002 }))).toMatch(/^\[失败:denied\]/)

  await run('send_image', { url: file }, speaker(20001, { groupId: 300002 }))
  expect(lastSent().chat).toEqual({ type: 'group', id: 300002 })
})

test('bad content is refused with its cause', async () => {
  const { url } = await fileServer({ '/page': '<html></html>', '/big': Buffer.alloc(1024 * 1024 + 1) })
  const { text, sim } = await mediaApp({ config: { media: { max_media_mb: 1 } } })
  const send = (args) => text('send_image', { ...args, ...here })
  expect(await send({ url: `${url}/page` })).toMatch(/^\[失败:param\] 这不是图片，它的内容是网页/)
  expect(await send({ url: `${url}/gone` })).toMatch(/^\[失败:service\].*404/)
  expect(await send({ url: `${url}/big` })).toMatch(/^\[失败:limit\]/)
  expect(await send({ base64: '不是' })).toContain('不是有效的 base64')
  expect(await send({ url: inline(png), user_id: 20003 })).toContain('只能填一个')
  expect(await send({})).toContain('要填且只填一个')
  expect(sim.sent).toEqual([])
})
