import fc from 'fast-check'
import { expect, test } from 'vitest'
import { toEvent } from './onebot/events.ts'
import { toOutgoing } from './onebot/outgoing.ts'
import { formatCq, parseCq, textSegment } from './segments.ts'

const awkward = fc.string({
  minLength: 1,
  unit: fc.constantFrom('[', ']', ',', '&', '=', '&amp;', '&#91;', '[CQ:at,qq=all]', '好'),
})
const code = fc.record({
  type: fc.constantFrom('image', 'json', 'at'),
  data: fc.dictionary(fc.constantFrom('file', 'url', 'data'), awkward, { noNullPrototype: true }),
})

test('any message survives being written as CQ codes and read back', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(awkward.map(textSegment), code)), (pairs) => {
      expect(parseCq(formatCq(pairs.flat()))).toEqual(pairs.flat())
    }),
  )
})

test('a broken code stays text', () => {
  expect(parseCq('[CQ:at,qq=1 [CQ:]')).toEqual([textSegment('[CQ:at,qq=1 [CQ:]')])
})

test('no shape of event throws, and a message always has a chat and a sender', () => {
  const keys = fc.constantFrom(
    'user_id',
    'group_id',
    'message',
    'sender',
    'message_type',
    'time',
    'sub_type',
    'self_id',
  )
  const kinds = fc.constantFrom('message', 'notice', 'request', 'other')
  fc.assert(
    fc.property(kinds, fc.dictionary(keys, fc.oneof(fc.jsonValue(), fc.nat())), (post_type, fields) => {
      const event = toEvent({ ...fields, post_type })
      expect(event?.type !== 'message' || (event.chat.id > 0 && event.sender.userId > 0)).toBe(true)
    }),
  )
})

test('segments go out in the strictest common form', () => {
  const segments = [
    { type: 'json', data: { data: { app: 'x' } } },
    { type: 'at', data: { qq: 20003 } },
    textSegment(''),
  ]
  expect(toOutgoing(segments)).toEqual([
    { type: 'json', data: { data: '{"app":"x"}' } },
    { type: 'at', data: { qq: '20003' } },
  ])
})
