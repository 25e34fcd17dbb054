import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readHtml } from './read.ts'

const TITLE = '老街的面馆重新开张了'
const STORY = [
  '停业三年之后，老街尽头的那家面馆今天早上重新开张，不到七点门口就排起了长队。',
  '店主说，汤底还是原来的做法，价格也没有变，只是把后厨的灶台全部换成了新的。',
  '不少老顾客专程从城东赶来，有人说这碗面他从小学一直吃到了退休。',
]
const paragraphs = (lines = STORY) => lines.map((line) => `<p>${line}</p>`).join('')
const TOPICS = ['公交线路调整', '图书馆延长开放', '夜市本周回归', '体育场翻修完工', '河堤步道贯通']
const MENU = `<div>${TOPICS.map((topic, index) => `<a href="/c/${index}">${topic}</a>`).join('')}</div>`
const site = (body) => `<title>${TITLE}_本地_小城新闻网</title><h1><a href="/">小城新闻网</a></h1>${MENU}${body}
  <div>${MENU}<p>本网站所刊载的内容，未经许可不得转载。</p></div>`
const read = (html) => readHtml(html, 'https://news.example.com.cn/2027/1.html')

test.each([
  ['plain divs', `<div><h2>${TITLE}</h2><div>2027-01-01 08:00 来源：本站</div><div>${paragraphs()}</div></div>`],
  [
    'a layout table',
    `<table><tr><td>${MENU}</td><td><b>${TITLE}</b></td></tr><tr><td>${MENU}</td><td>${STORY.join('<br><br>')}</td></tr></table>`,
  ],
  [
    'nested sections that a script reveals',
    `<h1>${TITLE}</h1><div style="visibility: hidden">${STORY.map((line) => `<section><section><span><strong>${line}</strong></span></section></section><p><br></p>`).join('')}</div>`,
  ],
  ['a wrapper with a misleading name', `<h1>${TITLE}</h1><div class="share-area"><div>${paragraphs()}</div></div>`],
  ['a hidden wrapper', `<div hidden><h1>${TITLE}</h1><div>${paragraphs()}</div></div>`],
  ['<noscript>', `<noscript><h1>${TITLE}</h1><div>${paragraphs()}</div></noscript>`],
  [
    'clutter inside the text',
    `<h1>${TITLE}</h1><div>${paragraphs(STORY.slice(0, 1))}<div class="adBox">限时特惠，先到先得！</div>${MENU}
     <span style="display:none">乱码</span>${paragraphs(STORY.slice(1))}<p>相关阅读：</p><p>去年的报道</p></div>`,
  ],
  [
    'longer teasers below',
    `<div><h1>${TITLE}</h1><div>${paragraphs()}</div><div>${TOPICS.map((topic) => `<div><h3><a href="/x">${topic}，市民都说方便多了</a></h3><p>${`${topic}的消息传开以后，大家议论纷纷。`.repeat(6)}</p></div>`).join('')}</div></div>`,
  ],
  [
    'longer comments below',
    `<div><h1>${TITLE}</h1><div>${paragraphs()}</div><div id="comments">${TOPICS.map((topic, index) => `<div><a href="/u/${index}">网友${topic}</a><i>${index + 1}小时前</i><div class="said">${`比起面馆，我更关心${topic}。`.repeat(6)}</div></div>`).join('')}</div></div>`,
  ],
])('finds the article and its title: %s', (_layout, body) => {
  expect(read(site(body))).toEqual({ title: TITLE, text: STORY.join('\n\n') })
})

test('keeps a sentence that only begins like a closing line', () => {
  const lines = [...STORY, ...STORY, '上一篇文章里提到的那家店，也快开了。']
  expect(read(site(`<h1>${TITLE}</h1><div>${paragraphs(lines)}</div>`)).text).toBe(lines.join('\n\n'))
})

test('keeps the table and the attachment of a short notice', () => {
  const rows = [1, 2, 3, 4].map((row) => `<tr><td>${row}</td><td>${row}00</td></tr>`).join('')
  const notice = `<div><p>现将价格公布如下，请查阅。</p></div><table><tr><th>序号</th><th>价格</th></tr>${rows}</table>
    <p><a href="../f/1.xlsx">附件</a></p>`
  expect(read(site(`<h1>${TITLE}</h1><div>${notice}</div>`)).text).toBe(
    '现将价格公布如下，请查阅。\n\n|序号|价格|\n|-|-|\n|1|100|\n|2|200|\n|3|300|\n|4|400|\n\n[附件](https://news.example.com.cn/f/1.xlsx)',
  )
})

test('gives the links of a page that is only a directory', () => {
  const items = TOPICS.flatMap((topic) =>
    [1, 2, 3, 4].map((day) => `<li><a href="/n/${day}">${topic}第${day}天的情况</a></li>`),
  )
  const { text } = read(`<title>小城新闻网</title><ul>${items.join('')}</ul><p>欢迎来稿，稿酬从优。</p>`)
  expect(text).toContain('- [夜市本周回归第2天的情况](https://news.example.com.cn/n/2)')
})

test('gives no text for a page that a script has yet to fill', () => {
  expect(read('<title>应用</title><div id="app"></div><noscript>请启用脚本。</noscript>')).toEqual({
    title: '应用',
    text: '',
  })
})

test('keeps text that is nested deeper than a browser would nest it', () => {
  expect(read(`${'<div>'.repeat(2000)}<p>甲</p><p>乙</p>`).text).toBe('甲\n乙')
})

test('reads any soup of tags', () => {
  const tag = fc.constantFrom(...'div p a table tr td ul li pre code h1 title noscript math br svg'.split(' '))
  const piece = fc.oneof(
    tag.chain((name) =>
      fc.constantFrom(
        `<${name}>`,
        `</${name}>`,
        `<${name}/>`,
        `<${name} class="reply" href="//[">`,
        `<${name} hidden>`,
      ),
    ),
    fc.constantFrom(...STORY, '3小时前', '相关阅读', '<', '&', '<!--'),
  )
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), (pieces) => {
      expect(readHtml(pieces.join(''), 'https://bbs.example.com/').text).not.toMatch(/undefined|NaN|\[object/)
    }),
    { numRuns: 500 },
  )
})
