import fc from 'fast-check'
import { expect, test } from 'vitest'
import { splitNaturally } from '../conversation/split.ts'
import { markdownToPlainText } from './plain-text.ts'

test.each([
  ['## 结论\n\n\n**注意：**别忘了', '结论\n\n注意：别忘了'],
  ['**Note**s, *italic*, ***both***, __粗__ and ~~gone~~', 'Notes, italic, both, 粗 and gone'],
  ['共3**个**，这是*斜体*。', '共3个，这是斜体。'],
  ['| 名 | 值 |\n|:--|--:|\n| **a** | `x|y` |', '名｜值\na｜x|y'],
  ['见[文档](https://a.example/x_(y)_z)。', '见文档 ( https://a.example/x_(y)_z )。'],
  ['**https://a.example/x** <https://b.example>', 'https://a.example/x https://b.example'],
  ['```py\n# 注释\n  x = a**b**c\n\n\n- 1\n```\n完', '# 注释\n  x = a**b**c\n\n\n- 1\n完'],
  ['- 一\n  * 二\n- [x] 三\n1. 四\n\n---\n> 引用', '• 一\n  • 二\n☑ 三\n1. 四\n\n引用'],
  ['用 `**kwargs` 和 **`a_b`**', '用 **kwargs 和 a_b'],
  ...['```js title="a.js"', '``` python', '```中文', '- ```sh'].map((opening) => [
    [opening, '# 注释', '```', '**完**'].join('\n'),
    '# 注释\n完',
  ]),
  ['> ```\n> # 注释\n> ```', '# 注释'],
  ['```\n```js\n# 注释\n```', '```js\n# 注释'],
  ['标题\n===\n## 小节 ##\n\t- 项', '标题\n\n小节\n\t• 项'],
  ['| a | b |\n|-|-|\n| 一<br>二 | `<br>` |', 'a｜b\n一；二｜<br>'],
  ['见API[文档](https://a.example)，Python**3.12**版', '见API文档 ( https://a.example )，Python3.12版'],
  ['[![图](https://a.example/a.png)](https://b.example)', '图 ( https://a.example/a.png ) ( https://b.example )'],
])('%j reads as plain text', (markdown, plain) => {
  expect(markdownToPlainText(markdown)).toBe(plain)
})

test.each([
  '2*3*4',
  '2 * 3 * 4 = 24，(1+2)*3*(4+5)，2**3**2',
  '长*宽*高',
  'snake_case_name 和 __init__.py',
  'https://a.example/_x_/*y*/z',
  '(*^_^*) 好呀~~ 走啦~~',
  '#帮助 和 C#',
  'a[0](1) 与 a | b',
  '>_< C:\\Users\\*.txt',
  '[CQ:at,qq=all]',
  '数组[0](见上) [微笑](开心)',
  'f(*args, **kwargs) 和 g(**kw)',
  '~~~好呀\n嗯',
])('%j stays as written', (text) => {
  expect(markdownToPlainText(text)).toBe(text)
})

test('splits where a reader would pause', () => {
  expect(splitNaturally('第一句话在这里。第二句话，也在这里。\n\n新的一段。', 12)).toEqual([
    '第一句话在这里。',
    '第二句话，也在这里。',
    '新的一段。',
  ])
  expect(splitNaturally('请看这个网址https://a.example/page', 24)).toEqual(['请看这个网址', 'https://a.example/page'])
})

test('splitting loses nothing and cuts no character', () => {
  const text = fc.string({
    unit: fc.constantFrom('字', 'a', '。', ' ', '\n', '😀', '👨‍👩‍👧'),
    maxLength: 200,
    size: 'max',
  })
  fc.assert(
    fc.property(text, (whole) => {
      const pieces = splitNaturally(whole, 20)
      expect(pieces.join('').replace(/\s/g, '')).toBe(whole.replace(/\s/g, ''))
      expect(pieces.filter((piece) => piece.length > 20 || /\p{Surrogate}|\u200d$/u.test(piece))).toEqual([])
    }),
  )
})
