import { expect, onTestFinished, test, vi } from 'vitest'
import { BulkPace } from './bulk-pace.ts'

test('of 110 actions five go at once and the rest are spaced out, while another caller’s goes at once', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const pace = new BulkPace(() => 250)
  const waits = [
    ...Array.from({ length: 110 }, () => pace.reserve({ client: 'desk' })),
    pace.reserve({ client: 'panel' }),
  ]
  expect(waits).toEqual([0, 0, 0, 0, 0, ...Array.from({ length: 105 }, (_, index) => 250 * (index + 1)), 0])
})
