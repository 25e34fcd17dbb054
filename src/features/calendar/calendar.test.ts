import { expect, test } from 'vitest'
import { testApp } from '../../../test/support/app.ts'
import { travelTo } from '../../../test/support/reminders.ts'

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
