import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { expect, onTestFinished, test } from 'vitest'
import { stringify } from 'yaml'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { modelServer, toolCall } from '../support/model-server.ts'
import { docxOf } from '../support/office.ts'
import { testSimulator } from '../support/simulator.ts'
import { temporaryFolder } from '../support/temporary.ts'
import { CHECKOUT, run, userEnvironment } from './run.ts'

const PATIENTLY = { timeout: 60_000 }
const CONFIG = 'panel: { port: 0 }\n'
const TOOL = `import { defineTool, z } from 'baibao'
export default defineTool({
  name: 'double', description: '翻倍', keywords: [], effect: 'read', role: 'member',
  input: z.object({ value: z.number() }),
  run: ({ value }) => value * 2,
})`

/** Starts the host as a user would, connects the client that it prints, and puts each unbundled part to work. */
async function expectMainJob(command, cwd, home = join(cwd, 'home')) {
  const host = spawn(command, { cwd, shell: true, detached: true, env: userEnvironment() })
  const closed = once(host, 'close')
  onTestFinished(() => process.kill(-host.pid) && closed)
  let output = ''
  for (const stream of [host.stdout, host.stderr]) stream.on('data', (chunk) => (output += chunk))
  await expect.poll(() => output, { timeout: 600_000 }).toMatch(/\{"mcpServers".*\}\n/)

  const client = new Client({ name: 'install-check', version: '1' })
  await client.connect(
    new StdioClientTransport({
      ...JSON.parse(/\{"mcpServers".*\}/.exec(output)[0]).mcpServers.baibao,
      stderr: 'ignore',
    }),
  )
  onTestFinished(() => client.close())
  const text = async (name, args = {}) => (await client.callTool({ name, arguments: args })).content[0].text

  expect(await text('get_group_list')).toContain('测试一群')
  expect(await text('search_group_member', { group_id: 300001, keyword: '小明' })).toContain('20004')
  expect(await text('mute_member', { group_id: 300001, user_id: 20004 })).not.toContain('失败')
  expect(await text('get_group_muted_list', { group_id: 300001 })).toContain('20004')
  expect(await text('generate_qrcode', { text: 'baibao', group_id: 300001 })).not.toContain('失败')
  expect(await text('run_script', { code: 'return tools.double({ value: 21 })' })).toBe('42')
  expect(await (await fetch(/http:\/\/[\d.:]+/.exec(output)[0])).text()).toContain('<html')
  await expectAnswerInChat(home)
  mkdirSync(join(home, 'data/files'), { recursive: true })
  writeFileSync(
    join(home, 'data/files/rules.docx'),
    docxOf({ heading: '群规', text: '不发广告', row: ['违者', '禁言'] }),
  )
  expect(await text('call_tool', { name: 'read_document', arguments: { path: 'rules.docx' } })).toContain('不发广告')
}

/** Gives the running host an account and a model, and has a group admin ask for a mute. */
async function expectAnswerInChat(home) {
  const [sim, model] = [await testSimulator(), await modelServer()]
  const settings = { ...sim.config, models: model.settings(), groups: { 300001: {} } }
  appendFileSync(join(home, 'config.yaml'), `\n${stringify(settings)}`)
  await expect.poll(() => sim.connections, PATIENTLY).toBeGreaterThan(0)
  model.script(toolCall('mute_member', { user_id: 20004, duration: 600 }), '禁好了')
  sim.say({ groupId: 300001, userId: 20002, message: [atSegment(sim.selfId), textSegment(' 把小明禁言十分钟')] })
  await expect.poll(() => sim.sent.map(({ text }) => text), PATIENTLY).toEqual(['禁好了'])
  expect(sim.received('set_group_ban')).toMatchObject([{ user_id: 20004, duration: 600 }])
}

const project = () =>
  temporaryFolder({ 'package.json': '{}', 'home/config.yaml': CONFIG, 'home/data/tools/double.ts': TOOL })

test('the tarball installs with scripts off, runs, and types a tool', async () => {
  const folder = project()
  await run(`npm pack --pack-destination "${folder}"`, CHECKOUT)
  await run('npm install --ignore-scripts --no-audit ./baibao-*.tgz', folder)
  await expectMainJob('npx baibao start --home home', folder)

  const tsc = `node "${join(CHECKOUT, 'node_modules/typescript/bin/tsc')}" --noEmit --strict --skipLibCheck --module nodenext typed.mts`
  writeFileSync(join(folder, 'typed.mts'), TOOL)
  await run(tsc, folder)
  writeFileSync(join(folder, 'typed.mts'), TOOL.replace('value * 2', 'value.trim()'))
  await expect(run(tsc, folder)).rejects.toMatchObject({
    stdout: expect.stringContaining("'trim' does not exist on type 'number'"),
  })
})

test('a git URL installs and runs', async () => {
  const folder = project()
  await run(`npm install --no-audit "git+${pathToFileURL(CHECKOUT)}"`, folder)
  await expectMainJob('npx baibao start --home home', folder)
})

test('npm start works in a fresh clone', async () => {
  const folder = temporaryFolder()
  await run(`git clone -q "${CHECKOUT}" .`, folder)
  await run('mkdir -p data/tools', folder)
  writeFileSync(join(folder, 'config.yaml'), CONFIG)
  writeFileSync(join(folder, 'data/tools/double.ts'), TOOL)
  await expectMainJob('npm start', folder, folder)
  expect(await run('git status --porcelain', folder)).toBe('')
})
