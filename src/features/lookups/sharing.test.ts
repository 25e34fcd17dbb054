import sharp from 'sharp'
import { describe, expect, test } from 'vitest'
import { speaker } from '../../../test/support/app.ts'
import { SERVICE_REPLIES } from '../../../test/support/service-replies.ts'
import { answer, webApp } from '../../../test/support/web.ts'

const png = await sharp({ create: { width: 4, height: 4, channels: 3, background: 'red' } })
  .png()
  .toBuffer()
const member = () => speaker(20004)
const setUp = (routes = {}) => webApp({ ...SERVICE_REPLIES, '*': png, ...routes })
const sentBy = (sim) => sim.received('send_group_msg').map(({ message }) => message)
const imageIn = ([{ data }]) => Buffer.from(data.file.replace('base64://', ''), 'base64')

const SEARCHES = [
  ['search_image_bing', { query: '长城', count: 1 }, 'Bing 图片'],
  ['search_wallpaper', { query: '星空' }, 'Bing 图片'],
  ['search_emoji', { keyword: '猫' }, '堆糖'],
  ['get_illustration', {}, 'Safebooru'],
]

describe('pictures', () => {
  test('reach the chat as bytes', async () => {
    const { run, sim } = await setUp()
    for (const [name, args] of SEARCHES) expect(await run(name, args, member())).toMatchObject({ sent: 1 })
    expect(sentBy(sim).map(imageIn)).toEqual(SEARCHES.map(() => png))
  })

  test('outside a chat are listed, not fetched', async () => {
    const { run, requests } = await setUp()
    expect((await run('search_image_bing', { query: '长城' })).map(({ url }) => url)).toEqual([
      'http://site.test/one.png',
      'http://site.test/two.png',
    ])
    expect(requests).toMatchObject([{ query: { q: '长城', adlt: 'strict' } }])
  })

  test('that are gone, private or not images give way to thumbnails and other results', async () => {
    const routes = {
      '/one.png': '<html>防盗链</html>',
      '/small-one.png': answer('', 404),
      '/two.png': answer('', 302, { location: 'http://inside.test/' }),
    }
    const { run, text, sim, routes: live, internet } = await setUp(routes)
    expect(await run('search_image_bing', { query: '长城', count: 1 }, member())).toMatchObject({ sent: 1 })
    live['*'] = answer('', 404)
    expect(await text('search_image_bing', { query: '长城' }, member())).toMatch(/^\[失败:service\].*下载不了/)
    expect([sentBy(sim).length, internet.dialled.filter((address) => address.startsWith('10.'))]).toEqual([1, []])
  })

  test('that Bing gave for some other query are not sent', async () => {
    const tile = (t) => `<a class="iusc" m='${JSON.stringify({ murl: 'http://site.test/a.png', t })}'></a>`
    const { text, sim } = await setUp({
      '/bing_images/images/async': `<a class="iusc"></a>${tile('\ue000长\ue001城日出')}`,
    })
    expect(await text('search_image_bing', { query: '柯基' }, member())).toMatch(/^\[失败:service\].*无关/)
    expect(await text('search_image_bing', { query: '长城' })).toContain('a.png')
    expect(sentBy(sim)).toEqual([])
  })

  test('illustrations are of the mildest rating, whatever is asked or answered', async () => {
    const { run, text, requests, routes } = await setUp()
    expect(await run('get_illustration', { tags: ['Hatsune Miku', 'rating:questionable'], num: 5 })).toMatchObject([
      { url: 'http://site.test/general.png' },
    ])
    expect(requests[0].query.tags).toMatch(/^hatsune_miku .*rating:general$/)
    routes['/safebooru/index.php'] = ''
    expect(await text('get_illustration', { tags: ['无'] })).toMatch(/^\[失败:param\]/)
  })
})

test.each([[answer('', 429)], ['<html>验证</html>'], [{ code: 0 }], ['']])(
  'a service answering %j is named',
  async (reply) => {
    const { text } = await webApp({ '*': reply })
    for (const [name, args, service] of [...SEARCHES, ['search_music_qq', { keyword: '茉莉花' }, 'QQ 音乐']]) {
      expect(await text(name, args, member())).toContain(`[失败:service] ${service}`)
    }
  },
)

test('a refusal that comes with an empty list is not “nothing found”', async () => {
  const { text } = await setUp({
    '/qq_music/cgi-bin/musicu.fcg': { code: 0, search: { code: 2001, data: { body: { item_song: [] } } } },
    '/duitang/napi/blog/list/by_search/': { status: 4, data: { object_list: [] } },
  })
  expect(await text('search_music_qq', { keyword: '茉莉花' })).toMatch(/^\[失败:service\].*风控/)
  expect(await text('search_emoji', { keyword: '猫' })).toMatch(/^\[失败:service\]/)
})

test('a song goes out as a card, or as a link where cards are refused', async () => {
  const { run, sim } = await setUp()
  expect(await run('search_music_qq', { keyword: '茉莉花' }, member())).toMatchObject({
    title: '茉莉花',
    singer: '合唱团',
  })
  expect(sentBy(sim)).toEqual([[{ type: 'music', data: { type: 'qq', id: '42' } }]])
  sim.inject({ action: 'send_group_msg', fault: { type: 'refuse', retcode: 1400, wording: '消息体无法解析' } })
  await run('search_music_qq', { keyword: '茉莉花' }, member())
  expect(sentBy(sim).at(-1)[0].data.text).toContain('https://y.qq.com/n/ryqq/songDetail/00ab')
})
