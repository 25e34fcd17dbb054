import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { strToU8, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { testPanel } from '../../../test/panel/support.ts'

const manifest = (name) => strToU8(`---\nname: ${name}\ndescription: 说明\n---\n正文`)

test('skills are created, uploaded, read and deleted, and a refused one leaves nothing behind', async () => {
  const { api, home } = await testPanel({ files: { 'data/skills/bad/SKILL.md': '没有开头' } })
  const upload = (name, bytes) => api.post('/skills/upload', { name, base64: Buffer.from(bytes).toString('base64') })
  const written = {
    name: '周报',
    description: '有人发 #周报 时: 用它',
    instructions: '---\n先读记录',
    triggers: ['汇报'],
  }
  await api.post('/skills', written)
  expect(await api.get('/skills/details', { name: '周报' })).toMatchObject(written)
  await upload('SKILL.md', manifest('../单个'))
  const notes = strToU8('附录')
  await upload(
    'pack.zip',
    zipSync({
      'a/b/SKILL.md': manifest('pack'),
      'a/b/参考/一.md': notes,
      'a/b/../x.md': notes,
      '__MACOSX/a/SKILL.md': notes,
    }),
  )
  expect((await api.get('/skills/details', { name: 'pack' })).files.map(({ path }) => path).sort()).toEqual([
    'SKILL.md',
    '参考/一.md',
  ])
  expect(await api.get('/skills/file', { name: 'pack', path: '参考/一.md' })).toBe('附录')

  for (const [name, bytes, reason] of [
    ['SKILL.md', manifest('pack'), '已经有叫 pack'],
    ['notes.md', notes, 'front matter'],
    ['photo.png', notes, '不是技能'],
    ['cut.zip', notes, '已损坏'],
    ['two.zip', zipSync({ 'a/SKILL.md': manifest('a'), 'b/SKILL.md': manifest('b') }), '不止一个'],
    [
      'many.zip',
      zipSync(Object.fromEntries(Array.from({ length: 1001 }, (_, n) => [`f${n}`, notes])), { level: 0 }),
      '最多 1000',
    ],
  ])
    await expect(upload(name, bytes), name).rejects.toThrow(reason)

  await expect(api.remove('/skills', { id: '..' })).rejects.toThrow('不存在')
  for (const id of ['bad', 'pack']) await api.remove('/skills', { id })
  expect(readdirSync(join(home, 'data/skills')).sort()).toEqual(['__单个', '周报'])
  expect((await api.get('/skills')).broken).toEqual([])
})
