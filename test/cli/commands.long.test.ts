import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { baibao, environmentFor, spawnBaibao, stdioClient } from '../support/cli.ts'
import { freePort } from '../support/loopback.ts'
import { testSimulator } from '../support/simulator.ts'
import { temporaryFolder } from '../support/temporary.ts'

async function call(name, json, options) {
  const { code, stdout } = await baibao(['call', name, '--json', json].flat(), options)
  return { code, ...JSON.parse(stdout) }
}

test('call prints the handler’s value, or the failure by kind', async () => {
  const env = environmentFor(await testSimulator())
  const dead = { ONEBOT_HTTP_URL: `http://127.0.0.1:${await freePort()}`, ONEBOT_WS_URL: 'none' }
  const user = temporaryFolder({ 'bot/config.yaml': 'ownres: []' })
  const results = await Promise.all([
    call('get_group_info', '-', { env, input: '\ufeff{"group_id":"300001"}' }),
    call('get_group_info', '{group_id:1}', { env }),
    call('echo', ["'{message:", "a}'"], { env }),
    call('get_status', '{}', { env: dead }),
    call('get_status', '{}', { env: { ...env, HOME: user, USERPROFILE: user }, home: '~/bot' }),
    call('set_group_sign', '{"group_id":300001}', { env: { ...env, ONEBOT_READONLY: '1' } }),
  ])
  expect(results).toMatchObject([
    { code: 0, ok: true, result: { group_name: '测试一群', member_count: 5 } },
    { code: 1, ok: false, error: { kind: 'param' } },
    { code: 1, ok: false, error: { kind: 'param', message: expect.stringContaining('引号') } },
    { code: 1, ok: false, error: { kind: 'connect', message: expect.stringContaining('ECONNREFUSED') } },
    { code: 1, ok: false, error: { kind: 'config', message: expect.stringContaining('owners') } },
    { code: 1, ok: false, error: { kind: 'denied' } },
  ])
})

test('with both channels off, only what needs OneBot fails', async () => {
  const env = { ONEBOT_HTTP_URL: 'none', ONEBOT_WS_URL: 'none' }
  const results = await Promise.all([
    call('kg_save_entity', '{"name":"团子","type":"thing"}', { env }),
    call('get_status', '{}', { env }),
    baibao(['doctor'], { env }),
  ])
  expect(results).toMatchObject([
    { code: 0, result: { name: '团子' } },
    { code: 1, error: { kind: 'config' } },
    { code: 1, stdout: expect.stringContaining('没有可用的通道') },
  ])
})

test('variables win over the file, and --account picks a connection', async () => {
  const [first, second] = [await testSimulator(), await testSimulator({ selfId: 10002 })]
  const config = `onebot:\n- { ws_url: "${first.wsUrl}", access_token: outdated }\n- { ws_url: "${second.wsUrl}", access_token: ${second.token} }`
  const options = { home: temporaryFolder({ 'config.yaml': config }), env: { ONEBOT_ACCESS_TOKEN: first.token } }
  expect((await call('get_login_info', '{}', options)).result.user_id).toBe(10001)
  expect((await baibao(['call', 'get_login_info', '--account', '10002'], options)).stdout).toContain('"user_id":10002')
})

test('mcp stays up on a bad config and gives the reason to each call', async () => {
  const client = await stdioClient([], { home: temporaryFolder({ 'config.yaml': 'timezone: 8' }) })
  expect(await client.text('get_login_info')).toMatch(/^\[失败:config\][\s\S]*timezone/)
})

test('tools list shows the whole catalog and why a tool is unavailable', async () => {
  const tools = JSON.parse((await baibao(['tools', 'list', '--json'])).stdout)
  const named = (wanted) => tools.find(({ name }) => name === wanted)
  expect(named('mute_member')).toEqual({
    name: 'mute_member',
    aliases: ['set_group_ban'],
    category: 'admin',
    effect: 'write',
    role: 'manager',
    available: true,
    reason: null,
  })
  expect(named('get_cookies')).toMatchObject({ available: false, reason: expect.stringContaining('锁定') })
})

test('tools search answers each line of stdin with one line', async () => {
  const { stdout } = await baibao(['tools', 'search', '--json'], {
    input: '禁言群成员\r\n\nkick someone out\nget_cookies',
  })
  const firsts = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line)[0]?.name)
  expect(firsts).toEqual(['mute_member', undefined, 'kick_member', 'get_cookies'])
})

test('doctor passes on a working setup, and finds a wrong token that failover would hide', async () => {
  const sim = await testSimulator()
  const [healthy, broken] = await Promise.all([
    baibao(['doctor'], { env: environmentFor(sim) }),
    baibao(['doctor'], { env: { ...environmentFor(sim), ONEBOT_WS_ACCESS_TOKEN: 'not-the-token' } }),
  ])
  expect(healthy).toMatchObject({ code: 0, stdout: expect.stringMatching(/SnowLuma[\s\S]*27 个工具[\s\S]*共 3 条/) })
  expect(broken).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/失败 {2}OneBot WS：\[失败:auth\].*\n\s+怎么办/),
  })
  expect(healthy.stdout + broken.stdout).not.toMatch(/not-the-token|simulator-test-token/)
})

test('the simulator runs on its own and prints where', async () => {
  const running = spawnBaibao(['simulator', '--dialect', 'napcat'])
  await expect.poll(() => running.stdout).toContain('ONEBOT_WS_URL')
  const env = Object.fromEntries(
    running.stdout
      .trim()
      .split('\n')
      .map((line) => line.split('=')),
  )
  expect((await call('get_version_info', '{}', { env })).result.app_name).toBe('NapCat.Onebot')

  // The same QQ through Milky, where one process's id has to mean the same to the next.
  const home = temporaryFolder({ 'config.yaml': `milky: [{ url: "${env.MILKY_URL}" }]` })
  const { message_id } = (await call('send_group_message', '{"group_id":300001,"message":"你好"}', { home })).result
  const client = await stdioClient([], { home })
  expect(await client.text('call_read_tool', { name: 'get_msg', arguments: { message_id } })).toContain('你好')
  expect((await baibao(['doctor'], { home })).stdout).toMatch(/通过 {2}Milky：LLBot/)
})

test('a home that cannot be written is not called a bug', async () => {
  const { stderr } = await baibao(['tools', 'new', 'a'], { home: join(temporaryFolder({ file: '' }), 'file') })
  expect(stderr).toMatch(/^\[失败:config\] 读写文件失败.*\n怎么办.*\n$/)
})

test('the simulator names its dialects when given another', async () => {
  const { code, stderr } = await baibao(['simulator', '--dialect', 'mirai'])
  expect(code).toBe(1)
  expect(stderr).toContain('snowluma、napcat、llonebot、napuketto、lagrange、go-cqhttp')
})

test('an old Node gets one line that names the version needed', async () => {
  const pretend = "data:text/javascript,Object.defineProperty(process.versions,'node',{value:'18.20.4'})"
  const { code, stderr } = await baibao(['--version'], { env: { NODE_OPTIONS: `--import="${pretend}"` } })
  expect([code, stderr]).toEqual([1, 'baibao 需要 Node.js 20.20 或更新的版本，现在是 18.20.4\n'])
})

test('a mistyped home is not created, and usage errors are in Chinese', async () => {
  const home = join(temporaryFolder(), 'baibo')
  const env = { ONEBOT_HTTP_URL: 'none', ONEBOT_WS_URL: 'none' }
  const [doctor, typo, missing] = await Promise.all([
    baibao(['doctor'], { home, env }),
    baibao(['doctor', '--onlin'], { home, env }),
    baibao(['restore'], { home, env }),
  ])
  expect(doctor).toMatchObject({ code: 1, stdout: expect.stringContaining('不存在') })
  expect(existsSync(home)).toBe(false)
  expect(typo.stderr).toContain('没有 --onlin 这个选项\n是不是想写 --online？')
  expect(missing.stderr).toContain('缺少参数 <file>')
})
