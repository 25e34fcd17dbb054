import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { OWNER, speaker, testApp, testHost } from '../../../test/support/app.ts'
import { pipeline } from '../../runtime/pipeline.ts'

const SHELL_TOOLS = ['execute_command', 'get_system_info', 'get_process_info', 'read_env']
const unlocked = { builtinTools: { unlock: ['shell'] } }

/** The scripts are run by Node, so that the commands are the same in every shell. */
const shellApp = (scripts = {}, config = {}) =>
  testApp({
    config: { ...unlocked, ...config },
    files: Object.fromEntries(Object.entries(scripts).map(([name, code]) => [`data/files/${name}.cjs`, code])),
  })
const node = (name) => `"${process.execPath}" ${name}.cjs`

function isAlive(pid) {
  try {
    process.kill(pid, 0)
    return process.platform !== 'linux' || !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

test('the shell is locked, then the owner’s alone, confirmed in chat, and never the simulator’s', async () => {
  const [locked, open, simulated] = [
    await testApp(),
    await shellApp(),
    await testHost({ config: { ...unlocked, onebot: [] } }),
  ]
  for (const name of SHELL_TOOLS) {
    const args = name === 'execute_command' ? { command: 'echo hi' } : {}
    expect(await locked.text(name, args)).toMatch(/^\[失败:denied\].*锁定/)
    expect(await open.text(name, args, { via: 'http', role: 'admin' })).toMatch(/^\[失败:denied\]/)
    expect(await simulated.text(name, args)).toMatch(/^\[失败:unsupported\]/)
    expect(await open.text(name, args)).not.toContain('[失败')
  }
  const declining = speaker(20001, { answer: false })
  expect(await open.text('execute_command', { command: 'echo hi' }, declining)).toMatch(/^\[失败:denied\].*没有确认/)
})

test('a command gives its output, and one that fails is a failure', async () => {
  const { run, text } = await shellApp({ greet: 'console.log("你好")', fail: 'console.error("坏了"); process.exit(3)' })
  expect(await run('execute_command', { command: node('greet') })).toEqual({ exit_code: 0, stdout: '你好', stderr: '' })
  expect(await text('execute_command', { command: node('fail') })).toMatch(/^\[失败:service\].*退出码 3.*坏了/s)
  expect(await text('execute_command', { command: 'echo', cwd: 'nowhere' })).toMatch(/^\[失败:param\].*nowhere/)
  expect(await text('execute_command', { command: 'echo', shell: 'no-such-shell' })).toMatch(
    /^\[失败:param\].*no-such-shell/,
  )
})

test('the deadline, or the caller leaving, ends the whole process tree', async () => {
  const { text, home, account } = await shellApp({
    parent: `const { pid } = require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1e3)'], { stdio: 'inherit' })
      require('fs').writeFileSync('pid', String(pid))`,
  })
  const grandchild = () => Number(readFileSync(join(home, 'data/files/pid'), 'utf8'))
  const leaving = new AbortController()
  const call = account
    .use(pipeline)
    .call('execute_command', { command: node('parent') }, OWNER, { signal: leaving.signal })
  await expect.poll(grandchild).toBeGreaterThan(0)
  expect(isAlive(grandchild())).toBe(true)
  leaving.abort()
  expect((await call).ok).toBe(false)
  await expect.poll(() => isAlive(grandchild())).toBe(false)

  expect(await text('execute_command', { command: node('parent'), timeout: 300 })).toMatch(
    /^\[失败:timeout\].*300 毫秒/,
  )
  await expect.poll(() => isAlive(grandchild())).toBe(false)
})

test('secrets reach neither the child, nor its output, nor read_env', async () => {
  const variables = {
    SOME_API_KEY: 'sk-only-in-the-environment',
    INNOCENT: 'p4',
    DB: 'pg://me:hunter2@db/x',
    COLOUR: 'blue',
  }
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value)
  onTestFinished(() => vi.unstubAllEnvs())
  const { run } = await shellApp(
    {
      env: 'console.log(JSON.stringify(process.env))',
      flood: `console.log('simulator-test-token sk-only-in-the-environment '.repeat(1e5))`,
    },
    { panel: { port: 0, token: '$'.concat('{INNOCENT}-padded-to-be-long-enough') } },
  )
  const inherited = JSON.parse((await run('execute_command', { command: node('env') })).stdout)
  expect(Object.keys(variables).filter((name) => name in inherited)).toEqual(['COLOUR'])
  const { stdout } = await run('execute_command', { command: node('flood') })
  expect(stdout).toMatch(/^[* ]{100,50000}\n…（共 4800001 个字符/)
  expect(await run('read_env', { pattern: '^(some_api_key|innocent|db|colour)$' })).toEqual([
    { name: 'COLOUR', value: 'blue' },
    ...['DB', 'INNOCENT', 'SOME_API_KEY'].map((name) => ({ name, value: '***' })),
  ])
  expect(await run('read_env', { name: 'NOT_SET_AT_ALL' })).toMatchObject({ exists: false })
})
