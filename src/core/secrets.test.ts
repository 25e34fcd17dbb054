import { expect, test } from 'vitest'
import { secretMasker } from './secrets.ts'

test('a secret that begins another leaves nothing of the longer one', () => {
  const mask = secretMasker(['k3y-short', 'k3y-short-and-the-rest'])
  expect(mask('一个是 k3y-short-and-the-rest，一个是 k3y-short')).toBe('一个是 ***，一个是 ***')
})
