import { expect, test } from 'vitest'
import { toMarkdown } from './markdown.ts'
import { measure } from './measure.ts'
import { parsePage } from './tree.ts'

const SENTENCE = '这是一句足够长的话，'

test.each([
  ['<h2>标题</h2><p>\u3000\u3000<b>粗</b>体\u200b<img src=a.png alt=图><br>下一行</p>', '## 标题\n\n粗体\n下一行'],
  ['<ol start=3><li>三<ul><li>甲<li>乙</ul><li>四</ol>', '3. 三\n   - 甲\n   - 乙\n4. 四'],
  ['<blockquote><p>一</p><p>二</p></blockquote>', '> 一\n> 二'],
  ['<pre><code>if (a &lt; b)\n  <span class=comment>// c</span></code></pre>', '```\nif (a < b)\n  // c\n```'],
  ['<pre><code>one</code><br><code>```</code></pre>', '````\none\n```\n````'],
  ['<pre><code><span>one</span></code><code><span>two</span></code></pre>', '```\none\ntwo\n```'],
  ['用 <code>$&amp;</code> 算 10<sup>3</sup>，<del>99</del> 9 元', '用 `$&` 算 10^3，~~99~~ 9 元'],
  ['<span class=katex><math><mi>x</mi><annotation>x^2</annotation></math><span>x2</span></span>', '$x^2$'],
  ['<ruby>汉<rt>hàn</rt></ruby>字', '汉字'],
  [
    '<table><tr><th colspan=2>地区<th>数<tr><td rowspan=2>东<td>甲<td>1|2<tr><td>乙<td>3</table>',
    '|地区|地区|数|\n|-|-|-|\n|东|甲|1\\|2|\n|东|乙|3|',
  ],
  [`${SENTENCE}<a href="//www.example.com/tag">站内</a>`, `${SENTENCE}站内`],
  [`${SENTENCE}<a href="https://example.org/a_(b)">站外</a>`, `${SENTENCE}[站外](https://example.org/a_%28b%29)`],
  ['<a href="next">单独的链接</a>', '[单独的链接](https://blog.example.com/a/next)'],
  [
    '<a href="https://example.org/">https://example.org/</a> <a href="javascript:go()">点我</a>',
    'https://example.org/ 点我',
  ],
])('%s', (html, markdown) => {
  const base = new URL('https://blog.example.com/a/b')
  expect(toMarkdown(measure(parsePage(html)).root, { base, leaveOut: () => false })).toBe(markdown)
})
