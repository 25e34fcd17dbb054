import fc from 'fast-check'
import { expect, test } from 'vitest'
import { describeSegments } from './describe.ts'
import { respell } from './spellings.ts'

const card = (fields) => ({ data: JSON.stringify(fields) })
const base64 = (text) => Buffer.from(text).toString('base64')

test.each([
  ['face', { id: '14' }, '[表情 微笑]'],
  ['face', { id: '9999', raw: { faceText: '/新表情' } }, '[表情 新表情]'],
  ['at', { qq: '20003', name: '@红红' }, '@红红(20003)'],
  ['image', { file: 'A.jpg', summary: '[图片]', sub_type: 0 }, '[图片 A.jpg]'],
  ['image', { file: 'B.gif', summary: '[开心]', emoji_id: '1' }, '[表情包 开心 B.gif]'],
  ['file', { file_name: '旧.txt', id: '/f2', size: 1024 }, '[文件 旧.txt 1KB /f2]'],
  ['image', { file: 'C.gif', subType: 1 }, '[表情包 C.gif]'],
  ['file', { file: '说明.txt', file_id: '/f1', file_size: '2048' }, '[文件 说明.txt 2KB /f1]'],
  [
    'json',
    card({ meta: { news: { title: '示例', jumpUrl: 'https://a.invalid/' } } }),
    '[卡片 示例 https://a.invalid/]',
  ],
  [
    'json',
    card({
      meta: { detail_1: { title: '哔哩哔哩', desc: '猫', url: 'm.q.qq.com/a', qqdocurl: 'https://b.invalid/' } },
    }),
    '[卡片 哔哩哔哩 猫 https://b.invalid/]',
  ],
  [
    'json',
    card({ meta: { mannounce: { encode: 1, title: base64('群公告'), text: base64('停水') } } }),
    '[卡片 群公告 停水]',
  ],
  ['json', card({ app: 'com.tencent.multimsg', meta: { detail: { resid: 'r1' } } }), '[合并转发 r1]'],
  ['json', { data: '{broken' }, '[卡片]'],
  [
    'xml',
    { data: '<msg url="https://a.invalid/?a&amp;b"><title>题</title></msg>' },
    '[卡片 题 https://a.invalid/?a&b]',
  ],
  ['location', { lat: '30.2', lon: '120.1', title: '西湖' }, '[位置 西湖 30.2,120.1]'],
  ['dice', { result: '6' }, '[骰子 6]'],
  [
    'forward',
    { id: 'f', content: [{ sender: { nickname: '甲' }, message: '你好' }] },
    '[合并转发 f (署名未经核实) 甲：你好]',
  ],
  ['something_new', {}, '[something_new]'],
])('%s %j', (type, data, shown) => {
  expect(describeSegments([respell({ type, data })])).toBe(shown)
})

test('describes any data in any segment', () => {
  const type = fc.constantFrom(...'text at reply face image file json xml forward node location rps music'.split(' '))
  const key = fc.constantFrom(...'text qq id data content message raw summary name lat result size'.split(' '))
  const segment = fc.record({ type, data: fc.dictionary(key, fc.jsonValue({ maxDepth: 2 })) })
  fc.assert(fc.property(segment, (each) => void expect(describeSegments([each])).toBeTypeOf('string')))
})
