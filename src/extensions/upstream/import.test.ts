import { join } from 'node:path'
import { expect, test } from 'vitest'
import { temporaryFolder } from '../../../test/support/temporary.ts'
import { ConfigFile } from '../../core/config-file.ts'
import { configSchema } from '../../host/features.ts'
import { importServices } from './import.ts'

const emptyConfig = () => new ConfigFile(join(temporaryFolder(), 'config.yaml'), configSchema)

test('other clients’ spellings become services, and one that cannot holds up no other', () => {
  const file = emptyConfig()
  const json = `"mcpServers": {
    // as an editor saves it
    "Brave-Search": { "command": "npx", "args": ["-y", 8], "env": { "PORT": 80, "P": "\${env:PATH}" }, "disabled": true },
    "地图": { "type": "sse", "url": "https://maps.example/sse", "headers": { "Accept": "*/*", "X-Key": "abc" } },
    "asks": { "command": "x", "env": { "KEY": "\${input:key}" } },
    "brave search": { "command": "other" },
    "empty": {},
  }`
  const results = importServices(file, json, { groups: [300001] })
  expect(results.map(({ outcome }) => outcome)).toEqual(['added', 'added', 'refused', 'refused', 'refused'])
  expect(file.config.written('mcp')).toEqual({
    brave_search: {
      transport: { type: 'stdio', command: 'npx', args: ['-y', '8'], env: { PORT: '80', P: process.env.PATH } },
      enabled: false,
      groups: [300001],
    },
    [results[1].name]: {
      transport: { type: 'sse', url: 'https://maps.example/sse', headers: { 'X-Key': 'abc' } },
      groups: [300001],
    },
  })
  expect(
    importServices(file, json)
      .slice(0, 2)
      .map(({ outcome }) => outcome),
  ).toEqual(['unchanged', 'unchanged'])
})

test('what is not such JSON is refused with its cause', () => {
  const file = emptyConfig()
  expect(() => importServices(file, '{"servers": {\n"a": {"command": "C:\\Users\\a"}}}')).toThrow('第 2 行')
  expect(() => importServices(file, '```json\n{"theme": "dark"}\n```')).toThrow('没有 MCP 服务')
  expect(importServices(file, '{"a": {"command": "C:\\tools\\node"}}')[0].reason).toContain('转义')
  expect(file.config.written('mcp')).toBeUndefined()
})

test('a timeout is kept in either unit, and what is left out is named', () => {
  const file = emptyConfig()
  const servers = { a: { command: 'x', timeout: 600 }, b: { command: 'x', timeout: 90_000, excludeTools: ['rm'] } }
  expect(importServices(file, JSON.stringify(servers)).map(({ reason }) => reason)).toEqual([
    undefined,
    expect.stringContaining('excludeTools'),
  ])
  expect(file.config.written('mcp')).toMatchObject({ a: { timeout_seconds: 600 }, b: { timeout_seconds: 90 } })
})
