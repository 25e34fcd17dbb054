import { expect, test } from 'vitest'
import { readHtml } from './read.ts'

const TITLE = '安装驱动时报错的解决办法'
const links = (words) => words.map((word, index) => `<a href="/c/${index}">${word}</a>`).join(' ')
const site = (body, name = '小站') =>
  `<title>${TITLE} - ${name}</title><div>${links(Array(60).fill('一个栏目'))}</div>${body}`
const textOf = (html, url = 'https://example.com/1.html') => readHtml(html, url).text

const LICENCE = `版权声明：本文为博主原创文章，遵循<a href="https://creativecommons.org/licenses/by-sa/4.0/"> CC 4.0 BY-SA </a>版权协议，转载请附上原文出处链接和本声明。`

test.each([
  ['named', 'article-copyright', 'article_content'],
  ['unnamed', 'a', 'b'],
])('two lines and some pictures outweigh a licence notice (%s)', (_, notice, body) => {
  const html =
    site(`<div><div><h1>${TITLE}</h1><div>${links(['青石', '收藏', '分类专栏'])}<span>2027-01-01 08:00:00 发布</span></div>
    <div class="${notice}"><div>${LICENCE}</div><div>本文链接：<a href="/1.html">https://example.com/someone/article/details/1234567</a></div></div></div>
    <div class="${body}"><p>先卸载旧驱动</p><p><img src="1.png"></p><p>再重启电脑</p><p><img src="2.png"></p></div></div>
    <div class="recommend-box"><p>另一篇文章讲了怎样安装显卡驱动，以及装不上的时候应该怎么办。</p></div>`)
  expect(textOf(html)).toBe('先卸载旧驱动\n\n再重启电脑')
})

test('a short poem is kept beside its longer note', () => {
  const note = '这首诗写于一个冬夜，那天装了一整晚的驱动，窗外下着雪，屋里只有风扇的声音，直到天亮才装好。'
  const html =
    site(`<h1>${TITLE}</h1><div><div class="a">夜深灯未灭，<br>雪落案头寒。<br>一行行字过，<br>不觉已更残。</div>
    <div class="b"><div>${note}${note}</div></div></div>`)
  expect(textOf(html)).toMatch(/^夜深灯未灭，.*直到天亮才装好。$/s)
})

const NAMES = ['青石', '阿岚', '晚风', '木鱼']
const floor = (
  body,
  index,
) => `<table class="plhin"><tr><td class="pls"><a href="space-uid-${index}.html">${NAMES[index]}</a>
  <dl><dt>积分</dt><dd>${index}37</dd></dl></td><td class="plc"><div><em>发表于 2027-1-1 0${index}:30</em></div>
  <div class="pcb"><table><tr><td class="t_f">${body}</td></tr></table></div></td></tr></table>`
const thread = (bodies) => site(`<h1>${TITLE}</h1><div>${bodies.map(floor).join('')}</div>`, '数码论坛')
const said = (posts) => `# ${TITLE}\n\n${posts.join('\n\n---\n\n')}`

test('a thread in which nobody writes a full sentence is still a thread', () => {
  const posts = ['如图 求助', '换个版本试试', '同问', '重装就好了']
  expect(textOf(thread(posts))).toBe(said(posts))
})

test("what a forum writes into a post is not the writer's", () => {
  const posts = ['装到一半就报错，换了三个版本都一样。', '先卸载旧的，再重启。', '照着做了，已经好了。']
  const html = thread([
    `<i class="pstatus"> 本帖最后由 青石 于 2027-1-1 09:00 编辑 </i><br>${posts[0]}
      <div><h3>马上注册，结交更多好友，享用更多功能</h3><p>您需要 <a href="member.php?mod=logging">登录</a> 才可以下载或查看，没有帐号？<a href="member.php?mod=register">立即注册</a></p></div>`,
    `${posts[1]}<p>1.png <em>(35.2 KB, 下载次数: 3)</em></p><p>来自 iPhone客户端</p>`,
    '该回复已删除',
    `<div class="quote"><blockquote><a href="?goto=1">阿岚 发表于 2027-1-1 01:30</a><br>${posts[1]}</blockquote></div>${posts[2]}`,
  ])
  expect(textOf(html)).toBe(said([posts[0], posts[1], `> 阿岚 发表于 2027-1-1 01:30\n> ${posts[1]}\n\n${posts[2]}`]))
})
