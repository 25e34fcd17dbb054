import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { describe, expect, test } from 'vitest'
import { speaker } from '../../../test/support/app.ts'
import { animation, carrying, DIALECTS, inline, mediaApp, mediaHost, picture } from '../../../test/support/media.ts'
import { modelServer } from '../../../test/support/model-server.ts'
import { contentName } from '../../qq/simulator/media.ts'

const png = await picture()
const other = await picture('jpeg', { width: 64 })

async function seeing(options = {}) {
  const model = await modelServer()
  const models = { providers: { main: model.provider() }, vision: ['main/scripted'] }
  return { model, ...(await mediaHost({ ...options, config: { models } })) }
}

const shownTo = ({ raw }) => Buffer.from(/base64,([^"]+)/.exec(raw)[1], 'base64')

describe.each(DIALECTS)('on %s', (dialect) => {
  test('without a vision model, look and ocr_image read the text, and look says so', async () => {
    const { sim, run, hear } = await mediaHost({ dialect })
    const { id, segments } = await hear([carrying('image', png)])
    sim.world.media.texts.set(contentName(png, '.jpg'), '第一行\n第二行')
    const member = speaker(20004)
    expect(await run('look', { message: id }, member)).toEqual({
      note: expect.stringContaining('OCR'),
      text: '第一行\n第二行',
    })
    expect(await run('ocr_image', { image: segments[0].data.file }, member)).toEqual({
      text: '第一行\n第二行',
      by: 'QQ OCR',
    })
  })

  test('an expired link is renewed once, and the image is then kept', async () => {
    const { sim, run, hear } = await mediaHost({ dialect })
    const { file } = (await hear([carrying('image', png)])).segments[0].data
    sim.world.media.expireLinks()
    const facts = { format: 'png', width: 40, height: 30, frames: 1, size: png.length }
    expect(await run('get_image_info', { url: file }, speaker(20004))).toEqual(facts)
    sim.world.media.expireLinks()
    expect(await run('get_image_info', { url: file }, speaker(20004))).toEqual(facts)
    expect(sim.received(dialect === 'lagrange' ? 'get_rkey' : 'get_image')).toHaveLength(1)
  })
})

test('an image that cannot be renewed is said to have expired', async () => {
  const { sim, text, hear } = await seeing()
  const { id, segments } = await hear([carrying('image', png)])
  sim.world.media.expireLinks()
  sim.inject({ action: 'get_image', fault: { type: 'refuse', retcode: 100, wording: 'image not found in cache' } })
  expect(await text('look', { message: id })).toMatch(/^\[失败:onebot\] 图片已过期/)
  sim.inject({ action: 'get_image', fault: { type: 'reply', data: { url: segments[0].data.url } } })
  expect(await text('look', { message: id })).toMatch(/^\[失败:onebot\] 图片已过期/)
  expect(sim.received('get_image')).toHaveLength(2)
})

test('an animated GIF named .jpg reaches the model as one JPEG of its frames, once', async () => {
  const { model, run, hear } = await seeing()
  const { id } = await hear([carrying('image', await animation())])
  model.script('三种颜色', '再看一遍')
  expect(await run('look', { message: id }, speaker(20004))).toEqual({ description: '三种颜色' })
  expect(await run('look', { message: id }, speaker(20004))).toEqual({ description: '三种颜色' })
  expect(await sharp(shownTo(model.requests[0])).metadata()).toMatchObject({ format: 'jpeg', width: 120, height: 40 })
  expect(await run('look', { message: id, refresh: true }, speaker(20004))).toEqual({ description: '再看一遍' })
})

test('a picture reaches the model as people see it: upright, and on white where it is clear', async () => {
  const { model, run, hear } = await seeing()
  const shown = async (bytes) => {
    await run('look', { message: (await hear([carrying('image', bytes)])).id })
    return sharp(shownTo(model.requests.at(-1)))
  }
  const turned = await sharp(other).withMetadata({ orientation: 6 }).toBuffer()
  expect(await (await shown(turned)).metadata()).toMatchObject({ width: 30, height: 64 })
  const create = { width: 1, height: 1, channels: 4, background: '#0000' }
  const clear = await sharp({ create }).png().toBuffer()
  expect([...(await (await shown(clear)).raw().toBuffer())]).toEqual([255, 255, 255])
  const phone = await sharp({ create: { ...create, width: 8192, height: 6144, channels: 3 } })
    .jpeg({ optimiseCoding: false })
    .toBuffer()
  expect(await (await shown(phone)).metadata()).toMatchObject({ width: 2090 })
})

test('a format that cannot be decoded is named, and can still be saved', async () => {
  const { run, text, hear, home } = await seeing()
  const heic = Buffer.from('\0\0\0\x18ftypheic\0\0\0\0mif1heic')
  expect(await text('look', { message: (await hear([carrying('image', heic)])).id })).toContain('读不了 heic 格式')
  expect(await run('download_image', { url: inline(heic), filename: 'a.heic' })).toMatchObject({ format: 'heic' })
  expect(readFileSync(join(home, 'data/files/a.heic'))).toEqual(heic)
})

test('a huge picture is refused sooner if it would have to be decoded whole', async () => {
  const { model, text, hear } = await seeing()
  const create = { width: 4000, height: 3100, channels: 3, background: 'red' }
  const interlaced = await sharp({ create }).png({ progressive: true }).toBuffer()
  const { id } = await hear([carrying('image', interlaced)])
  expect(await text('look', { message: id })).toMatch(/^\[失败:limit\].*1200 万像素/)
  expect(model.requests).toEqual([])
})

test('a broken image never reaches the model', async () => {
  const { model, text, hear } = await seeing()
  const { id } = await hear([carrying('image', png.subarray(0, 70))])
  expect(await text('look', { message: id })).toMatch(/^\[失败:param\] 图片已损坏/)
  expect(model.hits).toBe(0)
})

test('look takes the numbered image, the quoted one or the latest, and never another chat’s', async () => {
  const { model, run, text, hear } = await seeing()
  const first = await hear([carrying('image', png), carrying('image', other)])
  const latest = await hear([carrying('image', other)])
  const quoting = await hear([
    { type: 'reply', data: { id: String(first.id) } },
    { type: 'text', data: { text: '这个' } },
  ])
  const shown = async (args, caller) => {
    await run('look', { ...args, refresh: true }, caller)
    return shownTo(model.requests.at(-1))
  }
  expect(await shown({ message: first.id, image: 2 }, speaker(20004))).toEqual(other)
  expect(await shown({}, speaker(20003, { message: quoting }))).toEqual(png)
  expect(await shown({}, speaker(20004))).toEqual(other)
  const burst = { ...quoting, segments: [...quoting.segments, ...latest.segments] }
  expect(await text('look', { message: quoting.id }, speaker(20003, { message: burst }))).toContain('没有图片')
  expect(await text('look', { message: first.id, image: 3 })).toContain('只有 2 个图片')
  expect(await text('look', { message: first.id }, speaker(20004, { groupId: 300002 }))).toMatch(/^\[失败:denied\]/)
  expect(await text('look', {}, speaker(20004, { groupId: 300002 }))).toContain('最近的消息里没有图片')
})

test('SnowLuma is handed no outside image to read; a vision model stands in', async () => {
  const plain = await mediaApp()
  expect(await plain.text('ocr_image', { image: inline(png) })).toMatch(/^\[失败:unsupported\]/)
  expect(plain.sim.received('ocr_image')).toEqual([])
  const { model, run } = await seeing()
  model.script('图里的字')
  expect(await run('ocr_image', { image: inline(png) })).toEqual({ text: '图里的字', by: '看图模型' })
})

test.each(['napcat', 'llonebot'])('the parse tools list what a message carries on %s', async (dialect) => {
  const { run, hear } = await mediaHost({ dialect })
  const shop = { type: 'mface', data: { emoji_id: 'abcd', emoji_package_id: 7, key: 'k', summary: '[好]' } }
  const { id } = await hear([carrying('image', png), carrying('video', other), shop])
  const listed = { file: expect.any(String), url: expect.stringMatching(/^http/) }
  const member = speaker(20004)
  expect((await run('parse_image', {}, member)).images).toMatchObject([listed, listed])
  expect(await run('parse_video', {}, member)).toMatchObject({ message_id: id, videos: [listed] })
  expect((await run('parse_mface', { message_id: id })).stickers).toMatchObject([
    { emoji_id: 'abcd', emoji_package_id: '7', key: 'k' },
  ])
})

test('parse_image and download_image return the picture; only the owner may save it', async () => {
  const { run, text, home } = await mediaApp()
  expect((await run('parse_image', { image_url: inline(png), to_base64: true })).image.bytes).toEqual(png)
  expect((await run('download_image', { url: inline(png) }, speaker(20004))).image.bytes).toEqual(png)
  const saving = { url: inline(png), filename: '图/a.png' }
  expect(await text('download_image', saving, speaker(20004))).toMatch(/^\[失败:denied\]/)
  expect(await run('download_image', saving)).toMatchObject({ path: '图/a.png' })
  expect(readFileSync(join(home, 'data/files/图/a.png'))).toEqual(png)
  expect(await text('download_image', saving)).toContain('已经存在')
})

test.each(DIALECTS)('the bot’s own picture can be looked at again on %s', async (dialect) => {
  const { model, run } = await seeing({ dialect })
  const { message_id } = await run('send_image', { url: inline(png) }, speaker(20004))
  await run('save_emoji', { image_url: inline(other) })
  await run('send_saved_emoji', {}, speaker(20004))
  for (const args of [{}, { message: message_id }]) {
    await run('look', { ...args, refresh: true }, speaker(20004))
    expect(shownTo(model.requests.at(-1))).toEqual(png)
  }
})

test('a picture that was sent as a file is not passed over for another', async () => {
  const { model, run, hear } = await seeing()
  const { id } = await hear([carrying('file', other, { name: '原图.JPG', file_id: 'as-file' })])
  await hear([carrying('image', png)])
  const message = await hear([{ type: 'reply', data: { id: String(id) } }])
  await run('look', {}, speaker(20003, { message }))
  expect(shownTo(model.requests[0])).toEqual(other)
  expect((await run('parse_image', { message_id: id })).images).toMatchObject([{ file: 'as-file' }])
})
