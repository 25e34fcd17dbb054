import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { encode } from 'gpt-tokenizer'
import { expect, test } from 'vitest'
import { testScope } from '../../../test/support/scope.ts'
import { turnContext } from '../../conversation/turn-context.ts'
import { groupChat, privateChat } from '../../qq/chat.ts'
import { joinChat } from './chat.ts'
import { allowsSkill, allowsTool, pickStyle } from './persona.ts'
import { personas } from './personas.ts'

const HERE = groupChat(300001)
const PACK = {
  'persona.yaml': `id: cat
name: 团子
brief: 一只住在群里的猫。
behavior: |-
  白天睡觉，
  晚上聊天。
self_reference: [本喵]
aliases: 团子；猫猫
tools: [recall_chat, web]
skills: []
styles:
  - { name: 犯困, weight: 1, note: 话很少 }
example_tags: [daily]
`,
  'voice.md': '句尾带喵。\n',
  'boundaries.md': '不挠人。\n',
  'examples.yaml': '- { context: 早, line: 早喵, tags: [daily] }\n- { context: 晚, line: 晚安, tags: [night] }\n',
}

function withPack(files) {
  const inFolder = Object.entries(files).map(([name, content]) => [`data/personas/cat/${name}`, content])
  const scope = testScope({ groups: { 300001: { persona: 'cat' } } }, Object.fromEntries(inFolder))
  return { scope, store: scope.use(personas) }
}

test('loads a pack in LenBot’s layout, for the group that names it', async () => {
  const { scope, store } = withPack(PACK)
  const cat = store.of(HERE)
  expect(cat.prompt.split('\n')).toEqual([
    '你叫团子，大家也叫你猫猫，自称本喵。',
    '一只住在群里的猫。',
    '白天睡觉，',
    '晚上聊天。',
    '说话方式：',
    '句尾带喵。',
    '底线：',
    '不挠人。',
    '语气示例（不是真事，不要照抄）：',
    '早 → 早喵',
  ])
  expect(cat.names).toEqual(['团子', '猫猫'])
  expect([['recall_chat'], ['web_read', 'web'], ['kick_member', 'admin']].map((keys) => allowsTool(cat, keys))).toEqual(
    [true, true, false],
  )
  expect(allowsSkill(cat, 'any')).toBe(false)
  expect(store.of(privateChat(20001)).name).toBe('百宝')
  joinChat(scope)
  expect(await scope.use(turnContext).gather({ chat: HERE, text: '' })).toEqual(['这一轮的语气：犯困，话很少'])
})

test('the default persona allows everything and is short', () => {
  const persona = testScope().use(personas).of(HERE)
  expect([persona.tools, persona.skills]).toEqual([undefined, undefined])
  expect(encode(persona.prompt).length).toBeLessThan(400)
})

test('reads files as Windows saves them, and lists as people type them', () => {
  const asNotepad = (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le')
  const saved = Object.fromEntries(Object.entries(PACK).map(([name, text]) => [name, asNotepad(text)]))
  expect(withPack(saved).store.of(HERE).prompt).toBe(withPack(PACK).store.of(HERE).prompt)
  const typed = withPack({ 'persona.yaml': 'name: 007\naliases: 猫猫，阿团\ntools: [look，react]\nskills: ALL' })
  expect(typed.store.of(HERE)).toMatchObject({
    names: ['007', '猫猫', '阿团'],
    tools: ['look', 'react'],
    skills: undefined,
  })
})

test('a pack saved as GBK, or one that begins like a bitmap, is read', () => {
  const { store } = withPack({ ...PACK, 'voice.md': Buffer.from('c4e3bac3', 'hex'), 'boundaries.md': 'BMW 车主' })
  expect(JSON.stringify(store.of(HERE))).toMatch(/^(?=.*你好)(?=.*BMW 车主)/)
})

test.each([
  [{}, /没有 .*persona\.yaml/],
  [{ 'persona.yaml': 'name: 团子\ntool: [look]' }, /tool：没有这一项，是不是想写 tools？（第 2 行）/],
  [{ ...PACK, 'voice.md': Buffer.from([0xc4, 0xe3, 0xff, 0x0a]) }, /voice\.md 不是文本/],
  [{ ...PACK, 'examples.yaml': '- context: 早' }, /examples\.yaml 有误：\s+\[0\]\.line/],
  [{ ...PACK, 'voice.md': '喵'.repeat(30_000) }, /超过了 20000 字/],
])('a pack that cannot be used says why, and its stand-in has no tools (%#)', (files, reason) => {
  const { scope, store } = withPack(files)
  expect(store.of(HERE)).toMatchObject({ name: '百宝', tools: [], skills: [] })
  expect(scope.logged.join()).toMatch(reason)
})

test('follows edits, and keeps the last good version through a bad one', async () => {
  const { scope, store } = withPack(PACK)
  const write = (path, text) => writeFileSync(join(store.folder, path), text)
  await store.watch()
  write('cat/voice.md', '句尾带汪。')
  await expect.poll(() => store.of(HERE).prompt).toContain('汪')
  write('cat/persona.yaml', 'name: [')
  await expect.poll(() => scope.logged.join()).toContain('仍按之前的运行')
  expect(store.of(HERE).name).toBe('团子')
  mkdirSync(join(store.folder, 'default'))
  write('default/persona.yaml', 'name: 小助手')
  await expect.poll(() => store.of().name).toBe('小助手')
})

test('picks styles by weight', () => {
  const styles = [3, 0, 1].map((weight, index) => ({ name: String(index), weight }))
  expect([0, 0.74, 0.75, 0.99].map((chance) => pickStyle(styles, chance).name)).toEqual(['0', '0', '2', '2'])
})
