import { expect, test } from 'vitest'
import { testPanel } from '../../../test/panel/support.ts'

test('imported services keep their credentials to themselves', async () => {
  const { api, configText } = await testPanel()
  const server = { command: 'no-such-program', disabled: true, env: { API_KEY: 'key', FOLDER: 'notes' } }
  const json = JSON.stringify({ mcpServers: { notes: server } })
  expect(await api.post('/services/import', { json, role: 'admin' })).toMatchObject([
    { name: 'notes', outcome: 'added' },
  ])
  expect((await api.get('/config')).values.mcp.notes.transport.env).toEqual({
    API_KEY: { stored: true },
    FOLDER: 'notes',
  })
  await expect(api.edit([['mcp', 'notes', 'transport', 'command'], 'another'])).rejects.toThrow('API_KEY')
  expect(await api.post('/services/reconnect', { name: 'notes' })).toMatchObject({ state: 'failed' })
  expect(configText()).toContain('role: admin')
  expect(configText()).toContain('enabled: true')
  await api.post('/services/disconnect', { name: 'notes' })
  expect(configText()).toContain('enabled: false')
})
