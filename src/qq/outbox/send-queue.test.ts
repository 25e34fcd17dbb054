import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { ActionRefusal } from '../onebot/refusal.ts'
import { SendQueue } from './send-queue.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

function paced(max_queued = 100) {
  const queue = new SendQueue(() => ({ chat_interval_ms: 800, account_interval_ms: 250, max_queued }))
  const started = performance.now()
  const sent = []
  const add = (chat, label, { refuse, takes, isCancelled } = {}) => {
    const send = async () => {
      sent.push({ chat, label, at: performance.now() - started })
      if (takes) await new Promise((resolve) => setTimeout(resolve, takes))
      if (refuse) throw new ActionRefusal('send_group_msg', { retcode: 100, wording: refuse }, true)
    }
    return queue.add(chat, send, isCancelled).catch((failure) => failure.kind)
  }
  return { add, sent }
}

const gaps = (sent) => sent.slice(1).map(({ at }, index) => at - sent[index].at)

test('thirty messages in three groups keep their order and both paces', async () => {
  const { add, sent } = paced()
  for (let index = 0; index < 30; index++) add(`group:${Math.floor(index / 10)}`, index % 10)
  await vi.runAllTimersAsync()

  expect(Math.min(...gaps(sent))).toBe(250)
  for (const chat of ['group:0', 'group:1', 'group:2']) {
    const own = sent.filter((each) => each.chat === chat)
    expect(own.map(({ label }) => label)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9])
    expect(Math.min(...gaps(own))).toBe(800)
  }
  expect(sent[2]).toMatchObject({ chat: 'group:2', at: 500 })
})

test('a flood in one chat is refused while another chat still gets through', async () => {
  const { add } = paced(4)
  const outcomes = Promise.all([add('a'), add('a'), add('a'), add('a'), add('b')])
  await vi.runAllTimersAsync()
  expect(await outcomes).toEqual([undefined, undefined, undefined, 'limit', undefined])
})

test('rate refusals slow the whole account, ever more, and are not retried', async () => {
  const { add, sent } = paced()
  for (const chat of ['a', 'b']) add(chat, chat, { refuse: '发送过于频繁' })
  for (const chat of ['c', 'd']) add(chat, chat)
  await vi.runAllTimersAsync()
  expect(gaps(sent)).toEqual([1250, 2250, 250])
})

test('sends that meet a rate limit together slow the account once', async () => {
  const { add, sent } = paced()
  for (const chat of ['a', 'b', 'c']) add(chat, chat, { refuse: '发送过于频繁', takes: 600 })
  await vi.advanceTimersByTimeAsync(1200)
  add('d', 'd')
  await vi.runAllTimersAsync()
  expect(sent.map(({ at }) => at)).toEqual([0, 250, 500, 1750])
})

test('a message whose call has ended while it waited is never sent', async () => {
  const { add, sent } = paced()
  let ended = false
  const outcomes = Promise.all([add('a', 1), add('a', 2, { isCancelled: () => ended })])
  ended = true
  await vi.runAllTimersAsync()
  expect([await outcomes, sent.length]).toEqual([[undefined, 'timeout'], 1])
})
