import { expect, test } from 'vitest'
import { atSegment, textSegment } from '../../qq/segments.ts'
import { segmentsOf } from './speech.ts'

test('a newcomer whose name is unknown is mentioned, not called by a number', () => {
  const said = (on, name) => segmentsOf('{name}', [{ on, name, userId: 30001 }])[0]
  expect(said('join', '')).toEqual(atSegment(30001))
  expect(said('join', '小新')).toEqual(textSegment('小新'))
  expect(said('leave', '')).toEqual(textSegment('30001'))
})
