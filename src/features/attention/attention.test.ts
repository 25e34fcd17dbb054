import { expect, test } from 'vitest'
import { speaker, testHost } from '../../../test/support/app.ts'

test('keep refuses new terms rather than drop them', async () => {
  const { run, text } = await testHost()
  const when = [{ type: 'person', people: [20004] }]
  const intent = await run('attention', { action: 'intend', when, minutes: 5, reason: '等他' }, speaker(20003))
  const keep = { action: 'keep', id: intent.id }
  expect(await run('attention', keep, speaker(20003))).toEqual(intent)
  expect(await text('attention', { ...keep, minutes: 60 }, speaker(20003))).toMatch(/^\[失败:param\] keep/)
})
