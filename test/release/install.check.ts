import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, mkdirSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { expect, onTestFinished, test } from 'vitest'
import { stringify } from 'yaml'
import manifest from '../../package.json' with { type: 'json' }
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { modelServer, toolCall } from '../support/model-server.ts'
import { docxOf } from '../support/office.ts'
import { testSimulator } from '../support/simulator.ts'
import { temporaryFolder } from '../support/temporary.ts'
import { CHECKOUT, NODES, shellWith } from './run.ts'

const PATIENTLY = { timeout: 60_000 }
const CONFIG = 'panel: { port: 0 }\n'
const CLIENT_CONFIG = /\{"mcpServers".*\}\n/
const PACKED = ['CHANGELOG.md', 'LICENSE', 'README.md', 'README.zh-CN.md', 'dist', 'package.json']
const TOOL = `import { defineTool, z } from 'baibao'
export default defineTool({
  name: 'double', description: '翻倍', keywords: [], effect: 'read', role: 'member',
  input: z.object({ value: z.number() }),
  run: ({ value }) => value * 2,
})`

/** Starts the host in a new home, connects the client that it prints, and puts each unbundled part to work. */
async function expectMainJob(node, command, cwd, home = join(cwd, 'home')) {
  const { env, run } = shellWith(node)
  rmSync(join(home, 'data'), { recursive: true, force: true })
  for (const folder of ['data/tools', 'data/files']) mkdirSync(join(home, folder), { recursive: true })
  writeFileSync(join(home, 'config.yaml'), CONFIG)
  writeFileSync(join(home, 'data/tools/double.ts'), TOOL)

  const host = spawn(command, { cwd, shell: true, detached: true, env })
  let [output, hasEnded] = ['', false]
  const closed = once(host, 'close').then(() => (hasEnded = true))
  const stop = () => hasEnded || (process.kill(-host.pid) && closed)
  onTestFinished(stop)
  const keep = (stream) => stream.on('data', (chunk) => (output += chunk))
  for (const stream of [host.stdout, host.stderr]) keep(stream)
  await expect.poll(() => hasEnded || CLIENT_CONFIG.test(output), { timeout: 600_000 }).toBe(true)
  expect(output).toMatch(CLIENT_CONFIG)

  const server = JSON.parse(CLIENT_CONFIG.exec(output)[0]).mcpServers.baibao
  const transport = new StdioClientTransport({ ...server, env: { PATH: env.PATH }, stderr: 'pipe' })
  keep(transport.stderr)
  const client = new Client({ name: 'install-check', version: '1' })
  await client.connect(transport)
  onTestFinished(() => client.close())
  expect([server.command, client.getServerVersion().version]).toEqual([realpathSync(node.path), manifest.version])
  const text = async (name, args = {}) => (await client.callTool({ name, arguments: args })).content[0].text

  expect(await text('get_group_list')).toContain('测试一群')
  expect(await text('search_group_member', { group_id: 300001, keyword: '小明' })).toContain('20004')
  expect(await text('mute_member', { group_id: 300001, user_id: 20004 })).not.toContain('失败')
  expect(await text('get_group_muted_list', { group_id: 300001 })).toContain('20004')
  expect(await text('generate_qrcode', { text: 'baibao', group_id: 300001 })).not.toContain('失败')
  expect(await text('run_script', { code: 'return tools.double({ value: 21 })' })).toBe('42')
  expect(await (await fetch(/http:\/\/[\d.:]+/.exec(output)[0])).text()).toContain('<html')
  await expectAnswerInChat(home)
  writeFileSync(
    join(home, 'data/files/rules.docx'),
    docxOf({ heading: '群规', text: '不发广告', row: ['违者', '禁言'] }),
  )
  expect(await text('call_tool', { name: 'read_document', arguments: { path: 'rules.docx' } })).toContain('不发广告')

  const [program, archive] = [`node "${server.args[0]}" --home "${home}"`, join(temporaryFolder(), 'backup.tgz')]
  output += (await run(`${program} backup "${archive}" && ${program} restore "${archive}"`, cwd)).stderr
  await client.close()
  await stop()
  // How Node begins every warning, such as for what is experimental or deprecated.
  expect(output).not.toMatch(/\(node:\d+\)/)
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

const project = () => temporaryFolder({ 'package.json': '{}' })

test('the shell has no compiler', async () => {
  const { run } = shellWith(NODES[0])
  for (const name of ['cc', 'gcc', 'g++', 'clang', 'make', 'python3'])
    await expect(run(`${name} --version`), name).rejects.toMatchObject({ code: 127 })
})

test('the tarball holds only the build, installs with scripts off, runs, and types a tool', async () => {
  const [folder, { run }] = [project(), shellWith(NODES.at(-1))]
  const { stdout } = await run(`npm pack --ignore-scripts --silent --pack-destination "${folder}"`, CHECKOUT)
  const tarball = stdout.trim().split('\n').at(-1)
  await run(`npm install --ignore-scripts --no-audit ./${tarball}`, folder)
  expect(readdirSync(join(folder, 'node_modules/baibao')).sort()).toEqual(PACKED)
  for (const node of NODES) await expectMainJob(node, 'npx baibao start --home home', folder)

  const tsc = `node "${join(CHECKOUT, 'node_modules/typescript/bin/tsc')}" --noEmit --strict --skipLibCheck --module nodenext typed.mts`
  writeFileSync(join(folder, 'typed.mts'), TOOL)
  await run(tsc, folder)
  writeFileSync(join(folder, 'typed.mts'), TOOL.replace('value * 2', 'value.trim()'))
  await expect(run(tsc, folder)).rejects.toMatchObject({
    stdout: expect.stringContaining("'trim' does not exist on type 'number'"),
  })
})

// Building takes most of the time, so the newest Node builds here and the oldest below. Every Node runs both.
test('a git URL installs and runs', async () => {
  const folder = project()
  await shellWith(NODES.at(-1)).run(`npm install --no-audit "git+${pathToFileURL(CHECKOUT)}"`, folder)
  for (const node of NODES) await expectMainJob(node, 'npx baibao start --home home', folder)
})

test('npm start works in a fresh clone', async () => {
  const [folder, { run }] = [temporaryFolder(), shellWith(NODES[0])]
  await run(`git clone -q "${CHECKOUT}" .`, folder)
  for (const node of NODES) await expectMainJob(node, 'npm start', folder, folder)
  expect((await run('git status --porcelain', folder)).stdout).toBe('')
})
