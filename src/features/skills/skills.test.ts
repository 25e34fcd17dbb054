import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { speaker, testApp } from '../../../test/support/app.ts'
import { MEMBER, OTHER_GROUP, OWNER, testChat } from '../../../test/support/chat.ts'
import { toolCall } from '../../../test/support/model-server.ts'
import { skills } from './skills.ts'

const REPORT = `---
name: weekly
description: 把一周的聊天整理成周报
allowed-tools: echo mute_member
---
# 周报

先列要点，再写结论。
`
const files = {
  'data/skills/weekly/SKILL.md': REPORT,
  'data/skills/weekly/references/格式.md': '三段式',
  'data/skills/weekly/.env': 'KEY=1',
  'data/skills/tarot.skill.yaml': 'description: Reads cards\ntriggers: [塔罗]\ninstructions: 抽三张牌',
}
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le')
const outcomes = ({ calls }) => calls.map(({ outcome }) => outcome)

test('words that nearly every skill has find them all', async () => {
  const skill = (index) => `---\nname: s${index}\ndescription: ${index ? `整理第${index}类笔记` : '占卜'}\n---\n做法`
  const many = Object.fromEntries(
    Array.from({ length: 11 }, (_, index) => [`data/skills/s${index}/SKILL.md`, skill(index)]),
  )
  const { run } = await testApp({ files: many })
  expect(await run('search_skills', { query: '类笔记', limit: 20 })).toHaveLength(10)
})

test('a skill is disclosed step by step, and found by tool_search', async () => {
  const { run, text } = await testApp({ files })
  expect(await text('list_skills')).toMatch(/weekly\t把一周.*\ntarot\tReads cards$/)
  expect(await run('search_skills', { query: '来一次塔罗' })).toEqual([{ name: 'tarot', description: 'Reads cards' }])
  expect(await text('tool_search', { query: '写周报' })).toContain('load_skill(name="weekly")')
  expect(await text('tool_search', { query: '禁言' })).not.toContain('weekly')
  expect(await text('load_skill', { name: 'Weekly' })).toMatch(/references\/格式.md\n# 周报\n\n先列要点/)
  const piece = await run('get_skill_info', { name: 'weekly', offset: 6, max_chars: 4 })
  expect(piece).toMatchObject({ instructions: '先列要点', next_offset: 10 })
  expect((await run('list_skill_files', { name: 'weekly' })).total).toBe(2)
  expect(await text('read_skill_file', { name: 'weekly', path: '.\\references\\格式.md' })).toBe('三段式')
})

test('nothing outside its folder can be read', async () => {
  const { text, home } = await testApp({ files })
  symlinkSync(home, join(home, 'data/skills/weekly/link'), 'junction')
  for (const path of ['../../../config.yaml', '..\\tarot.skill.yaml', join(home, 'config.yaml'), 'link/config.yaml']) {
    expect(await text('read_skill_file', { name: 'weekly', path })).toContain('[失败:denied]')
  }
  expect(await text('read_skill_file', { name: 'weekly', path: '.env' })).toContain('[失败:param]')
})

test('however it was saved it reads the same, or the message names the file and the cause', async () => {
  const { run, text, home } = await testApp({ files })
  const save = (content) => writeFileSync(join(home, 'data/skills/weekly/SKILL.md'), content)
  const clean = await run('get_skill_info', { name: 'weekly' })
  const crlf = REPORT.replaceAll('\n', '\r\n')
  const respelt = REPORT.replace('allowed-tools: echo ', 'allowedTools: echo，')
  for (const content of [`\ufeff${REPORT}`, crlf, utf16(crlf), utf16(REPORT).swap16(), `\n${REPORT}`, respelt]) {
    save(content)
    expect(await run('get_skill_info', { name: 'weekly' })).toEqual(clean)
  }
  save(crlf.replace('周报', '周报: "很长"'))
  expect((await run('get_skill_info', { name: 'weekly' })).description).toBe('把一周的聊天整理成周报: "很长"')
  for (const [content, cause] of [
    [Buffer.from('d6dcff0a', 'hex'), '编码'],
    ['# 周报', 'front matter'],
    [REPORT.replace('description:', 'note: 很长:'), '第 3 行'],
    [REPORT.replace('allowed-', 'allow-'), 'allowed-tools'],
  ]) {
    save(content)
    expect(await text('load_skill', { name: 'weekly' })).toMatch(new RegExp(`weekly/SKILL.md.*${cause}`))
    expect(await text('reload_skills')).toContain(cause)
  }
})

test('a persona sees only the skills that it lists', async () => {
  const { text } = await testApp({
    files: { ...files, 'data/personas/cat/persona.yaml': 'name: 猫\nskills: [tarot]' },
    config: { groups: { [OTHER_GROUP]: { persona: 'cat' } } },
  })
  const member = speaker(MEMBER, { groupId: OTHER_GROUP })
  expect(await text('list_skills', {}, member)).not.toContain('weekly')
  expect(await text('tool_search', { query: '周报' }, member)).not.toContain('"weekly"')
  expect(await text('read_skill_file', { name: 'weekly', path: 'SKILL.md' }, member)).toContain('[失败:denied]')
})

test('its tool list narrows the rest of the turn, by every route, and widens nothing', async () => {
  const { ask, model } = await testChat({ files })
  const trace = await ask(MEMBER, '写个周报', [
    toolCall('load_skill', { name: 'weekly' }),
    toolCall('echo', { message: '好' }),
    toolCall('call_tool', { name: 'get_current_time' }),
    toolCall('mute_member', { user_id: 20004, duration: 60 }),
    toolCall('unload_skill', { name: 'weekly' }),
    toolCall('load_skill', { name: 'tarot', persist_global: true }),
  ])
  expect(outcomes(trace)).toEqual(['ok', 'ok', 'denied', 'denied', 'denied', 'denied'])
  expect(model.requests[0].last).toMatch(/load_skill\(name="weekly"\).*\n.*tarot/)
  expect(model.requests[0].raw).not.toContain('先列要点')
  expect(outcomes(await ask(MEMBER, '几点了', [toolCall('get_current_time')]))).toEqual(['ok'])
})

test('a globally loaded skill holds in every turn until it is unloaded, even if its file breaks', async () => {
  const { ask, run, model, home, root, until } = await testChat({ files })
  const tellsTime = async () => outcomes(await ask(OWNER, '几点了', [toolCall('get_current_time')]))
  await run('load_skill', { name: 'weekly', persist_global: true })
  expect(await tellsTime()).toEqual(['denied'])
  expect(model.requests[0].last).toContain('先列要点')
  writeFileSync(join(home, 'data/skills/weekly/SKILL.md'), '坏了')
  await until(() => root.use(skills).known.broken.length === 1)
  expect(await tellsTime()).toEqual(['denied'])
  expect(await run('unload_skill', { name: 'weekly' })).toMatchObject({ was_loaded: true })
  expect(await tellsTime()).toEqual(['ok'])
})

test('the host notices a new skill and a removed one', async () => {
  const { home, root, until } = await testChat()
  mkdirSync(join(home, 'data/skills/weekly'))
  writeFileSync(join(home, 'data/skills/weekly/SKILL.md'), REPORT)
  await until(() => root.use(skills).known.skills.length === 1)
  rmSync(join(home, 'data/skills/weekly'), { recursive: true })
  await until(() => root.use(skills).known.skills.length === 0)
})

test('a skill that was saved under the wrong name or at the wrong depth is named', async () => {
  const misplaced = ['SKILL.md', 'notepad/SKILL.md.txt', 'zip/zip/SKILL.md', 'README.md', 'gone/.DS_Store']
  const { run } = await testApp({ files: Object.fromEntries(misplaced.map((path) => [`data/skills/${path}`, REPORT])) })
  const { problems } = await run('reload_skills')
  expect(problems.map((problem) => /skills\/(\S+) 不是技能/.exec(problem)[1])).toEqual(['SKILL.md', 'notepad', 'zip'])
})
