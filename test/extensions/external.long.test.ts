import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { checkCustomTools } from '../../src/extensions/custom/doctor.ts'
import { checkServices } from '../../src/extensions/upstream/doctor.ts'
import { testApp } from '../support/app.ts'
import { GROUP, MEMBER, testChat } from '../support/chat.ts'
import { baibao, environmentFor, stdioClient } from '../support/cli.ts'
import { processLog, stdioService } from '../support/extensions.ts'
import { toolCall } from '../support/model-server.ts'
import { testSimulator } from '../support/simulator.ts'
import { temporaryFolder } from '../support/temporary.ts'

function referenceServer(name, ...args) {
  const program = fileURLToPath(
    new URL(`../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`, import.meta.url),
  )
  return {
    transport: { type: 'stdio', command: process.execPath, args: [program, ...args] },
    groups: [GROUP],
    role: 'member',
  }
}

test('the protocol’s reference servers work from a chat', async () => {
  const folder = temporaryFolder({ 'menu.txt': '今天吃火锅' })
  const mcp = { every: referenceServer('everything'), files: referenceServer('filesystem', folder) }
  const { ask } = await testChat({ config: { mcp } })
  const call = (name, args) => toolCall('call_tool', { name, arguments: args })
  const { calls } = await ask(MEMBER, '算一下再看看菜单', [
    call('mcp__every__get-sum', { a: 2, b: 3 }),
    call('mcp__files__read_text_file', { path: join(folder, 'menu.txt') }),
    call('mcp__every__get-tiny-image', {}),
    toolCall('tool_search', { query: 'list directory' }),
    '好了',
  ])
  expect(calls.map(({ result }) => result)).toEqual([
    expect.stringContaining('is 5'),
    '今天吃火锅',
    expect.stringContaining('image/png'),
    expect.stringContaining('mcp__files__list_directory(path: str'),
  ])
})

test('doctor names what is wrong with a tool file and with a service', async () => {
  const config = { mcp: { notes: stdioService(), dying: stdioService({ dies: '缺少 API 密钥' }) } }
  const { root } = await testApp({ config, files: { 'data/tools/bad.js': '\nexport default }' } })
  expect([...(await checkCustomTools({ root })), ...(await checkServices({ root }))]).toMatchObject([
    { status: 'fail', detail: expect.stringContaining('bad.js:2') },
    { status: 'pass', detail: '7 个工具' },
    { status: 'fail', detail: expect.stringContaining('缺少 API 密钥') },
  ])
})

test('commands start only the services that they need, and leave none behind', async () => {
  const [needed, deaf] = [processLog(), processLog()]
  const home = temporaryFolder()
  const options = { home, env: environmentFor(await testSimulator()) }
  const importing = (servers) =>
    baibao(['mcp-import', '-'], { ...options, input: JSON.stringify({ mcpServers: servers }) })
  const notes = stdioService({ ...needed, hasHelper: true }).transport
  expect((await importing({ notes, deaf: stdioService({ ...deaf, isDeaf: true }).transport })).code).toBe(0)

  const { stdout } = await baibao(['call', 'mcp__notes__echo', '--json', '{"a":1}'], options)
  expect(JSON.parse(stdout)).toEqual({ ok: true, result: '{"name":"echo","args":{"a":1}}' })
  expect(await (await stdioClient([], options)).text('get_login_info')).toContain('user_id')
  expect([needed.started().length, deaf.started()]).toEqual([2, []])

  writeFileSync(join(home, 'config.yaml'), JSON.stringify({ mcp: { notes: { transport: notes } } }))
  expect((await baibao(['tools', 'search', '原样返回参数'], options)).stdout).toMatch(/^mcp__notes__echo\(/)
  const client = await stdioClient(['--tools', 'external'], options)
  expect(await client.names()).toContain('mcp__notes__wipe')
  const image = { type: 'image', mimeType: 'image/png', data: 'AAAA' }
  const { content } = await client.callTool({ name: 'mcp__notes__give', arguments: { result: { content: [image] } } })
  expect(content[1]).toEqual(image)
  await client.close()
  await expect.poll(needed.running).toEqual([])
})
