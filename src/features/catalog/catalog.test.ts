import { expect, test } from 'vitest'
import { speaker, testApp } from '../../../test/support/app.ts'
import { travelTo } from '../../../test/support/reminders.ts'
import { inCapitals, inWords } from '../utilities/chinese-numbers.ts'

test('today is the configured zone’s, in both calendars', async () => {
  const { run, text } = await testApp()
  travelTo('2027-02-05T16:30:00Z')
  expect(await run('get_current_time', { format: 'date' })).toMatchObject({ date: '2027-02-06', weekday: '星期六' })
  expect(await text('get_current_time', { timezone: 'UTC-5' })).toMatch(/2027-02-05T11:30:\d\d-05:00\nweekday: 星期五/)
  for (const timezone of ['Asia/Beijing', '北京时间', '+0800'])
    expect(await text('get_current_time', { timezone })).toMatch(/T00:30:\d\d\+08:00/)
  for (const timezone of ['火星', 'CST', 'BST'])
    expect(await text('get_current_time', { timezone })).toContain('[失败:param]')
  for (const date of [undefined, '2027-02-06', '2027年2月6日', '农历正月初一'])
    expect(await run('get_lunar_date', { date })).toMatchObject({
      lunar: '丁未年正月初一',
      festival: '春节',
      zodiac: '羊',
    })
  expect(await run('get_lunar_date', { date: '昨天' })).toMatchObject({
    lunar: '丙午年腊月廿九',
    festival: '除夕',
    zodiac: '马',
  })
  expect(await run('get_lunar_date', { date: '2025-07-25' })).toMatchObject({ lunar: '乙巳年闰六月初一' })
  expect(await run('get_lunar_date', { date: '2024-12-21' })).toMatchObject({ solar_term: '冬至' })
  for (const date of ['2027-02-30', '1582-10-10', '哪天'])
    expect(await text('get_lunar_date', { date })).toContain('[失败:param]')
  expect((await run('get_festival', { limit: 2 })).map(({ name, days_left }) => [name, days_left])).toEqual([
    ['春节', 0],
    ['情人节', 8],
  ])
  expect((await run('get_festival', { date: '母亲节' }))[0]).toMatchObject({ name: '母亲节', date: '2027-05-09' })
})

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

test('the tools about tools answer for the caller', async () => {
  const { run, text } = await testApp()
  const member = speaker(20003)
  expect(await text('list_available_tools', {}, member)).toMatch(/^(?!.*mute_member).*\nutils\t.*calculate/s)
  expect(await text('list_available_tools', { category: '定时任务' })).toContain('list_my_scheduled_tasks')
  expect((await run('list_available_tools', { keyword: '骰子', category: 'extra' }))[0].name).toBe('roll_dice')
  expect(await text('list_available_tools', { category: '没有' })).toContain('[失败:param]')
  expect(await run('get_tool_info', { tool_name: 'mute_member' }, member)).toMatchObject({
    role: 'manager',
    unavailable: expect.stringContaining('身份不够'),
  })
  expect(await text('get_tool_info', { tool_name: 'calculat' })).toContain('是不是想查 calculate')
  expect(await run('get_environment', {}, member)).toMatchObject({
    role: 'member',
    caller: 20003,
    timezone: 'Asia/Shanghai',
  })
  expect([await run('echo', { message: '喂' }), await run('sleep', { seconds: 0.01 })]).toEqual([
    '喂',
    { seconds: 0.01 },
  ])
  expect(await text('sleep', { seconds: 3600 })).toContain('[失败:param]')
})
