import { expect, test } from 'vitest'
import { testApp } from '../../../test/support/app.ts'
import { inline, picture } from '../../../test/support/media.ts'
import { PIXEL, qqWebServer } from '../../../test/support/qq.ts'
import { testSimulator } from '../../../test/support/simulator.ts'

test('SnowLuma serves Qzone by its own actions', async () => {
  const { sim, run, text } = await testApp()
  const { tid } = await run('publish_qzone_mood', { content: '晴', image_urls: [PIXEL] })
  expect(sim.received('send_qzone_msg')).toEqual([{ content: '晴', ugc_right: 1, images: [PIXEL] }])
  expect(await run('get_qzone_feeds')).toMatchObject({ total: 1, posts: [{ tid, content: '晴', images: 1 }] })
  await run('like_qzone_post', { target_uin: 10001, tid })
  expect(sim.world.postings.moods.get(tid).likes).toBe(1)
  await run('delete_qzone_mood', { tid })
  expect(await text('delete_qzone_mood', { tid })).toMatch(/^\[失败:onebot\].*目标不存在/)
  expect(sim.received('get_cookies')).toEqual([])
})

test('a photo too large for one request to SnowLuma’s HTTP server is streamed first', async () => {
  const sim = await testSimulator()
  const { run } = await testApp({ connection: { http_url: sim.httpUrl, access_token: sim.token } })
  const photo = Buffer.concat([await picture('jpeg'), Buffer.alloc(3 * 2 ** 20)])
  const { tid } = await run('publish_qzone_mood', { content: '晴', image_urls: [inline(photo)] })
  const [name] = sim.world.postings.moods.get(tid).images
  expect(sim.world.media.get(name).bytes.length).toBe(photo.length)
})

test('LLOneBot has no such actions, so Qzone’s own pages are used', async () => {
  const pages = {
    cgi_upload_image:
      '<script>try{}catch(e){};frameElement.callback({"data":{"albumid":"A","lloc":"L","type":22,"height":1,"width":2},"ret":0});</script>',
    emotion_cgi_publish_v6: { code: 0, t1_tid: 'abc' },
    emotion_cgi_msglist_v6:
      '_preloadCallback({"code":0,"total":3,"msglist":[{"tid":"abc","content":"callback({ 晴","cmtnum":2}]});',
    internal_dolike_app: { code: 0 },
    emotion_cgi_delete_v6: 'frameElement.callback({"code":-3000,"message":"请先登录"});',
  }
  const web = await qqWebServer(({ page }) => pages[page])
  const { sim, root, run, text } = await testApp({ dialect: 'llonebot', config: web.config })
  web.serve(root)
  const lastForm = () => Object.fromEntries(new URLSearchParams(web.requests.at(-1).body))
  expect(await run('publish_qzone_mood', { content: 'a&b=晴', image_urls: [PIXEL], audience: 'self' })).toEqual({
    tid: 'abc',
  })
  expect(lastForm()).toMatchObject({ con: 'a&b=晴', hostuin: '10001', ugc_right: '64', richval: ',A,L,L,22,1,2,,1,2' })
  expect(await run('get_qzone_feeds', { target_uin: 20003 })).toMatchObject({ next_pos: 1, posts: [{ comments: 2 }] })
  await run('like_qzone_post', { target_uin: 20003, tid: 'abc' })
  expect(lastForm()).toMatchObject({ unikey: 'http://user.qzone.qq.com/20003/mood/abc', fid: 'abc' })
  expect(await text('delete_qzone_mood', { tid: 'abc' })).toMatch(/^\[失败:service\].*请先登录/)
  expect(new Set(sim.received('get_cookies').map(({ domain }) => domain))).toEqual(new Set(['qzone.qq.com']))
})

test.each(['snowluma', 'napcat', 'llonebot'])('signature, likes and favourites on %s', async (dialect) => {
  const { sim, run, text } = await testApp({ dialect })
  await run('set_self_longnick', { content: '你好' })
  expect(sim.world.postings.signature).toBe('你好')
  expect(await text('get_profile_like')).toMatch(dialect === 'snowluma' ? 'total: 2' : '20003\t小红\t1')
  const isServed = dialect === 'napcat'
  expect(await text('create_collection', { rawData: '全文', brief: '摘要' })).toMatch(
    isServed ? '已收藏' : 'unsupported',
  )
  expect(await text('get_collection_list')).toMatch(isServed ? '摘要' : 'unsupported')
})
