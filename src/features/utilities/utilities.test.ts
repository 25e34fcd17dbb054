import fc from 'fast-check'
import { expect, test } from 'vitest'
import { testApp } from '../../../test/support/app.ts'
import { travelTo } from '../../../test/support/reminders.ts'
import { graphemes } from './graphemes.ts'
import { applyRegex, TooMuchWork } from './regex-work.ts'

const FAMILY = '👨‍👩‍👧'

test('text, encoding and time tools give the right values', async () => {
  const { run } = await testApp()
  travelTo('2027-01-01T10:00:00+08:00')
  const examples = [
    [
      'text_stats',
      { text: `你好 it's${FAMILY}\r\nok\n` },
      { characters: 12, without_spaces: 9, chinese: 2, other_words: 2, lines: 2, utf8_bytes: 34 },
    ],
    ['text_transform', { text: `a${FAMILY}🇨🇳e\u0301`, transform: 'reverse' }, `e\u0301🇨🇳${FAMILY}a`],
    ['text_transform', { text: "it's élan，用node", transform: 'capitalize' }, "It's Élan，用Node"],
    ['truncate_text', { text: `${FAMILY}𠮷野家`, length: 2 }, `${FAMILY}𠮷...`],
    ['truncate_text', { text: `${FAMILY}好`, length: 2 }, `${FAMILY}好`],
    ['split_text', { text: 'a \r\n\r\nb' }, ['a', 'b']],
    ['split_text', { text: 'a|| b', delimiter: '|', trim: false, filter_empty: false }, ['a', '', ' b']],
    ['split_text', { text: `${FAMILY}好`, delimiter: '' }, [FAMILY, '好']],
    ['join_text', { items: ['a', 1], delimiter: '\\n' }, 'a\n1'],
    ['hash', { text: 'abc', algorithm: 'md5' }, { algorithm: 'md5', hash: '900150983cd24fb0d6963f7d28e17f72' }],
    ['base64_encode', { text: '你好' }, '5L2g5aW9'],
    ['base64_decode', { base64: 'data:text/plain;base64,5L2g\n5aW9Pz8_IQ' }, '你好???!'],
    ['url_encode', { text: '你 &' }, '%E4%BD%A0%20%26'],
    ['url_encode', { text: '%E4%BD%A0', decode: true }, '你'],
    ['escape_html', { text: '<a b="你">&' }, '&lt;a b=&quot;你&quot;&gt;&amp;'],
    ['escape_html', { text: '&amp;lt;&#x4f60;&copy;', unescape: true }, '&lt;你©'],
    [
      'json_format',
      { json: '{ "2": 12345678901234567890, "1": [ 1.0, { } ] }', minify: true },
      '{"2":12345678901234567890,"1":[1.0,{}]}',
    ],
    [
      'extract_urls',
      {
        text: '看https://a.cn/x?q=1，和(www.b.com/c_(d))。https://a.cn/x?q=1.还有https://zh.wiki.org/wiki/北京 https://c.cn/不错',
      },
      ['https://a.cn/x?q=1', 'www.b.com/c_(d)', 'https://zh.wiki.org/wiki/北京', 'https://c.cn/'],
    ],
    [
      'extract_emails',
      { text: '发给a.b+c@mail.example.cn或１２３＠qq.com。@某人' },
      ['a.b+c@mail.example.cn', '123@qq.com'],
    ],
    [
      'extract_phones',
      { text: '打+86 138-0013-8000、13800138000，010-62345678或400-123-4567，身份证110101139001011234' },
      ['13800138000', '010-62345678', '400-123-4567'],
    ],
    [
      'regex_match',
      { text: '😀A1 b22', pattern: '([a-z])(\\d+)' },
      {
        count: 2,
        matches: [
          { match: 'A1', index: 2, groups: ['A', '1'] },
          { match: 'b22', index: 5, groups: ['b', '22'] },
        ],
      },
    ],
    [
      'regex_match',
      { text: '价￥12', pattern: '(?<=[\\u4e00-\\u9fa5]￥)\\d+' },
      { count: 1, matches: [{ match: '12', index: 2 }] },
    ],
    ['regex_match', { text: `${'a'.repeat(40)}b`, pattern: '(a+)+$' }, { count: 0, matches: [] }],
    [
      'timestamp',
      { timestamp: 0, format: 'YYYY年M月D日 HH:mm' },
      expect.objectContaining({ formatted: '1970年1月1日 08:00' }),
    ],
    ...[
      ['yy/M/d H:m:s', '23/11/15 6:13:20'],
      ['YYYY-MM-DDTHH:mm:ss.SSSZ', '2023-11-15T06:13:20.123+08:00'],
      ['dddd A hh:mm [sharp]', '星期三 上午 06:13 sharp'],
      ['%F %T', '2023-11-15 06:13:20'],
    ].map(([format, formatted]) => [
      'timestamp',
      { timestamp: 1700000000123, format },
      expect.objectContaining({ formatted }),
    ]),
    ['dice_roll', { dice: '(2d1 + 6) × 5' }, { total: 40, rolls: [1, 1] }],
    ['dice_roll', { dice: '3d1kh*5' }, { total: 5, rolls: [1, 1, 1] }],
    ['split_text', { text: 'a\nb\n\nc', delimiter: '\\n\\n' }, ['a\nb', 'c']],
    ['extract_phones', { text: '010-12345678，0755 8888 8888' }, ['010-12345678', '0755 8888 8888']],
    [
      'extract_urls',
      { text: "['https://a.cn/2024年报.pdf','https://b.cn/Café'] https://c.cn/xhttps://d.cn/?u=https://e.cn" },
      ['https://a.cn/2024年报.pdf', 'https://b.cn/Café', 'https://c.cn/x', 'https://d.cn/?u=https://e.cn'],
    ],
    [
      'regex_replace',
      { text: '好好 1234567', pattern: '(\\p{Script=Han})\\1|\\B(?=(?:\\d{3})+$)', replacement: '$1,' },
      '好, 1,234,567',
    ],
    ['timestamp', { timestamp: 946684800000 }, expect.objectContaining({ datetime: '2000-01-01T08:00:00+08:00' })],
    ['timestamp', { datetime: '2027-01-01 10:00:00' }, expect.objectContaining({ seconds: 1798768800 })],
    [
      'countdown',
      { target: '春节' },
      expect.objectContaining({ calendar_days: 36, remaining: expect.stringMatching(/^35天1[34]小时/) }),
    ],
    [
      'countdown',
      { target: '2026-12-25' },
      expect.objectContaining({ calendar_days: -7, elapsed: expect.stringMatching(/^7天10小时/) }),
    ],
  ]
  for (const [name, args, expected] of examples) expect(await run(name, args), name).toEqual(expected)
})

test('bad input and absurd sizes are refused', async () => {
  const { text } = await testApp()
  const long = 'a'.repeat(100_000)
  const refusals = {
    param: [
      ['base64_decode', { base64: '不是' }],
      ['base64_decode', { base64: '/9j/4A==' }],
      ['url_encode', { text: '100%', decode: true }],
      ['json_format', { json: "{'a':1}" }],
      ['timestamp', { format: 'MMM D' }],
      ['regex_match', { text: 'a', pattern: '(a{1000}){1000}' }],
      ['text_stats', { text: `${long}a` }],
      ['random_number', { min: 2, max: 1 }],
      ['random_number', { max: 3, count: 4 }],
      ['uuid', { count: 1e9 }],
      ['generate_password', { length: 1e9 }],
      [
        'generate_password',
        { include_upper: false, include_lower: false, include_numbers: false, include_symbols: false },
      ],
      ...['2d0', '5', '2d6 3', '2d6+1*2', '2d6k3'].map((dice) => ['dice_roll', { dice }]),
      ['timestamp', { timestamp: 1e18 }],
      ['countdown', { target: '放假' }],
    ],
    limit: [
      ['dice_roll', { dice: '999999999d6' }],
      ['json_format', { json: '['.repeat(999) + ']'.repeat(999) }],
      ['join_text', { items: [long, long] }],
      ['regex_match', { text: long, pattern: '(a|b){900}c' }],
      ['regex_replace', { text: long, pattern: '.+', replacement: '$&'.repeat(400) }],
    ],
  }
  for (const [kind, calls] of Object.entries(refusals))
    for (const [name, args] of calls) expect(await text(name, args), name).toContain(`[失败:${kind}]`)
})

test('a pattern that has to backtrack is kept off the main thread, and stopped in time', () => {
  const job = { text: `${'a'.repeat(40)}b`, pattern: '(?=a)(a+)+$', flags: 'g' }
  expect(() => applyRegex({ ...job, text: 'a' }, { steps: 1e9, milliseconds: 1e5 })).toThrow(TooMuchWork)
  expect(() => applyRegex(job, { steps: 1e9, milliseconds: 20, mayBacktrack: true })).toThrow(TooMuchWork)
})

test('draws stay in range, reach every value, and repeat only when allowed', async () => {
  const { run } = await testApp()
  const sorted = (values) => [...new Set(values)].sort()
  expect(sorted((await run('random_number', { min: -1, max: 1, count: 300, unique: false })).numbers)).toEqual([
    -1, 0, 1,
  ])
  expect((await run('random_choose', { options: ['a', 'b', 'c'], count: 3 })).selected.sort()).toEqual(['a', 'b', 'c'])
  expect((await run('draw_lots')).selected[0]).toMatch(/[吉凶]/)
  expect(sorted((await run('dice_roll', { dice: '500d6' })).rolls)).toEqual([1, 2, 3, 4, 5, 6])
  expect(await run('roll_dice', { expression: '３Ｄ１ + 2 - d1', reason: '攻击' })).toEqual({
    total: 4,
    rolls: [1, 1, 1, 1],
    reason: '攻击',
  })
  for (const { total, rolls } of (await run('dice_roll', { dice: '2d20kl1', count: 20 })).rounds)
    expect(total).toBe(Math.min(...rolls))
  expect(new Set(await run('uuid', { count: 5 })).size).toBe(5)
  expect(await run('generate_password', { length: 4 })).toMatch(/^(?=.*[A-Z])(?=.*[a-z])(?=.*\d)(?=.*\W).{4}$/)
})

test('replacing and formatting agree with JavaScript’s own', async () => {
  const { run } = await testApp()
  const patterns = fc.constantFrom('a', '(a)(b)?', '(?<x>b+)', 'a*', '^|$', '.', '\\s')
  const replacements = fc.array(fc.constantFrom('$1', '$2', '$12', '$0', '$&', '$$', '$<x>', '$', '-', '\\'), {
    maxLength: 3,
  })
  const texts = fc.string({ unit: fc.constantFrom('a', 'B', 'b', ' ', '\n', '😀') })
  await fc.assert(
    fc.asyncProperty(
      texts,
      patterns,
      replacements,
      fc.constantFrom('', 'g', 'gim'),
      async (text, pattern, pieces, flags) => {
        const replacement = pieces.join('')
        expect(await run('regex_replace', { text, pattern, replacement, flags })).toBe(
          text.replace(new RegExp(pattern, `${flags}u`), replacement),
        )
      },
    ),
  )
  await fc.assert(
    fc.asyncProperty(fc.json(), async (json) => {
      expect(await run('json_format', { json })).toBe(JSON.stringify(JSON.parse(json), null, 2))
    }),
  )
})

test('reading graphemes in windows finds the same ones as reading them whole', async () => {
  const unit = fc.constantFrom('a', '字，'.repeat(150), FAMILY, '🇨', '\u0301', '👍🏽', '\r\n', '\u0301'.repeat(300))
  await fc.assert(
    fc.asyncProperty(fc.string({ unit, minLength: 30, maxLength: 60 }), async (text) => {
      expect(await graphemes(text)).toEqual(Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment))
    }),
    { numRuns: 30 },
  )
})
