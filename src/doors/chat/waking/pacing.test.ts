import { expect, test } from 'vitest'
import { MINUTE, SECOND } from '../../../core/time.ts'
import { AmbientPacer } from './ambient.ts'
import { RecentAnswers } from './recent-answers.ts'

const START = Date.UTC(2027, 0, 1)

/** How many of 100 messages, each `gap` after the last answer, are answered before the first rest. */
function roundsAllowed(gap, options = {}) {
  const rounds = new RecentAnswers()
  for (let round = 0; round < 100; round++) {
    const now = START + round * gap
    if (rounds.judge(1, now) !== 'answer') return round
    rounds.answered(1, now, options, now)
  }
  return 100
}

test('only a mechanical exchange is cut short', () => {
  expect(roundsAllowed(2 * SECOND)).toBe(9)
  expect([roundsAllowed(2 * SECOND, { usedTools: true }), roundsAllowed(20 * SECOND)]).toEqual([33, 33])
  expect(roundsAllowed(MINUTE)).toBe(100)
})

test('a rest lasts a minute', () => {
  const rounds = new RecentAnswers()
  for (let round = 0; round < 9; round++) rounds.answered(1, START, {}, START)
  expect(rounds.judge(1, START + SECOND)).toBe('stop')
  rounds.rest(1, START + SECOND)
  expect([59, 62].map((seconds) => rounds.judge(1, START + seconds * SECOND))).toEqual(['ignore', 'answer'])
})

test('unasked remarks back off while ignored, and resume once someone engages', () => {
  const ambient = new AmbientPacer()
  const attempts = (from, to) =>
    Array.from({ length: to - from }, (_, index) => from + index).filter((minute) =>
      ambient.take('active', START + minute * MINUTE),
    )
  expect(attempts(0, 120)).toEqual([0, 10, 30, 70, 110])
  ambient.engaged(START + 120 * MINUTE)
  expect(attempts(120, 135)).toEqual([130])
})
