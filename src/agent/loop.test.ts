import { setImmediate as tick } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Failure } from '../core/failure.ts'
import { settle, surplus } from './compaction.ts'
import { runLoop } from './loop.ts'
import { TimeBudget } from './time-budget.ts'

const call = (name, args = {}) => ({ id: name, name, arguments: args })

/** Runs the loop on scripted steps. Tools whose names start with `get` are reads. */
async function run(script, { act = () => ({}), ...hooks } = {}) {
  const events = []
  const asked = []
  const result = await runLoop(
    { role: 'user', text: '你好' },
    {
      signal: new AbortController().signal,
      async ask(messages, step) {
        asked.push([...messages])
        const next = typeof script === 'function' ? script(step) : script[step]
        const content = typeof next === 'string' ? { text: next, calls: [] } : { text: '', calls: next }
        return { message: { role: 'assistant', model: 'm', ...content }, tokens: { input: 10, cached: 5, output: 1 } }
      },
      tools: ({ name }) => ({
        isRead: name.startsWith('get'),
        async run() {
          events.push(`+${name}`)
          await tick()
          events.push(`-${name}`)
          return { text: `${name} 完成`, ...act(name) }
        },
      }),
      ...hooks,
    },
  )
  return { ...result, events, asked }
}

test('runs reads side by side and writes in order', async () => {
  const { events, text, tokens, messages } = await run([['getA', 'getB', 'mute', 'getC'].map((n) => call(n)), '好了'])
  expect(events).toEqual(['+getA', '+getB', '-getA', '-getB', '+mute', '-mute', '+getC', '-getC'])
  expect(messages[1].calls.map(({ result }) => result)).toEqual(['getA 完成', 'getB 完成', 'mute 完成', 'getC 完成'])
  expect([text, tokens]).toEqual(['好了', { input: 20, cached: 10, output: 2 }])
})

test('never repeats a write, and stops a model that keeps asking for it', async () => {
  const { events, end, steps } = await run((step) => [call('mute', step % 2 ? { a: 1, b: 2 } : { b: '2', a: 1 })])
  expect([events, end, steps]).toEqual([['+mute', '-mute'], 'stuck', 4])
})

test('warns before the last step without storing the warning', async () => {
  const { end, steps, asked, messages } = await run((step) => [call('get', { step })])
  expect([end, steps]).toEqual(['steps', 16])
  expect(asked.at(-1).at(-1).calls[0].result).toContain('步数已用完')
  expect(JSON.stringify(messages)).not.toContain('步数已用完')
})

test('turns malformed, throwing and surplus calls into results', async () => {
  const many = Array.from({ length: 500 }, (_, index) => call('get', { index }))
  const act = (name) => {
    if (name === 'broken') throw new TypeError('oops')
  }
  const { messages, events } = await run([[{ ...call('mute'), malformed: true }, call('broken'), ...many], '好'], {
    act,
  })
  const results = messages[1].calls.map(({ result }) => result)
  expect(results).toHaveLength(16)
  expect(results.join()).toMatch(/^\[失败:param\][\s\S]*\[失败:internal\][\s\S]*486 个没有执行/)
  expect(events).not.toContain('+mute')
})

test('a tool ends the run only if nothing beside it failed', async () => {
  const act = (name) => ({ ends: name === 'say', failed: name === 'mute' })
  expect((await run([[call('say')]], { act })).end).toBe('ended')
  expect((await run([[call('mute'), call('say')], '没成'], { act })).text).toBe('没成')
})

test('takes in what arrives between steps', async () => {
  const { asked } = await run([[call('get')], '好'], { interjection: () => ({ role: 'user', text: '还有' }) })
  expect(asked[1].at(-1).text).toBe('还有')
})

test('an abort skips the remaining calls and still gives each a result', async () => {
  const controller = new AbortController()
  const { end, events, messages } = await run([[call('mute'), call('kick')]], {
    signal: controller.signal,
    act: () => controller.abort(),
  })
  expect([end, events]).toEqual(['aborted', ['+mute', '-mute']])
  expect(messages[1].calls[1].result).toContain('没有执行')
})

test('reports a failed model instead of throwing', async () => {
  const result = await run([], { ask: () => Promise.reject(new Failure('service', '坏了')) })
  expect(result).toMatchObject({ end: 'failed', failure: { kind: 'service' } })
})

test('a timeBudget does not count time spent waiting for a person', async () => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const timeBudget = new TimeBudget(1000)
  vi.advanceTimersByTime(600)
  await timeBudget.excluding(async () => vi.advanceTimersByTime(60_000))
  vi.advanceTimersByTime(399)
  expect(timeBudget.signal.aborted).toBe(false)
  vi.advanceTimersByTime(1)
  expect(timeBudget.signal.aborted).toBe(true)
})

test('a settled run keeps no attachment and only the start of a long result', () => {
  const settled = settle([
    { role: 'user', text: '看', attachments: [{}] },
    { role: 'assistant', text: '', calls: [{ ...call('get'), result: '长'.repeat(5000) }] },
  ])
  expect(JSON.stringify(settled).length).toBeLessThan(700)
  expect(settled[0]).toEqual({ role: 'user', text: '看' })
})

test('compaction drops nothing under budget, and otherwise gets well under it', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 1500 })), (sizes) => {
      const sum = (list) => list.reduce((a, b) => a + b, 0)
      const kept = sizes.slice(surplus(sizes, 1000))
      if (sum(sizes) <= 1000) expect(kept).toEqual(sizes)
      else expect(sum(kept)).toBeLessThanOrEqual(kept.length === 1 ? 1000 : 500)
    }),
  )
})
