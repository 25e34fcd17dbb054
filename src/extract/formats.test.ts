import { expect, test } from 'vitest'
import { pdfOf } from '../../test/support/pdf.ts'
import { wholeText } from './extractor.ts'
import { contentOf } from './formats.ts'

const GBK = Buffer.from('d6d0cec4cdf8d2b3', 'hex')
const bytesOf = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)))
const textOf = async (bytes, contentType) => wholeText(await contentOf({ bytes, contentType }))

test.each([
  ['the header', 'text/html; charset=GBK', bytesOf('<p>', GBK)],
  ['a quoted label', 'TEXT/HTML;charset="gb2312"', bytesOf('<p>', GBK)],
  ['<meta charset>', 'text/html', bytesOf('<meta charset=gbk><p>', GBK)],
  ['http-equiv', undefined, bytesOf('<html><meta http-equiv="Content-Type" content="text/html; charset=gb2312">', GBK)],
  ['a late <meta>', 'text/html', bytesOf(`<script>${' '.repeat(5000)}</script><meta charset=gbk><p>`, GBK)],
  ['the header over <meta>', 'text/html; charset=utf-8', bytesOf('<meta charset=gbk><p>中文网页')],
  ['a BOM over the header', 'text/html; charset=gbk', bytesOf('\ufeff<p>中文网页')],
  ['Big5', 'text/html; charset=big5', bytesOf('<p>', Buffer.from('a4a4a4e5', 'hex'), '&#32593;&#x9875;')],
  ['no label', 'text/html', bytesOf('<p>中文网页')],
  ['GBK with no label', 'text/html', bytesOf('<p>', GBK)],
  ['plain text in GBK', 'text/plain; charset=gbk', GBK],
  ['plain text in UTF-16', 'application/octet-stream', Buffer.from('\ufeff中文网页\r\n', 'utf16le')],
])('decodes as a browser does: %s', async (_case, contentType, bytes) => {
  expect(await textOf(bytes, contentType)).toBe('中文网页')
})

test('leaves plain text as it is, markup included', async () => {
  expect(await textOf(bytesOf('  <meta charset=gbk>\r\n中文\n'), 'text/plain')).toBe('  <meta charset=gbk>\n中文')
})

test('compacts JSON without rounding an id or touching a string', async () => {
  const json = '{\n  "id": 12345678901234567890,\n  "text": "\\u4e2d  \\"a\\""\n}'
  expect(await textOf(bytesOf(json), 'application/ld+json')).toBe('{"id":12345678901234567890,"text":"中  \\"a\\""}')
  expect(await textOf(bytesOf('callback({ "a": 1 })'), 'application/json')).toBe('callback({ "a": 1 })')
})

test('reads a PDF whatever its declared type, and joins the lines that only wrapped', async () => {
  const lines = ['第一章', '这一行写得很长很长一直写到纸张的右边才不得不换', '行继续。', '下一段。']
  expect(await contentOf({ bytes: pdfOf([lines, [], ['末页']], '手册'), contentType: 'text/html' })).toEqual({
    title: '手册',
    pages: ['第一章\n这一行写得很长很长一直写到纸张的右边才不得不换行继续。\n下一段。', '', '末页'],
  })
})

test('says where a PDF has a page without text', async () => {
  expect(await textOf(pdfOf([['甲'], [], ['丙']]))).toBe('甲\n\n[第 2 页是空白或扫描件]\n\n丙')
})

test.each([
  ['image/png', bytesOf('\x89PNG\0'), 'unsupported', 'image/png'],
  [undefined, bytesOf('\x7fELF\0'), 'unsupported', '二进制'],
  ['application/pdf', pdfOf([[]]), 'unsupported', '没有文字层'],
  ['application/pdf', bytesOf('%PDF-1.7 and no more'), 'unsupported', '已损坏'],
  ['text/html', Buffer.alloc(11 * 2 ** 20, 'a'), 'limit', '10 MB'],
  ['text/html', bytesOf('<div>'.repeat(100_000)), 'limit', '嵌套'],
  ['text/html', bytesOf('<br>'.repeat(500_000)), 'limit', '节点'],
])('says why it cannot read something (%s, case %#)', async (contentType, bytes, kind, cause) => {
  await expect(textOf(bytes, contentType)).rejects.toMatchObject({ kind, message: expect.stringContaining(cause) })
})
