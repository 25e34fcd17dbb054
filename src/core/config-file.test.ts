import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { temporaryFolder } from '../../test/support/temporary.ts'
import { configSchema } from '../host/features.ts'
import { onebotSettings } from '../qq/onebot/settings.ts'
import { ConfigFile } from './config-file.ts'
import { maskSecrets } from './secrets.ts'
import { coreSettings } from './settings.ts'

const open = (content) => new ConfigFile(join(temporaryFolder({ 'config.yaml': content }), 'config.yaml'), configSchema)

const CLEAN =
  '# 主人\nowners: [10000]\ngroups:\n  300001: {}\nonebot:\n  - ws_url: ws://127.0.0.1:1\n    access_token: "007700"\n'

test.each([
  ['clean', CLEAN],
  ['with a BOM and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['pasted from a web page', CLEAN.replaceAll(' ', '\u00a0').replace('007700', '007700\u200b')],
  ['with Chinese quotes', CLEAN.replace('"007700"', '“007700”')],
  ['with a choice in full-width capitals', `${CLEAN}    transport: ＷＳ\n`],
  ['as UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['with JSON pasted flush left', CLEAN.replace('groups:\n  300001: {}', '"groups": {\n"300001": {\n}\n}')],
  ['with quoted numbers', CLEAN.replace('10000', '"10000"').replace('300001', '"300001"')],
  [
    'with a bare group, an empty section and an unquoted token',
    `${CLEAN.replace(' {}', '').replaceAll('"', '')}admins:\n`,
  ],
])('a file %s reads the same', (_name, content) => {
  const { config } = open(content)
  expect(config.read(coreSettings)).toEqual({ timezone: 'Asia/Shanghai', owners: [10000], admins: [], blocked: [] })
  expect(config.listedGroups).toEqual([300001])
  expect(config.read(onebotSettings).onebot[0].access_token).toBe('007700')
})

test.each([
  ['ownrs: [1]', 'ownrs：没有这一项，是不是想写 owners？（第 1 行）'],
  ['\nonebot:\n  - wsurl: ws://127.0.0.1:1', 'onebot[0].wsurl：没有这一项，是不是想写 ws_url？（第 3 行）'],
  ['builtinTools:\n  disabledCategories: [shel]', '是不是想写 shell？'],
  ['owners: [1，2]', '全角标点'],
  ['owners：[1]', '全角标点'],
  ['groups:\n  测试群: {}', '应为 QQ 号、群号或 OpenID'],
  ['timezone: Beijing', 'timezone：不是有效的时区'],
  ['onebot:\n  - listen: 127.0.0.1:8080', 'onebot[0].access_token：配了 listen 就必须有令牌'],
  ['panel:\n  token: ${BAIBAO_UNSET}', '环境变量 BAIBAO_UNSET 没有设置（第 2 行）'],
  ['owners: [1]\nowners: [2]', '第 2 行不是有效的 YAML：这一项前面已经写过'],
  ['```yaml\nowners: [1]\n```', '``` 也复制进来了'],
  ['panel:\n\tport: 1', '缩进用了 Tab'],
  ['panel:\n\u3000port: 1', '全角空格，请改成半角（第 2 行）'],
  ['panel:\n  host: a\n  port：1', '第 3 行不是有效的 YAML：冒号是全角标点'],
  ['panel:\n  host: a\n  port:1', '冒号后面少了空格'],
  ['panel: { token: ${TOKEN} }', '环境变量要用引号'],
  ['groups:\n  1: { wake: { names: [小宝，百宝] } }', '是一项就用引号括起来（第 2 行）'],
  [Buffer.from([0x23, 0xd6, 0xf7, 0xff, 0x0a]), '另存为 UTF-8'],
])('%s is refused with its cause', (content, cause) => {
  expect(() => open(content)).toThrow(
    expect.objectContaining({ kind: 'config', explanation: expect.stringContaining(cause) }),
  )
})

test.each(['D:\\notes\\table', 'C:\\Users\\我\\x'])('the path %s in double quotes is read as typed', (path) => {
  const file = open(`mcp:\n  a:\n    transport: { type: stdio, command: "${path}", args: [a] }\n`)
  file.save([{ path: ['mcp', 'a', 'transport', 'args'], value: ['一，二'] }])
  expect(file.config.written('mcp.a.transport')).toMatchObject({ command: path, args: ['一，二'] })
})

test('a syntax error does not quote the secret on its line', () => {
  expect(() => open('panel:\n  token: "never-shown\n')).toThrow(
    expect.objectContaining({ message: expect.not.stringContaining('never') }),
  )
})

test('saving keeps comments and variables, and is private', () => {
  vi.stubEnv('BAIBAO_TEST_TOKEN', 'from-the-environment')
  onTestFinished(() => void vi.unstubAllEnvs())
  const file = open('owners: [1] # 我\npanel:\n  token: ${BAIBAO_TEST_TOKEN}\n  port: 1 # 端口\ngroups:\n  "300001":\n')
  file.save([
    { path: ['panel', 'port'], value: 2 },
    { path: ['groups', 300001, 'tools', 'admin'], value: 'off' },
    { path: ['groups', 300002], value: {} },
  ])
  expect(readFileSync(file.path, 'utf8')).toBe(
    'owners: [1] # 我\npanel:\n  token: ${BAIBAO_TEST_TOKEN}\n  port: 2 # 端口\ngroups:\n  "300001":\n    tools:\n      admin: off\n  300002: {}\n',
  )
  expect(process.platform === 'win32' || (statSync(file.path).mode & 0o777) === 0o600).toBe(true)
  expect(maskSecrets('is from-the-environment')).toBe('is ***')
})

test('saving does not respell a value that it did not touch', () => {
  const file = open(
    'panel:\n  token: 00123456\nonebot:\n  - ws_url: ws://127.0.0.1:1\n    access_token: 12345678901234567890123\n',
  )
  file.save([{ path: ['owners'], value: [1] }])
  expect(readFileSync(file.path, 'utf8')).toMatch(/00123456[\s\S]*12345678901234567890123/)
})

test('a bad or stale edit changes nothing', () => {
  const file = open('owners: [1]\n')
  const { revision } = file
  expect(() => file.save([{ path: ['owners'], value: 'me' }])).toThrow('owners')
  writeFileSync(file.path, 'owners: [2]\n')
  expect(() => file.save([{ path: ['owners'], value: [3] }], revision)).toThrow('被改过')
  writeFileSync(file.path, 'owners: [')
  expect(() => file.reload()).toThrow('YAML')
  expect(file.config.read(coreSettings).owners).toEqual([2])
})

test.each(['ollama', '123456', '888888', 'lm-studio', 'not-needed', 'sk-xxxxxx'])('%s is no secret', (placeholder) => {
  open(`panel:\n  token: "${placeholder}"`)
  const text = `https://${placeholder}.com api_key: ${placeholder}`
  expect(maskSecrets(text)).toBe(text)
})

test('a common word is masked only where it stands as a credential', () => {
  open('panel:\n  token: banana')
  expect(maskSecrets('a banana ?access_token=banana Bearer banana {"key":"banana"} ws://u:banana@h')).toBe(
    'a banana ?access_token=*** Bearer *** {"key":"***"} ws://u:***@h',
  )
})

test('a short secret is masked as a word, but not inside a number', () => {
  open('panel:\n  token: "918273"')
  expect(maskSecrets('token=918273 user 19182734')).toBe('token=*** user 19182734')
})
