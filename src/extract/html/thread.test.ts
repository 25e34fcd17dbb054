import { expect, test } from 'vitest'
import { readHtml } from './read.ts'

const TITLE = '路由器总是半夜断线'
const POSTS = [
  '每天凌晨两点左右断一次，重启就好，已经持续一个星期了。',
  '换个电源试试',
  '顶',
  '多半是运营商定时重新拨号，打电话问问吧。',
]
const NAMES = ['青石', '阿岚', '晚风', '木鱼']
const MOTTOS = ['人生苦短，及时行乐。', '出二手显卡，有意私聊！', '路漫漫其修远兮，吾将上下而求索。', '']
const threadOf = (posts) => `# ${TITLE}\n\n${posts.join('\n\n---\n\n')}`
const page = (
  body,
  site = '小站',
) => `<title>${TITLE} - ${site}</title><div><a href="/">首页</a><a href="/n">网络</a></div>${body}
  <div><p>本站言论纯属发表者个人意见，与本站立场无关。</p></div>`

const floor = (text, index) => `<div id="post_${index}"><table class="plhin"><tr>
  <td class="pls"><div class="authi"><a href="space-uid-${index}.html">${NAMES[index]}</a></div>
    <dl><dt>积分</dt><dd>${index}37</dd><dt>注册时间</dt><dd>2019-${index + 1}-5</dd></dl></td>
  <td class="plc"><div class="pi"><a href="#">${index + 1}楼</a><em>发表于 2027-1-1 0${index}:30</em><a href="?only">只看该作者</a></div>
    <div class="pcb"><table><tr><td class="t_f">${text}<font class="jammer">x9 k2</font></td></tr></table></div></td></tr>
  <tr><td class="plc"><div class="sign">${MOTTOS[index]}</div></td></tr>
  <tr><td class="plc"><a href="?reply">回复</a><a href="?report">举报</a></td></tr></table></div>`
const board = (posts) =>
  page(
    `<h1><a href="/f">[求助]</a><span>${TITLE}</span></h1><div>${posts.map(floor).join('')}</div>
  <form><div>您需要登录后才可以回帖，请先 <a href="member.php?mod=logging">登录</a></div></form>`,
    '数码论坛',
  )

test.each([1, 2, 4])('reads %i floors of a table-built forum without profiles or signatures', (count) => {
  const posts = POSTS.slice(0, count)
  expect(readHtml(board(posts), 'https://example.com/1.html')).toEqual({ title: TITLE, text: threadOf(posts) })
})

const answer = (
  text,
  index,
) => `<div class="item"><div class="AuthorInfo"><a href="/people/${index}">${NAMES[index]}</a>
  <div class="rich">${MOTTOS[index]}</div></div><div class="inner"><span class="rich answer"><p>${text}</p></span></div>
  <div><a href="/a/${index}">发布于 2027-01-0${index + 1}</a></div><button>赞同 ${index}</button></div>`

test.each([1, 3])('reads a question and %i answers that are marked up differently', (count) => {
  const answers = POSTS.slice(-count)
  const html = page(
    `<div><h1>${TITLE}</h1><div class="detail">${POSTS[0]}</div></div><div>${answers.map(answer).join('')}</div>`,
  )
  expect(readHtml(html, 'https://example.com/question/1').text).toBe(threadOf([POSTS[0], ...answers]))
})

const card = (text, index, nested = '') =>
  `<div class="x1"><b>${NAMES[index % 4]}</b><i>${index + 1}天前</i><div class="y">${text}</div>${nested}</div>`

test('knows a thread by its shape alone, with replies to replies in their place', () => {
  const nested =
    '<ul><li><a href="/u/9">路人</a><span class="z">我家也是，换了电源就好了。</span><span>2027-1-2 10:00</span></li></ul>'
  const html = page(
    `<h3>${TITLE}</h3><div>${POSTS.map((text, index) => card(text, index, index === 1 ? nested : '')).join('')}</div>`,
  )
  expect(readHtml(html, 'https://example.com/p/1').text).toBe(
    threadOf(POSTS.toSpliced(2, 0, '我家也是，换了电源就好了。')),
  )
})

test('gives a pinned reply once', () => {
  const html = page(
    `<h1>${TITLE}</h1><div>${[...POSTS, POSTS[3]].map((text, index) => card(text, index)).join('')}</div>`,
  )
  expect(readHtml(html, 'https://bbs.example.com/1').text).toBe(threadOf(POSTS))
})

test('does not take the dated sections of an article for posts', () => {
  const diary = [1, 2, 3].map((day) => `<h3>1月${day}日</h3><p>第${day}天照旧断线，日志里什么也没有。</p>`).join('')
  const { text } = readHtml(
    page(`<h1>${TITLE}</h1><div><p>${POSTS[0]}</p>${diary}<p>${POSTS[3]}</p></div>`),
    'https://example.com/1',
  )
  expect(text.split('\n\n')).toEqual([
    POSTS[0],
    ...[1, 2, 3].flatMap((day) => [`### 1月${day}日`, `第${day}天照旧断线，日志里什么也没有。`]),
    POSTS[3],
  ])
})
