import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { speaker, testApp } from '../../../test/support/app.ts'
import { configSchema } from '../../host/features.ts'
import { editableKeys } from './editable-settings.ts'

const ADMIN = 20002
const KEY = 'sk-never-shown-0123456789'

async function managed() {
  const app = await testApp({
    config: {
      admins: [ADMIN],
      web_search: null,
      groups: { 300001: {}, 300002: { persona: 'narrow' } },
      models: { providers: { main: { protocol: 'openai', base_url: 'http://127.0.0.1:9/v1', api_key: KEY } } },
    },
    files: { 'data/personas/narrow/persona.yaml': 'name: 窄\ntools: [look]' },
  })
  const file = () => readFileSync(join(app.home, 'config.yaml'), 'utf8')
  const update = (changes, rest = {}, caller = speaker(ADMIN)) =>
    app.run('host_manage', { action: 'update', changes, ...rest }, caller)
  return { ...app, file, update }
}

test('saves a group’s and a global setting once the caller has confirmed what they are', async () => {
  const { file, update } = await managed()
  const caller = speaker(ADMIN)
  await update({ wake: { ambient: 'quiet' }, 'chat.max_steps': '8', persona: 'narrow' }, {}, caller)
  expect(caller.turn.questions[0]).toContain('群 300001 的“没人叫时主动搭话的频率”改为：很少')
  expect(parse(file())).toMatchObject({ chat: { max_steps: 8 }, groups: { 300001: { wake: { ambient: 'quiet' } } } })
  await update({ max_steps: null }, { section: 'chat' })
  expect(parse(file()).chat).toEqual({})
})

test.each([
  [{ owners: [ADMIN] }, {}, 'denied'],
  [{ 'models.providers.main.base_url': 'http://127.0.0.1:8/' }, {}, 'denied'],
  [{ builtinTools: { unlock: ['shell'] } }, {}, 'denied'],
  [{ tools: { kick_member: 'member' } }, { section: 'scene' }, 'denied'],
  [{ 'web_search.max_results': 3 }, {}, 'denied'],
  [{ 'chat.max_steps': 8, admins: [] }, {}, 'denied'],
  [{ 'wake.names': [`\${PATH}`] }, {}, 'denied'],
  [{ hourly_messages: 5 }, { scene: 'onebot:group:300003' }, 'denied'],
  [{ persona: 'default' }, { group_id: 300002 }, 'denied'],
  [{ persona: null }, { group_id: 300002 }, 'denied'],
  [{ persona: '../narrow' }, {}, 'param'],
  [{ 'wake.ambient': 'loud' }, {}, 'config'],
  [{}, { action: 'chat', enabled: true, group_id: 300003 }, 'denied'],
])('refuses %j %j and leaves the file alone', async (changes, rest, kind) => {
  const { file, update } = await managed()
  const before = file()
  await expect(update(changes, rest)).rejects.toMatchObject({ kind })
  expect(file()).toBe(before)
})

test('is closed to a group’s admin, and lets the owner switch a group on', async () => {
  const { file, update, run } = await managed()
  const manager = speaker(20004, { groupRole: 'admin' })
  await expect(update({ hourly_messages: 5 }, {}, manager)).rejects.toMatchObject({ kind: 'denied' })
  await run('host_manage', { action: 'chat', enabled: true, scene: 'onebot:group:300003' })
  expect(parse(file()).groups[300003]).toEqual({ enabled: true })
})

test('shows settings in private and without any secret or address', async () => {
  const { run, sim } = await managed()
  const caller = speaker(ADMIN)
  const shown = await Promise.all(['status', 'describe'].map((action) => run('host_manage', { action }, caller)))
  expect(shown[1]).toContainEqual(expect.objectContaining({ section: 'scene', key: 'wake.ambient', value: 'off' }))
  expect(JSON.stringify(shown)).not.toMatch(new RegExp(`${KEY}|${sim.token}|127\\.0\\.0\\.1`))
  expect(caller.turn).toMatchObject({ privacy: { isPrivate: true }, questions: [] })
})

test('no setting that grants rights or names an address is marked as editable', () => {
  const { json } = configSchema
  const keys = [...editableKeys(json).keys(), ...editableKeys(json.properties.groups.additionalProperties).keys()]
  expect(keys.length).toBeGreaterThan(10)
  const guarded =
    /provider|_url|webhook|connection|onebot|owners|admins|blocked|private_chats|tools|grants|confirmation|sandbox|mcp|network|panel/i
  expect(keys.filter((key) => guarded.test(key))).toEqual([])
})
