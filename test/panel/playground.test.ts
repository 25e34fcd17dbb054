import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { auditTables } from '../../src/audit/audit-log.ts'
import { GROUP, MEMBER, OWNER } from '../support/chat.ts'
import { testPanel } from './support.ts'

/** Says something in the playground, and resolves to the bot's next message there. */
function commandIn(api) {
  return async function command(userId, text, chat = { type: 'group', id: GROUP }) {
    const answers = async () =>
      (await api.get('/playground', chat)).lines.filter(({ message }) => message?.userId === 10001)
    const before = (await answers()).length
    await api.post('/playground/say', { chat, userId, text, mentionsBot: false })
    await expect.poll(async () => (await answers()).length).toBeGreaterThan(before)
    return (await answers())[before].message.text
  }
}

test('nothing in the playground reaches the real account, its data or the config', async () => {
  const { api, sim, account, configText, home, run } = await testPanel({ config: { owners: [MEMBER] } })
  await run('save_user_memory', { user_id: OWNER, content: '真实的秘密' })
  const config = configText()
  // The real account asks who it is and what it talks to when it connects, which may come late.
  const requests = () => sim.requests.filter(({ action }) => !['get_login_info', 'get_version_info'].includes(action))
  const audited = () => account.use(auditTables).all('SELECT tool FROM audit')
  const command = commandIn(api)
  const inPrivate = { type: 'private', id: OWNER }

  expect(await command(MEMBER, '#调用 mute_member {"user_id": 20004}')).toContain('[失败:denied]')
  expect(await command(OWNER, '#调用 mute_member {"user_id": 20004}')).not.toContain('失败')
  expect(await command(OWNER, '#调用 search_user_memory {"query": "秘密"}', inPrivate)).not.toContain('真实')
  expect(await command(OWNER, '#调用 save_user_memory {"content": "模拟的秘密"}', inPrivate)).not.toContain('失败')
  expect(await command(OWNER, '#调用 host_manage {"action": "get"}', inPrivate)).toContain('[失败:unsupported]')
  await command(OWNER, '#停用')

  expect((await api.get('/memories')).rows.map(({ content }) => content)).toEqual(['真实的秘密'])
  expect([configText(), requests(), audited()]).toEqual([config, [], [{ tool: 'save_user_memory' }]])
  expect(existsSync(join(home, 'data/playground/baibao.db'))).toBe(true)
  await api.post('/playground/restart')
  expect(await command(OWNER, '#调用 search_user_memory {"query": "秘密"}', inPrivate)).not.toContain('模拟的')
})

test('it takes a real group’s persona, rules and documents only when asked to', async () => {
  const { api } = await testPanel({
    config: { groups: { [GROUP]: { persona: 'cat', tools: { utils: 'off' } } } },
    files: {
      'data/personas/cat/persona.yaml': 'name: 团子',
      'data/personas/cat/knowledge/猫.md': '喵',
      [`data/knowledge/${GROUP}/群规.md`]: '不许发广告',
    },
  })
  const command = commandIn(api)
  expect(await command(MEMBER, '#调用 knowledge {}')).not.toMatch(/群规|猫/)
  expect(await command(MEMBER, '#调用 uuid {}')).not.toContain('已停用')
  await api.post('/playground/restart', { likeGroup: GROUP })
  expect(await command(MEMBER, '#调用 knowledge {}')).toMatch(/^(?=.*群规)(?=.*猫)/s)
  expect(await command(MEMBER, '#调用 uuid {}')).toContain('已停用')
})
