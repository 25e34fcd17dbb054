import { expect, test } from 'vitest'
import { answerIn, textContent } from './content.ts'
import { Matcher } from './matcher.ts'

async function matching(conditions, texts: string[]) {
  const terms = { on: 'message', ...conditions }
  const matcher = await Matcher.of([terms])
  return texts.filter((text) => matcher.read(textContent(text))(terms))
}

test('a word is found however it is disguised, but not inside an innocent one', async () => {
  const disguised = [
    '加ＶＸ123',
    '加 v x',
    '代\u200b购',
    '代購',
    '代\u3000\n购',
    '代\u0301购',
    '发财',
    '你个S B',
    'xxcasinoxx',
  ]
  const innocent = ['this book', 'usb', '时代，购物', 'Lucas in Oslo']
  const words = ['vx', '代购', '發財', 'sb', 'casino']
  expect(await matching({ words }, [...disguised, ...innocent])).toEqual(disguised)
})

test('a link is found without its scheme, and a file, a version or a mailbox is none', async () => {
  const links = [
    'ｈｔｔｐｓ：／／a.b',
    '上baidu。com看',
    'b23.tv/x',
    't.me/+a',
    '例子@我 a.cn',
    'a\u200b.top',
    '1.2.3.4:80',
    ...'58.com|t.cn/A6x|taobao点com|京东.com|baidu(.)com|#小程序://美团/x|magnet:?xt=urn|a.cloud/x|666.vip'.split('|'),
  ]
  const others = ['main.py', 'v1.2.3.4', '123@qq.com', 'ASP.NET', 'socket.io', 'stack.top()', '好的。cool', '3.14']
  others.push('1.VIP 2.SVIP', '接龙\n1.cn 小明\n12.cc', 'this.top = 0', 'java.net.URL', '三点come on')
  expect(await matching({ link: true }, [...links, ...others])).toEqual(links)
})

test('all conditions must hold', async () => {
  const texts = ['兼职 a.com 13800000000', '兼职 a.com', '兼职 13800000000', 'a.com 13800000000']
  expect(await matching({ words: ['兼职'], link: true, pattern: '1\\d{10}' }, texts)).toEqual([texts[0]])
})

test('a request’s question is no part of its answer', () => {
  const comments = ['问题：答案：原神？\n答案：不是', '问题：原神？答案：不是', '问题：原神？\n答案：', '不是']
  expect(answerIn('由群成员 20270102 邀请')).toBe('')
  expect(comments.map(answerIn)).toEqual(['不是', '不是', '', '不是'])
})
