import { crc32 } from 'node:zlib'
import sharp from 'sharp'
import { expect, test } from 'vitest'
import { speaker } from '../../../test/support/app.ts'
import { animation, inline, mediaApp, picture } from '../../../test/support/media.ts'

const [red, blue, green] = await Promise.all(
  ['red', 'blue', 'green'].map((background) => picture('png', { background })),
)
const member = (groupId = 300001) => speaker(20004, { groupId })
const STICKERS = 'data/personas/default/stickers'

test('a chat’s stickers are saved once, listed, sent and deleted, and no other chat sees them', async () => {
  const { run, text, lastSent } = await mediaApp({ config: { media: { stickers_per_chat: 2 } } })
  expect(await run('save_emoji', { image_url: inline(red), reason: '生气的猫' }, member())).toEqual({ index: 0 })
  expect(await run('save_emoji', { image_url: inline(await animation(400)) }, member())).toEqual({ index: 1 })
  expect(await text('save_emoji', { image_url: inline(red) }, member())).toContain('已经收藏过')
  expect(await text('save_emoji', { image_url: inline(blue) }, member())).toMatch(/^\[失败:limit\]/)
  expect((await run('list_saved_emojis', { limit: 1 }, member())).items).toMatchObject([
    { index: 0, description: '生气的猫' },
  ])

  await run('send_saved_emoji', { index: 1 }, member())
  expect(lastSent().segments[0].data).toMatchObject({ sub_type: 1, subType: 1 })
  expect(await sharp(lastSent().bytes).metadata()).toMatchObject({ format: 'gif', width: 320, height: 320, pages: 3 })
  expect(await text('send_saved_emoji', { index: 2 }, member())).toContain('只能是 0 到 1')

  expect(await text('send_saved_emoji', {}, member(300002))).toContain('还没有收藏表情')
  expect(await text('list_saved_emojis', { group_id: 300001 }, member(300002))).toMatch(/^\[失败:denied\]/)

  expect(await text('delete_saved_emoji', { index: 1 }, member())).toMatch(/^\[失败:denied\]/)
  await run('delete_saved_emoji', { index: 1 }, speaker(20002, { groupRole: 'admin' }))
  await run('send_saved_emoji', { random: true }, member())
  expect(lastSent().bytes).toEqual(red)
})

test('one saved outside a chat is every chat’s, and not a manager’s to delete', async () => {
  const { run, text, lastSent } = await mediaApp()
  await run('save_emoji', { image_url: inline(red) })
  await run('send_saved_emoji', {}, member(300002))
  expect(lastSent().bytes).toEqual(red)
  expect(await text('delete_saved_emoji', { index: 0 }, speaker(20002, { groupRole: 'admin' }))).toMatch(
    /^\[失败:denied\]/,
  )
})

test('react prefers the persona’s stickers, takes turns among them, then uses the chat’s', async () => {
  const index =
    '\ufeff- {file: a.png, description: 大笑, emotions: [开心]}\r\n- {file: b.png, emotions: 开心，得意}\r\n- {file: ../../../../secret.png, emotions: [偷看]}'
  const files = {
    [`${STICKERS}/index.yaml`]: index,
    [`${STICKERS}/a.png`]: red,
    [`${STICKERS}/b.png`]: blue,
    'secret.png': green,
  }
  const { sim, run, text, lastSent } = await mediaApp({ files })
  const sent = async (wish) => {
    await run('react', wish, member())
    return lastSent().bytes
  }
  await run('save_emoji', { image_url: inline(green), reason: '开心到流泪' }, member())
  expect([await sent({ emotion: '开心' }), await sent({ emotion: '开心' })]).toEqual(
    expect.arrayContaining([red, blue]),
  )
  expect(await sent({ file: 'b.png' })).toEqual(blue)
  expect(await sent({ query: '大笑' })).toEqual(red)
  expect(await sent({ query: '流泪' })).toEqual(green)
  expect(await text('react', { emotion: '偷看' }, member())).toContain('现有：开心、得意、开心到流泪')
  expect(await text('react', { file: '../../../../secret.png' }, member())).toMatch(/^\[失败:param\]/)

  await run('say', { content: '好耶', sticker: { emotion: '得意' } }, member())
  expect([sim.sent.at(-2).text, lastSent().bytes]).toEqual(['好耶', blue])
})

test('react says when there are no stickers, and keeps to the hourly cap', async () => {
  const { run, text } = await mediaApp({ config: { groups: { 300001: { hourly_messages: 1 } } } })
  expect(await text('react', { emotion: '开心' }, member())).toMatch(/^\[失败:unsupported\]/)
  await run('save_emoji', { image_url: inline(red), reason: '开心' }, member())
  await run('react', { emotion: '开心' }, member())
  expect(await text('react', { emotion: '开心' }, member())).toMatch(/^\[失败:limit\]/)
})

test('say sends no sticker where react is switched off', async () => {
  const files = { [`${STICKERS}/开心.png`]: red }
  const { sim, text } = await mediaApp({ files, config: { builtinTools: { disabledCategories: ['emoji'] } } })
  expect(await text('say', { content: '好', sticker: { query: '开心' } }, member())).toMatch(/^\[失败:denied\]/)
  expect(sim.sent).toEqual([])
})

test('a query previews the persona’s stickers and the chat’s, and sends none', async () => {
  const { run, sim } = await mediaApp({ files: { [`${STICKERS}/开心.png`]: red, [`${STICKERS}/难过.png`]: blue } })
  await run('save_emoji', { image_url: inline(blue), reason: '发呆' }, member())
  await run('save_emoji', { image_url: inline(green), reason: '开心的狗' }, member())
  const found = async (caller) => (await run('list_saved_emojis', { query: '开心' }, caller)).items
  expect(await found(member())).toMatchObject([{ file: '开心.png' }, { index: 1, description: '开心的狗' }])
  expect(await found(member(300002))).toHaveLength(1)
  expect(sim.sent).toEqual([])
})

test('a pack is read as people lay it out: in folders, zipped on macOS, indexed on Windows', async () => {
  const files = {
    [`${STICKERS}/生气/1.png`]: red,
    [`${STICKERS}/生气/._1.png`]: '\0\x05\x16\x07',
    [`${STICKERS}/捂脸.PNG`]: blue,
    [`${STICKERS}/index.yaml`]: '- {file: 捂脸.png, emotions: [尴尬]}',
  }
  const { run } = await mediaApp({ files })
  const found = async (query) => (await run('list_saved_emojis', { query }, member())).items
  expect(await found('生气')).toMatchObject([{ file: '生气/1.png' }])
  expect(await found('尴尬 捂脸')).toMatchObject([{ file: '捂脸.PNG' }])
})

test('a broken index is named to a chat without the home’s place', async () => {
  const { text } = await mediaApp({ files: { [`${STICKERS}/index.yaml`]: '- file: a.png\n\tdescription: 笑' } })
  expect(await text('list_saved_emojis', { query: '笑' }, member())).toMatch(
    /^\[失败:config\] data.personas.*index\.yaml/,
  )
})

test('an APNG keeps its frames', async () => {
  const still = await picture('png', { width: 400 })
  const chunk = Buffer.from('\0\0\0\x08acTL\0\0\0\x05\0\0\0\0....')
  chunk.writeUInt32BE(crc32(chunk.subarray(4, 16)), 16)
  const apng = Buffer.concat([still.subarray(0, 33), chunk, still.subarray(33)])
  const { run, lastSent } = await mediaApp()
  expect(await run('get_image_info', { url: inline(apng) })).toMatchObject({ format: 'apng', frames: 5 })
  await run('save_emoji', { image_url: inline(apng) }, member())
  await run('send_saved_emoji', {}, member())
  expect(lastSent().bytes).toEqual(apng)
})
