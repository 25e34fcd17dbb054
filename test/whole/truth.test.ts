import { existsSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { configFile } from '../../src/core/config-file.ts'
import { YamlFile } from '../../src/core/yaml.ts'
import { history } from '../../src/history/history.ts'
import { openStandalone } from '../../src/host/home.ts'
import { speaker, testApp, testHost } from '../support/app.ts'
import { catalog } from '../support/catalog.ts'
import { loopbackServer } from '../support/loopback.ts'

const GROUP = 300001

test('a category that is switched off takes every name of its tools with it', async () => {
  for (const builtinTools of [{ disabledCategories: ['web', 'utils'] }, { enabledCategories: ['search', 'extra'] }]) {
    const { text, sim } = await testApp({ config: { builtinTools } })
    expect(await text('fetch_webpage', { url: sim.httpUrl })).toContain('已被开关停用')
    expect(await text('roll_dice', { dice: '1d6' })).toContain('已被开关停用')
    expect(await text('tool_search', { query: 'fetch_webpage' })).not.toContain('fetch_webpage')
  }
})

test('no argument is ignored, signatures show limits, and search admits that nothing fits', async () => {
  const { text, run, sim } = await testApp()
  const unused = [
    ['mute_member', { group_id: GROUP, duration: 60, mutes: { 20004: 600 } }, 'duration'],
    ['set_group_card', { group_id: GROUP, card: '甲', cards: { 20004: '乙' } }, 'card'],
    ['set_group_special_title', { group_id: GROUP, title: '甲', titles: { 20004: '乙' } }, 'title'],
  ]
  for (const [name, args, key] of unused) expect(await text(name, args)).toMatch(new RegExp(`\n${key}：.*用不上`))
  expect(sim.requests.filter(({ action }) => /^(set|send)_/.test(action))).toEqual([])

  expect(await run('format_number', { number: 1, format: 'thousand', currency: 'USD' })).toEqual({
    formatted: '1',
    ignored: '这次用不上 currency，已忽略',
  })
  expect(await text('send_music', { group_id: GROUP, type: 'qq', id: '1', title: '歌' })).toContain('用不上 title')
  expect(await text('memory', { action: 'browse', query: '猫' })).toContain('用不上 query')

  const signature = (name) => text('tool_search', { query: name, limit: 1 })
  expect(await signature('recall_chat')).toContain('limit?: int≤100')
  expect(await signature('kick_member')).toContain('user_ids?: [str]≤50项')
  expect(await signature('mute_member')).toMatch(/int≤2592000=1800.*\}≤50项/)
  expect(await signature('set_reminder')).toContain('message: str≤2000字')
  for (const query of ['订机票', '点外卖 打车', 'order pizza'])
    expect(await text('tool_search', { query })).toMatch(/^没有找到合适的工具[^\n]*$/)
})

test('a tool file that can reach the host is the owner’s until it states a role', async () => {
  const tool = (name, top, body = '', role = '') =>
    `${top}\nexport default { name: '${name}', ${role} async handler() { ${body}; return '好了' } }`
  const sources = {
    direct: tool('direct', `import 'node:fs'`),
    nested: tool('nested', `import './lib/a.js'`),
    required: tool('required', `import './lib/c.cjs'`),
    late: tool('late', '', `await import('./lib/b.js')`),
    computed: tool('computed', '', `await import('node:' + 'fs')`),
    packaged: tool('packaged', `import 'files'`),
    stated: tool('stated', `import 'node:fs'`, '', `role: 'member',`),
    harmless: tool('harmless', `import 'node:crypto'\nimport 'sums'\n// import 'node:fs'`),
  }
  const { text } = await testApp({
    files: {
      ...Object.fromEntries(Object.entries(sources).map(([name, source]) => [`data/tools/${name}.js`, source])),
      'data/tools/lib/a.js': `export * from './b.js'`,
      'data/tools/lib/b.js': `export { exec } from 'child_process'`,
      'data/tools/lib/c.cjs': `exports.read = () => require('fs/promises')`,
      'data/tools/node_modules/files/index.js': `require('fs')`,
      'data/tools/node_modules/sums/index.js': `require('util')`,
    },
  })
  for (const name of ['direct', 'nested', 'required', 'late', 'computed', 'packaged'])
    expect(await text(name, {}, speaker(20004))).toContain(`${name} 需要机器人的主人`)
  for (const name of ['stated', 'harmless']) expect(await text(name, {}, speaker(20004))).toBe('好了')
})

test('# is a word in a description, and a misnamed config is not taken for none', async () => {
  const skill = (description) => `---\nname: x #注释\ndescription: ${description}\ntriggers:\n  - #周报\n---\n正文`
  const { run, home } = await testApp({ files: { 'data/skills/x/SKILL.md': skill('当有人发 #周报 时使用 # 注释') } })
  expect(JSON.stringify(await run('list_skills'))).toContain('"name":"x","description":"当有人发 #周报 时使用"')
  const typed =
    'brief: #周报 专员\nbehavior: 以 # 开头的是命令\nprofile: 猫 # 注释\naliases:\n  - #猫\ntools: #注释\n  - all'
  expect(new YamlFile(typed, '').value).toEqual({
    brief: '#周报 专员',
    behavior: '以 # 开头的是命令',
    profile: '猫',
    aliases: ['#猫'],
    tools: ['all'],
  })
  renameSync(join(home, 'config.yaml'), join(home, 'config.yml'))
  await expect(openStandalone(home, catalog)).rejects.toThrow('config.yml 的文件名不对')
})

test('工作日 follows the statutory calendar, and the operator can add a year', async () => {
  const { run, root } = await testApp()
  onTestFinished(() => vi.useRealTimers())
  const next = async (today, time = '工作日9点') => {
    vi.useFakeTimers({ toFake: ['Date'], now: new Date(`${today}T12:00+08:00`) })
    const { due_at, following_at, note } = await run('set_reminder', { time, message: '打卡' })
    return [due_at.slice(5, 10), following_at.slice(5, 10), note.includes('放假调休')]
  }
  expect(await next('2026-02-13')).toEqual(['02-14', '02-24', false])
  expect(await next('2026-02-13', '周一到周五9点')).toEqual(['02-16', '02-17', false])
  expect(await next('2037-09-30')).toEqual(['10-05', '10-06', true])
  root.use(configFile).save([{ path: ['holidays', 2037], value: { off: ['10月1日至10月9日'], work: ['10-10'] } }])
  expect(await next('2037-09-30')).toEqual(['10-10', '10-12', true])
  root.use(configFile).save([{ path: ['holidays', 2038], value: { off: ['01-01'] } }])
  expect(await next('2037-09-30')).toEqual(['10-10', '10-12', false])
})

test('a long history keeps its newest messages, and has one way to read on', async () => {
  const { sim, text } = await testApp()
  for (let n = 0; n < 400; n++) sim.say({ groupId: GROUP, userId: 20004, message: `第${n}条${'话'.repeat(60)}` })
  const latest = await text('get_chat_history', { group_id: GROUP, count: 400 })
  expect(latest).toContain('第399条')
  expect(latest).not.toContain('read_result')
  const before = /before=(-?\d+)$/.exec(latest)[1]
  const first = Number(/第(\d+)条/.exec(latest)[1])
  expect(await text('get_chat_history', { group_id: GROUP, count: 1, before })).toContain(`第${first - 1}条`)
})

test('a download takes its server’s name, and an MCP client is told where it is', async () => {
  const { url } = await loopbackServer((_request, response) => {
    response.setHeader('content-disposition', `attachment; filename*=UTF-8''..%2F${encodeURIComponent('名单.csv')}`)
    response.end('a,b')
  })
  const { run } = await testApp({ config: { network: { allow_hosts: ['127.0.0.1'] } } })
  const saved = await run(
    'download_to_file',
    { url: `${url}/get?id=1`, save_path: 'in/' },
    { via: 'stdio', role: 'owner' },
  )
  expect([saved.path, existsSync(saved.full_path)]).toEqual(['in/名单.csv', true])
})

test('NapCat: a forgotten id is restored, and what it would drop is a failure', async () => {
  const { sim, text, account } = await testHost({
    dialect: 'napcat',
    config: { groups: { [GROUP]: {} }, network: { allow_hosts: ['127.0.0.1'] } },
  })
  const ids = Array.from({ length: 130 }, (_, n) => sim.say({ groupId: GROUP, userId: 20004, message: `第${n}条` }))
  await vi.waitFor(() => expect(account.use(history).find(ids.at(-1))).toBeDefined())
  sim.forgetIds(ids)
  expect(await text('get_chat_history', { group_id: GROUP, before: ids[10], count: 5 })).toContain('第9条')
  sim.forgetIds(ids)
  expect(await text('recall_message', { message_id: ids[3] })).not.toContain('失败')

  expect(await text('send_face', { group_id: GROUP, id: 54, message: 'hi' })).toContain('没有 54 号表情')
  expect(await text('get_face_list', { keyword: '比爱心' })).toContain('484')
  const song = { type: 'custom', url: sim.httpUrl, audio: sim.httpUrl, title: '歌' }
  expect(await text('send_music', { group_id: GROUP, ...song })).toContain('封面图')
  expect(sim.sent).toEqual([])
  sim.inject({
    action: 'get_group_file_url',
    fault: { type: 'refuse', retcode: 1400, wording: 'packetBackend不可用，请参照文档' },
  })
  const download = await text('download_group_file_to_file', { group_id: GROUP, file_id: 'f1', save_path: 'a.txt' })
  expect(download).toContain('packetBackend 不可用')
  expect(download).not.toMatch(/过期|路径/)
})
