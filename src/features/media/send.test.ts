import { randomBytes } from 'node:crypto'
import jsQR from 'jsqr'
import sharp from 'sharp'
import { describe, expect, test } from 'vitest'
import { speaker } from '../../../test/support/app.ts'
import { DIALECTS, hasFont, inline, mediaApp, picture } from '../../../test/support/media.ts'
import { testSimulator } from '../../../test/support/simulator.ts'
import { markdownToPng } from '../../media/markdown.ts'

const png = await picture()
const mp4 = Buffer.concat([Buffer.from('\0\0\0\x18ftypisom\0\0\0\0isommp42'), Buffer.alloc(100)])
const link = 'http://127.0.0.1/page'

async function scan(image) {
  const { data, info } = await sharp(image).ensureAlpha().raw().toBuffer({ resolveWithObject: true })
  return { text: jsQR(new Uint8ClampedArray(data), info.width, info.height)?.data, side: info.width }
}

describe.each(DIALECTS)('on %s', (dialect) => {
  const only = (...dialects) => dialects.includes(dialect)
  const cases = [
    ['send_image', { url: inline(png), message: '[CQ:at,qq=all]' }, { type: 'image', data: { file: inline(png) } }],
    ['send_face', { id: 14 }, { type: 'face', data: { id: '14' } }],
    ['send_dice', {}, { type: 'dice' }],
    ['send_rps', {}, { type: 'rps' }],
    ['send_music', { type: 163, id: 28 }, { type: 'music', data: { type: '163', id: '28' } }],
    [
      'send_music',
      { type: 'custom', url: link, audio: link, image: link, title: '歌' },
      { type: 'music', data: { audio: link } },
    ],
    [
      'send_video',
      { file: inline(mp4), cover: inline(png) },
      !only('go-cqhttp') && { data: { file: inline(mp4), thumb: inline(png) } },
    ],
    [
      'send_mface',
      { emoji_id: 'ab', emoji_package_id: '7' },
      !only('go-cqhttp') && { type: 'mface', data: { emoji_package_id: 7 } },
    ],
    ['send_share', { url: link, title: '题' }, only('snowluma', 'go-cqhttp') && { type: 'share', data: { url: link } }],
    [
      'send_location',
      { lat: 39.9, lon: 116.4 },
      only('snowluma', 'lagrange') && { type: 'location', data: { lat: '39.9' } },
    ],
    ['send_flash_image', { url: inline(png) }, only('go-cqhttp') && { type: 'image', data: { type: 'flash' } }],
    ['send_gift', { user_id: '20004', gift_id: 1 }, false],
  ]

  test('each sender sends its segment, or nothing at all and names an alternative', async () => {
    const { sim, text } = await mediaApp({ dialect })
    for (const [name, args, segment] of cases) {
      const before = sim.sent.length
      const result = await text(name, args, speaker(20003))
      expect(sim.sent.length - before, `${name}: ${result}`).toBe(segment ? 1 : 0)
      if (!segment) expect(result, name).toMatch(/^\[失败:unsupported\].*\n怎么办/)
      else {
        expect(result).toBe(`message_id: ${sim.sent.at(-1).messageId}`)
        expect(sim.sent.at(-1).segments[0], name).toMatchObject(segment)
      }
    }
    expect(sim.sent[0].text).toBe('[CQ:at,qq=all]')
  })
})

test('a card may not point at a private address, and a video must be one', async () => {
  const { sim, text } = await mediaApp({ config: { network: {} } })
  expect(await text('send_share', { url: link, title: '题' }, speaker(20003))).toMatch(/^\[失败:denied\]/)
  const song = { type: 'custom', url: 'file:///config.yaml', audio: link, title: '歌' }
  expect(await text('send_music', song, speaker(20003))).toMatch(/^\[失败:denied\]/)
  expect(await text('send_music', { type: 'qq' }, speaker(20003))).toContain('id：type 是 qq 时必填')
  expect(await text('send_video', { url: inline(png) }, speaker(20003))).toContain('这不是视频')
  expect(sim.sent).toEqual([])
})

test('a video is held to media.max_file_mb', async () => {
  const { text } = await mediaApp({ config: { media: { max_file_mb: 1 } } })
  const file = inline(Buffer.concat([mp4, Buffer.alloc(1024 * 1024)]))
  expect(await text('send_video', { file }, speaker(20003))).toMatch(/^\[失败:limit\].*1 MB/)
})

test('a format that QQ cannot show is converted', async () => {
  const { run, lastSent } = await mediaApp()
  await run('send_image', { url: inline(await picture('tiff')), user_id: 20003 })
  expect(await sharp(lastSent().bytes).metadata()).toMatchObject({ format: 'png', width: 40 })
})

test('after a private read, a picture meant for the group goes to the caller', async () => {
  const { run, lastSent } = await mediaApp()
  const owner = speaker(20001)
  owner.turn.privacy.markPrivate()
  await run('generate_qrcode', { text: '私密' }, owner)
  expect(lastSent().chat).toEqual({ type: 'private', id: 20001 })
})

describe('an image over SnowLuma’s HTTP limit', () => {
  const large = Buffer.concat([png, randomBytes(3_000_000)])
  const arrived = (sim) =>
    sim.world.media.get(sim.world.messages.get(sim.sent[0].messageId).segments[0].data.file).bytes

  test.each([
    ['is streamed over HTTP', false],
    ['goes over the socket to a version that cannot stream', true],
  ])('%s', async (_, isOld) => {
    const sim = await testSimulator()
    if (isOld)
      sim.inject({ action: 'upload_file_stream', fault: { type: 'refuse', retcode: 1404, wording: 'unknown action' } })
    const connection = { http_url: sim.httpUrl, ws_url: isOld ? sim.wsUrl : undefined, access_token: sim.token }
    const { run } = await mediaApp({ connection })
    await run('send_image', { url: inline(large), group_id: 300001 })
    expect(arrived(sim).equals(large)).toBe(true)
  })
})

test('a QR code scans, and outside a chat comes back without QQ', async () => {
  const { sim, run, text, lastSent } = await mediaApp()
  const { image } = await run('generate_qrcode', { text: 'https://example.com/百宝?a=1' })
  expect(await scan(image.bytes)).toEqual({ text: 'https://example.com/百宝?a=1', side: 300 })
  expect(sim.requests).toEqual([])

  await run('generate_qrcode', { text: '长'.repeat(100), size: 50 }, speaker(20003))
  expect((await scan(lastSent().bytes)).text).toBe('长'.repeat(100))
  expect(await text('generate_qrcode', { text: '长'.repeat(1000) })).toMatch(/^\[失败:limit\]/)
})

test('faces are listed by name', async () => {
  const { run } = await mediaApp()
  expect(await run('get_face_list', { keyword: '微笑' })).toContainEqual({ id: 14, name: '微笑' })
  expect(await run('get_face_list', { keyword: 'ok' })).toMatchObject([{ name: 'OK' }, { name: '超级ok' }])
  expect((await run('get_face_list')).length).toBeGreaterThan(100)
})

describe.skipIf(!(await hasFont()))('send_markdown', () => {
  const heightOf = async ({ run, lastSent }, content) => {
    await run('send_markdown', { content, group_id: 300001 })
    return (await sharp(lastSent().bytes).metadata()).height
  }

  test('sends one picture, which grows with each kind of block', async () => {
    const app = await mediaApp()
    const blocks = [
      '# 标题',
      '**粗** <b>&',
      '- [x] 甲\n  1. 乙',
      '> 引',
      '| 名 | 数 |\n|-|-:|\n| 甲 | |',
      '```\n\n```',
      '---',
    ]
    let height = 0
    for (const [index] of blocks.entries()) {
      const next = await heightOf(app, blocks.slice(0, index + 1).join('\n\n'))
      expect(next).toBeGreaterThan(height)
      height = next
    }
    expect(app.lastSent().segments.map(({ type }) => type)).toEqual(['image'])
  })

  test('keeps arithmetic and ranges, and makes Chinese bold', async () => {
    const drawn = (content) => markdownToPng(content)
    expect(await drawn('2*3*4，3~5天或7~9天')).toEqual(await drawn('2\\*3\\*4，3\\~5天或7\\~9天'))
    expect(await drawn('**注意：**这样')).not.toEqual(await drawn('\\*\\*注意：\\*\\*这样'))
    await expect(drawn('>'.repeat(5000))).rejects.toMatchObject({ kind: 'limit' })
  })

  test('spells out a link whose words end its address, and reads entities', async () => {
    expect(await markdownToPng('[1](https://a.cn/1)')).not.toEqual(await markdownToPng('[1](https://b.cn/1)'))
    expect(await markdownToPng('&copy; &lt;')).toEqual(await markdownToPng('© \\<'))
  })

  test('wraps a long word, and refuses what one picture cannot hold', async () => {
    const app = await mediaApp()
    expect(await heightOf(app, 'w'.repeat(300))).toBeGreaterThan(2 * (await heightOf(app, 'w')))
    expect(await app.text('send_markdown', { content: '行\n'.repeat(2000), group_id: 300001 })).toMatch(
      /^\[失败:limit\]/,
    )
  })
})
