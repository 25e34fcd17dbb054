import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testPanel } from '../../../test/panel/support.ts'
import { MEMBER } from '../../../test/support/chat.ts'

test('a persona is edited field by field, and nothing unusable or stale is written', async () => {
  const manifest = 'data/personas/cat/persona.yaml'
  const { api, home, ask, model } = await testPanel({
    config: { persona: 'cat' },
    files: { [manifest]: '\ufeff# 一只猫\r\nname: 团子\r\naliases: 猫猫，咪咪\r\nself_reference: [本喵]\r\n' },
  })
  const { fields, revision } = await api.get('/personas/fields', { id: 'cat' })
  expect(fields).toMatchObject({ name: '团子', aliases: ['猫猫', '咪咪'], tools: ['all'] })
  const save = (changes) => api.put('/personas/fields', { id: 'cat', revision, changes })
  await expect(save({ name: '' })).rejects.toThrow(/^persona\.yaml 有误/)
  await expect(save({ examples: '- line' })).rejects.toThrow('examples.yaml')
  await save({ voice: '每句话都以喵结尾', tools: [] })
  await expect(save({ name: '汤圆' })).rejects.toThrow('被改过')
  expect(readFileSync(join(home, manifest), 'utf8')).toMatch(/# 一只猫.*本喵.*tools: \[\]/s)
  await expect.poll(async () => (await ask(MEMBER, '你好')) && model.requests.at(-1).system).toContain('以喵结尾')

  await expect(api.remove('/personas', { id: 'cat' })).rejects.toThrow('还在使用')
  await expect(api.post('/personas', { id: '../dog', name: '狗' })).rejects.toThrow('id')
  await api.post('/personas', { id: '旺财', name: '旺财' })
  expect((await api.get('/personas')).map(({ name }) => name).sort()).toEqual(['团子', '旺财', '百宝'])
})
