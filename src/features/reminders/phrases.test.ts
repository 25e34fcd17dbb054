import fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { ONCE, REFUSED, REPEATED } from '../../../test/support/time-phrases.ts'
import { DAY, HOUR, isoInZone, MINUTE } from '../../core/time.ts'
import { parseMoment, parseWhen } from '../../time-phrases/parse.ts'
import { nextOccurrence, shortestGap } from '../../time-phrases/recurrence.ts'

const ZONE = 'Asia/Shanghai'
const NOW = Date.parse('2027-01-01T10:00:00+08:00')

const brief = (instant, zone) =>
  isoInZone(instant, zone)
    .slice(0, 19)
    .replace(/^2027-|:00$/g, '')
    .replace('T', ' ')

function read(phrase, now = NOW, zone = ZONE) {
  try {
    const { dueAt, repeat } = parseWhen(phrase, now, zone)
    const times = [dueAt]
    while (repeat && times.length < 3)
      times.push(nextOccurrence(JSON.parse(JSON.stringify(repeat)), times.at(-1), zone))
    return times.map((time) => brief(time, zone)).join(', ')
  } catch (error) {
    if (error.kind !== 'param') throw error
    return String(error)
  }
}

const isRefusal = (text) => /^\[失败:param\].*\n.*例如/s.test(text)

describe.each(['UTC', 'America/Los_Angeles', 'Pacific/Kiritimati'])('on a host in %s', (hostZone) => {
  function enterHostZone() {
    const before = process.env.TZ
    process.env.TZ = hostZone
    onTestFinished(() => {
      if (before === undefined) delete process.env.TZ
      else process.env.TZ = before
    })
    expect(new Intl.DateTimeFormat().resolvedOptions().timeZone).toBe(hostZone)
  }

  test('phrases are read as their speakers mean them', () => {
    enterHostZone()
    const misread = [...ONCE, ...REPEATED].filter(([phrase, times]) => read(phrase) !== times)
    expect(misread.map(([phrase]) => `${phrase}: ${read(phrase)}`)).toEqual([])
  })

  test('what is vague, past, impossible or only partly a time is refused with an example', () => {
    enterHostZone()
    expect(REFUSED.filter((phrase) => !isRefusal(read(phrase))).map((phrase) => `${phrase}: ${read(phrase)}`)).toEqual(
      [],
    )
  })

  test('repeats keep their hour across clock changes, and fire once in a skipped or doubled one', () => {
    enterHostZone()
    const inNewYork = (phrase, now) => read(phrase, Date.parse(now), 'America/New_York')
    for (const phrase of ['每天2:30', 'cron:30 2 * * *'])
      expect(inNewYork(phrase, '2027-03-13T00:00-05:00')).toBe('03-13 02:30, 03-14 03:30, 03-15 02:30')
    for (const phrase of ['每天1:30', 'cron:30 1 * * *'])
      expect(inNewYork(phrase, '2027-11-06T00:00-04:00')).toBe('11-06 01:30, 11-07 01:30, 11-08 01:30')
    expect(inNewYork('1天后', '2027-03-13T12:00-05:00')).toBe('03-14 12:00')
    expect(inNewYork('24小时后', '2027-03-13T12:00-05:00')).toBe('03-14 13:00')
  })
})

test.each([
  ['2027-01-02T00:30', '明天9点', '01-03 09:00'],
  ['2027-01-02T00:30', '今晚2点', '01-02 02:00'],
  ['2027-01-02T00:30', '今晚11点', '01-02 23:00'],
  ['2027-01-01T23:00', '3点', '01-02 03:00'],
  ['2027-01-01T23:00', '12点', '01-02 00:00'],
  ['2027-01-03T20:00', '下周一9点', '01-04 09:00'],
  ['2027-01-04T08:00', '下周一9点', '01-11 09:00'],
  ['2027-01-31T10:00', '一个月后', '02-28 10:00'],
  ['2027-02-01T10:00', '31号9点', '03-31 09:00'],
  ['2027-12-30T10:00', '1月2日9点', '2028-01-02 09:00'],
  ['2027-12-30T10:00', '下个月5号9点', '2028-01-05 09:00'],
])('at %s, %s is %s', (now, phrase, expected) => {
  expect(read(phrase, Date.parse(`${now}+08:00`))).toBe(expected)
})

test('a moment may be past, and a day alone is its midnight', () => {
  const moments = [
    '昨天',
    '3天前',
    '1990-05-01',
    '2027年春节',
    '上周五下午3点',
    '2025年闰六月初一',
    '今天',
    '周末',
    '下周末',
  ]
  expect(moments.map((phrase) => brief(parseMoment(phrase, NOW, ZONE), ZONE))).toEqual([
    '2026-12-31 00:00',
    '2026-12-29 10:00',
    '1990-05-01 00:00',
    '02-06 00:00',
    '2026-12-25 15:00',
    '2025-07-25 00:00',
    '01-01 00:00',
    '01-02 00:00',
    '01-09 00:00',
  ])
})

test.each([
  ['每2小时', 2 * HOUR],
  ['cron:0,1 9 * * 1', MINUTE],
  ['每天0:01和23:59', 2 * MINUTE],
  ['每周一9点', DAY],
])('%s never comes round sooner than its shortest gap', (phrase, gap) => {
  expect(shortestGap(parseWhen(phrase, NOW, ZONE).repeat, NOW)).toBe(gap)
})

describe('for any present and zone', () => {
  const nows = fc.integer({ min: NOW / 1000, max: (NOW + 3650 * DAY) / 1000 }).map((seconds) => seconds * 1000)
  const zones = fc.constantFrom(ZONE, 'UTC', 'Europe/London', 'America/St_Johns', 'Australia/Lord_Howe')
  const chinese = (number) => {
    const [tens, units] = [Math.floor(number / 10), number % 10].map((digit) => '零一二三四五六七八九'[digit])
    return number < 10 ? units : `${tens}十${units}`.replace(/^一|零$/g, '')
  }
  const fullWidth = (number) => String(number).replace(/\d/g, (digit) => '０１２３４５６７８９'[digit])
  const scripts = fc.constantFrom(String, chinese, fullWidth)
  const known = fc.constantFrom(...[...ONCE, ...REPEATED].map(([phrase]) => phrase))

  test('a moment written out in any script reads back as itself', () => {
    const minutesAhead = fc.integer({ min: 120, max: 500_000 })
    fc.assert(
      fc.property(nows, zones, minutesAhead, scripts, (now, zone, minutes, write) => {
        const iso = isoInZone(Math.floor(now / MINUTE + minutes) * MINUTE, zone)
        const [year, month, date, hour, minute] = iso.match(/\d+/g).map(Number)
        const phrase = `${year}年${write(month)}月${write(date)}日${write(hour)}时${write(minute)}分`
        expect(isoInZone(parseWhen(phrase, now, zone).dueAt, zone).slice(0, 19)).toBe(iso.slice(0, 19))
        expect(parseWhen(iso, now, ZONE).dueAt).toBe(Date.parse(iso))
      }),
    )
  })

  test('hours and minutes add up', () => {
    const count = fc.integer({ min: 1, max: 99 })
    fc.assert(
      fc.property(nows, zones, count, count, scripts, (now, zone, hours, minutes, write) => {
        const { dueAt } = parseWhen(`${write(hours)}个小时${write(minutes)}分钟后`, now, zone)
        expect(dueAt - now).toBe(hours * HOUR + minutes * MINUTE)
      }),
    )
  })

  test('one unknown word anywhere spoils a phrase', () => {
    fc.assert(
      fc.property(known, fc.nat(), fc.constantFrom('不', '吃饭', '或', '除了'), (phrase, position, word) => {
        const at = position % (phrase.length + 1)
        expect(isRefusal(read(phrase.slice(0, at) + word + phrase.slice(at)))).toBe(true)
      }),
      { numRuns: 300 },
    )
  })

  test('any jumble of time words is refused or lies ahead, and a repeat moves on', () => {
    const piece = fc
      .tuple(known, fc.nat(6), fc.nat(8))
      .map(([phrase, from, length]) => phrase.slice(from, from + length))
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 3 }), nows, zones, (pieces, now, zone) => {
        if (isRefusal(read(pieces.join(''), now, zone))) return
        const { dueAt, repeat } = parseWhen(pieces.join(''), now, zone)
        expect(dueAt).toBeGreaterThan(now)
        if (repeat) expect(nextOccurrence(repeat, dueAt, zone)).toBeGreaterThan(dueAt)
      }),
      { numRuns: 1000 },
    )
  })
})
