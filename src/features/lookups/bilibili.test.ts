import { expect, test } from 'vitest'
import { SERVICE_REPLIES as REPLIES } from '../../../test/support/service-replies.ts'
import { answer, webApp } from '../../../test/support/web.ts'
import { signed } from './sources/bilibili.ts'

const SEARCH = '/bilibili/x/web-interface/wbi/search/type'
const VIEW = '/bilibili/x/web-interface/wbi/view'
const SUMMARY = '/bilibili/x/web-interface/view/conclusion/get'
const setUp = (routes = {}, web_services = {}) => webApp({ ...REPLIES, ...routes }, () => ({ web_services }))

test('signs as the site does', () => {
  const keys = '7cd084941338484aae1ad9425b84077c4932caff0ff746eab6f01bf08b70ac45'
  expect(signed({ foo: '114', bar: '514', zab: 1919810 }, keys, 1_702_204_169_000).w_rid).toBe(
    '8f6f2b5b3d485fe1886cec6a0be8c5d4',
  )
})

test('follows a short link, and sends the login for the summary alone', async () => {
  const short = answer('', 302, { location: 'https://www.bilibili.com/video/BV1xx411c7mD?p=1' })
  const { run, requests, internet } = await setUp({ '/abc': short }, { bilibili_sessdata: 'session,value' })
  internet.names['b23.tv'] = ['11.0.0.1']
  expect(await run('bilibili_video_summary', { bvid: '【红烧肉】 http://b23.tv/abc' })).toMatchObject({
    summary: '先焯水再炖',
    chapters: [{ at: '1:01', title: '备料', points: '切块' }],
  })
  const loggedIn = requests.filter(({ headers }) => headers.cookie?.includes('SESSDATA=session%2Cvalue'))
  expect(loggedIn).toMatchObject([
    { query: { bvid: 'BV1xx411c7mD', cid: '7', up_mid: '8', w_rid: expect.any(String) } },
  ])
})

test('summarises the part that a link names, and says why there is no summary', async () => {
  const pages = [
    { cid: 7, part: '上', duration: 60 },
    { cid: 9, part: '下', duration: 61 },
  ]
  const { run, text, asked, routes, internet } = await setUp(
    { [VIEW]: { code: 0, data: { ...REPLIES[VIEW].data, pages } }, '/abc': answer('', 503) },
    { bilibili_sessdata: 'session-value' },
  )
  const link = (part) => ({ bvid: `https://www.bilibili.com/video/BV1xx411c7mD?p=${part}` })
  expect(await run('bilibili_video_summary', link(2))).toMatchObject({ part: '第 2 P（共 2 P）：下', duration: '1:01' })
  expect(asked(SUMMARY)).toMatchObject([{ query: { cid: '9' } }])
  expect(await text('bilibili_video_summary', link(3))).toMatch(/^\[失败:param\].*共有 2 P/)
  routes[SUMMARY] = { code: 0, data: { code: 1, stid: '0', model_result: { summary: '' } } }
  expect((await run('bilibili_video_summary', link(1))).note).toContain('稍后再问')
  routes[SUMMARY] = { code: 0, data: { code: -1 } }
  expect((await run('bilibili_video_summary', link(1))).note).toContain('没有取到')
  internet.names['b23.tv'] = ['11.0.0.1']
  expect(await text('bilibili_video_summary', { bvid: 'http://b23.tv/abc' })).toMatch(/^\[失败:service\].*503/)
})

test('renews keys that are refused, once, and then names the block', async () => {
  const challenge = { code: 0, data: { v_voucher: 'x' } }
  const replies = [REPLIES[SEARCH], challenge, REPLIES[SEARCH], challenge, { code: -352, message: '-352' }]
  const { text, asked } = await setUp({ [SEARCH]: () => replies.shift() })
  const search = () => text('bilibili_search', { keyword: '红烧肉' })
  expect(await search()).toContain('BV1xx411c7mD')
  expect(await search()).toContain('BV1xx411c7mD')
  expect(await search()).toMatch(/^\[失败:service\].*风控.*-352/)
  expect([asked(SEARCH).length, asked('/bilibili/x/web-interface/nav').length]).toEqual([5, 3])
})
