import { expect, test } from 'vitest'
import { testApp } from '../../../test/support/app.ts'
import { inCapitals, inWords } from './chinese-numbers.ts'

test.each([
  ['0', '零'],
  ['15', '十五'],
  ['110', '一百一十'],
  ['1001', '一千零一'],
  ['100010', '十万零一十'],
  ['100000001', '一亿零一'],
  ['100100000', '一亿零一十万'],
  ['1000200000000', '一万零二亿'],
  ['-3.05', '负三点零五'],
])('%s reads %s', (digits, words) => {
  expect(inWords(digits)).toBe(words)
})

test.each([
  ['0.00', '零元整'],
  ['0.05', '伍分'],
  ['10.00', '壹拾元整'],
  ['1409.50', '壹仟肆佰零玖元伍角'],
  ['6007.14', '陆仟零柒元壹角肆分'],
  ['16409.02', '壹万陆仟肆佰零玖元零贰分'],
  ['-100000.00', '负壹拾万元整'],
])('¥%s is written %s', (digits, capitals) => {
  expect(inCapitals(digits)).toBe(capitals)
})

test('numbers keep their digits, and money rounds as written', async () => {
  const { run, text } = await testApp()
  expect(await run('format_number', { number: -1234567.12345 })).toEqual({ formatted: '-1,234,567.12345' })
  expect(await run('format_number', { number: 1.005, format: 'currency' })).toEqual({
    formatted: '¥1.01',
    capitals: '壹元零壹分',
  })
  expect(await run('format_number', { number: 1234.5, currency: '美元' })).toEqual({ formatted: 'US$1,234.50' })
  expect(await text('format_number', { number: '12345678901234567890' })).toContain('[失败:param]')
})
