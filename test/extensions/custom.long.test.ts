import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { GROUP, MEMBER, OTHER_GROUP, OWNER, testChat } from '../support/chat.ts'
import { baibao, environmentFor, spawnBaibao, stdioClient } from '../support/cli.ts'
import { isRunning, processLog } from '../support/extensions.ts'
import { loopbackServer } from '../support/loopback.ts'
import { toolCall } from '../support/model-server.ts'
import { testSimulator } from '../support/simulator.ts'
import { temporaryFolder } from '../support/temporary.ts'
import { chataiFiles } from '../support/tool-files.ts'

async function homeWith(files, config = {}) {
  const sim = await testSimulator()
  const home = join(
    temporaryFolder(
      Object.fromEntries(
        Object.entries({ 'config.yaml': JSON.stringify(config), ...files }).map(([path, text]) => [
          `我的 home/${path}`,
          text,
        ]),
      ),
    ),
    '我的 home',
  )
  return { sim, home, env: environmentFor(sim) }
}

async function weatherService() {
  const { url, port } = await loopbackServer((_request, response) => response.end('{"condition":"多云"}'))
  return { files: chataiFiles(url), config: { network: { allow_hosts: [`127.0.0.1:${port}`] } } }
}

describe('chatai-plugin’s files', () => {
  test('run over MCP, whatever package.json says', async () => {
    const { files, config } = await weatherService()
    const { sim, ...options } = await homeWith({ ...files, 'package.json': '{"type":"commonjs"}' }, config)
    const client = await stdioClient(['--tools', 'all'], options)
    expect(await client.names()).toEqual(expect.arrayContaining(['greet', 'who_asks', 'classy']))
    expect(await client.text('greet', { name: '小红' })).toBe('小红，早！')
    expect(await client.text('greet')).toMatch(/^\[失败:param\][\s\S]*name：缺少/)
    expect(await client.text('get_weather', { city: '杭州' })).toBe('杭州多云')
    expect(await client.text('who_asks')).toBe('[失败:service] who_asks：不在聊天里')
    expect(await client.text('post', { group_id: GROUP, message: '[CQ:at,qq=all]' })).toBe('贴好了')
    expect(sim.received('send_group_msg')[0].message).toEqual([{ type: 'text', data: { text: '[CQ:at,qq=all]' } }])
    expect(await client.text('invoke_custom_tool', { name: 'classy' })).toBe('classy')
    expect(await client.text('nested', { a: 1 })).toBe('1\ntrue')
    expect((await client.callTool({ name: 'flat' })).content[1]).toEqual({
      type: 'image',
      mimeType: 'image/gif',
      data: 'AAAA',
    })

    const rows = JSON.parse((await baibao(['tools', 'list', '--json'], options)).stdout)
    expect(rows.filter(({ name }) => name === 'get_weather')).toMatchObject([
      { category: 'custom', replaces: 'get_weather' },
    ])
    expect(rows.find(({ name }) => name === 'greet')).toMatchObject({ role: 'member', effect: 'write' })
  })

  test('run in chat, as the person who asked', async () => {
    const { ask, sentTo, command } = await testChat(await weatherService())
    const call = (name, args = {}) => toolCall('call_tool', { name, arguments: args })
    const { calls } = await ask(MEMBER, '帮个忙', [
      call('who_asks'),
      call('get_weather', { city: '杭州' }),
      call('post', { message: '这里' }),
      call('post', { group_id: OTHER_GROUP, message: '那里' }),
      '好了',
    ])
    expect(calls.map(({ outcome }) => outcome)).toEqual(['ok', 'ok', 'ok', 'denied'])
    expect(calls[0].result).toMatch(/^userId: 20003\ngroupId: 300001\nnickname: .+\nisMaster: false$/)
    expect([sentTo(GROUP)[0], sentTo(OTHER_GROUP)]).toEqual(['这里', []])
    expect(await command(OWNER, '#重载工具')).toContain('get_weather 替换了内置工具')
  })
})

test('a tool’s loop, exit, stray rejection or runaway memory fails that call alone', async () => {
  const source = `import { writeSync } from 'node:fs'
  const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
  const tool = (name, run, more) => ({ name, run, ...more })
  export default [
    tool('patient', async () => { writeSync(1, 'not MCP'); await wait(400); return 'fine' }),
    tool('spin', () => { for (;;); }, { timeoutMs: 1500 }),
    tool('quit', () => { try { process.exit(2) } catch {} return 'still here' }),
    tool('die', () => { process.kill(process.pid, 'SIGKILL'); return wait(60000) }),
    tool('stray', () => { Promise.reject(new Error('没人接')); return 'ok' }),
    tool('later', () => { setTimeout(() => { throw new Error('迟到') }, 50); return 'left' }),
    tool('hoard', () => { const all = []; for (;;) all.push(1.5) }),
    tool('buffers', async () => { const all = []; for (;; await wait(1)) all.push(Buffer.alloc(8e6, 1)) }),
  ]`
  const client = await stdioClient(
    [],
    await homeWith({ 'data/tools/wild.js': source }, { custom_tools: { memory_mb: 160 } }),
  )
  expect(await client.text('later')).toBe('left')
  const results = await Promise.all(
    ['patient', 'quit', 'die', 'stray', 'hoard', 'buffers'].map((name) => client.text(name)),
  )
  expect(results.map((text) => /^\[失败:(\w+)\]/.exec(text)?.[1] ?? text)).toEqual([
    'fine',
    'service',
    'service',
    'service',
    'limit',
    'limit',
  ])
  const [spun, after] = await Promise.all([client.text('spin'), client.text('patient')])
  expect([spun.slice(0, 12), after]).toEqual(['[失败:timeout]', 'fine'])
})

test('saves go live, and a broken one leaves the last good version, helpers and all', async () => {
  const options = await homeWith({})
  const client = await stdioClient([], options)
  const folder = join(options.home, 'data/tools')
  mkdirSync(join(folder, 'node_modules/shout'), { recursive: true })
  const save = (name, text) => writeFileSync(join(folder, name), text)
  save('node_modules/shout/index.js', 'module.exports = (text) => text + "!"')
  save('words.js', "export const word = '一'")
  save(
    'say.js',
    `import shout from 'shout'
    import { word } from './words.js'
    export default { name: 'utter', run: ({ die }) => (die ? process.kill(process.pid, 'SIGKILL') : shout(word)) }`,
  )
  await expect.poll(() => client.text('utter')).toBe('一!')
  save('words.js', Buffer.from("\ufeffexport const word = '二'\r\n", 'utf16le'))
  await expect.poll(() => client.text('utter')).toBe('二!')

  save('words.js', '\n\nexport const word = ;')
  expect((await baibao(['call', 'utter'], options)).stderr).toContain('words.js:3')
  await client.text('utter', { die: true })
  expect(await client.text('utter')).toBe('二!')
  rmSync(join(folder, 'say.js'))
  await expect.poll(() => client.text('utter')).toContain('没有叫 utter 的工具')
})

test('tools new writes starters that work, and overwrites nothing', async () => {
  const options = await homeWith({})
  await Promise.all([baibao(['tools', 'new', 'plain'], options), baibao(['tools', 'new', 'typed.ts'], options)])
  const [plain, typed, ...refused] = await Promise.all(
    [
      ['call', 'plain'],
      ['call', 'typed', '--json', '{"who":"阿宝"}'],
      ['tools', 'new', 'typed'],
      ['tools', 'new', '../up'],
    ].map((args) => baibao(args, options)),
  )
  expect([plain, typed].map(({ stdout }) => JSON.parse(stdout).result)).toEqual([
    '你好，世界！你的身份是 owner。',
    '你好，阿宝！你的身份是 owner。',
  ])
  expect(refused.map(({ code }) => code)).toEqual([1, 1])
})

test('a spinning tool does not outlive a baibao that was killed', async () => {
  const { pidFile, started } = processLog()
  const source = `import { writeFileSync } from 'node:fs'
    export default { name: 'spin', run({ pidFile }) { writeFileSync(pidFile, String(process.pid)); for (;;); } }`
  const { child } = spawnBaibao(
    ['call', 'spin', '--json', JSON.stringify({ pidFile })],
    await homeWith({ 'data/tools/spin.js': source }),
  )
  await expect.poll(() => started()[0]).toBeGreaterThan(0)
  child.kill('SIGKILL')
  await expect.poll(() => isRunning(started()[0])).toBe(false)
})
