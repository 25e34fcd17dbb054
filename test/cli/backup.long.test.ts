import { randomBytes } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { Header, list } from 'tar'
import { expect, onTestFinished, test } from 'vitest'
import { stringify } from 'yaml'
import { openWorkspace } from '../../src/host/backup/workspace.ts'
import { Database } from '../../src/store/database.ts'
import { releaseDatabaseFiles } from '../../src/store/release.ts'
import { baibao, httpClient, spawnBaibao, spawnHost } from '../support/cli.ts'
import { testSimulator } from '../support/simulator.ts'
import { temporaryFolder } from '../support/temporary.ts'

const TOKEN = 'backup-test-token'
const MANIFEST = { path: 'baibao-backup.json', content: '{"format":1}' }
const read = (...path) => readFileSync(join(...path), 'utf8')

function archiveOf(...entries) {
  const blocks = entries.flatMap(({ content = '', ...fields }) => {
    const body = Buffer.from(content)
    const header = new Header({ type: 'File', mode: 0o600, size: body.length, ...fields })
    header.encode()
    return [header.block, body, Buffer.alloc(-body.length & 511)]
  })
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]))
}

const fileHolding = (bytes) => join(temporaryFolder({ 'backup.tgz': bytes }), 'backup.tgz')

function databaseAfter(sql) {
  const path = join(temporaryFolder(), 'baibao.db')
  const db = new Database(path)
  db.run(sql)
  db.get('PRAGMA wal_checkpoint')
  db.close()
  return readFileSync(path)
}

test('a running host is backed up, and brought back to that moment at the same address', async () => {
  const sim = await testSimulator()
  const config = stringify({
    onebot: [{ ws_url: sim.wsUrl, access_token: sim.token }],
    panel: { port: 0, token: 'backup-panel-token' },
    groups: { 300001: {} },
    mcp_tokens: [{ name: 'test', token: TOKEN, role: 'owner' }],
  })
  const home = temporaryFolder({ 'config.yaml': config, 'data/files/笔记.txt': '旧的', 'data/cache/media/a': '缓存' })
  const host = await spawnHost(home)
  const client = await httpClient(host.url, TOKEN)
  const heard = () => client.text('recall_chat', { group_id: 300001 })
  async function hear(message) {
    await expect.poll(() => sim.connections).toBe(1)
    sim.say({ groupId: 300001, userId: 20003, message })
    await expect.poll(heard).toContain(message)
  }
  await hear('备份之前')
  const file = (await baibao(['backup', `${temporaryFolder()}/new/`], { home })).stdout.trim()
  expect(file).toMatch(/new.baibao-\w+\.tgz$/)
  const paths = []
  await list({ file, onReadEntry: ({ type, path }) => type === 'File' && paths.push(path) })
  expect(paths.sort()).toEqual(['baibao-backup.json', 'config.yaml', 'data/baibao.db', 'data/files/笔记.txt'])
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600)

  await hear('备份之后')
  writeFileSync(join(home, 'data/files/笔记.txt'), '新的')
  writeFileSync(join(home, 'config.yaml'), `${config}blocked: [20005]\n`)
  const { code, stdout } = await baibao(['restore', file], { home })
  expect(code).toBe(0)
  await hear('恢复之后')
  // What was said after the backup is a gap like any other, and is fetched from QQ.
  expect((await heard()).match(/备份之.|恢复之后/g).sort()).toEqual(['备份之前', '备份之后', '恢复之后'])
  expect([read(home, 'config.yaml'), read(home, 'data/files/笔记.txt')]).toEqual([config, '旧的'])

  const replaced = /保存在 (.+)/.exec(stdout)[1]
  const db = new Database(join(replaced, 'data/baibao.db'))
  expect(db.all('SELECT record FROM messages')).toHaveLength(2)
  db.close()
  expect(read(replaced, 'config.yaml') + read(replaced, 'data/files/笔记.txt')).toMatch(/20005.*新的/s)

  const unusable = fileHolding(archiveOf(MANIFEST, { path: 'config.yaml', content: 'ownrs: []' }))
  expect((await baibao(['restore', unusable], { home })).stderr).toMatch(/仍在用原来的数据.*没有这一项/s)
  expect(await heard()).toContain('恢复之后')
  expect([read(home, 'config.yaml'), readdirSync(join(home, 'data/backups')).length]).toEqual([config, 1])
  expect(host.stderr).not.toMatch(/ error /)
})

test('a backup moves to a new home, and overwrites no file', async () => {
  const home = temporaryFolder({ 'config.yaml': '# 注释\n', 'data/skills/a/SKILL.md': '技能' })
  symlinkSync(temporaryFolder({ secret: '别处' }), join(home, 'data/skills/elsewhere'), 'junction')
  symlinkSync(join(home, 'unmounted'), join(home, 'data/knowledge'), 'junction')
  const [file, fresh] = [join(temporaryFolder(), 'new', 'a.tgz'), join(temporaryFolder(), 'home')]
  expect((await baibao(['backup', file], { home })).stderr).toMatch(/data\/knowledge\s+data\/skills\/elsewhere/)
  expect((await baibao(['backup', file], { home })).stderr).toContain('已经存在')
  expect((await baibao(['backup', join(home, 'data/skills')], { home })).stderr).toContain('在要备份的内容里面')
  expect(await baibao(['restore', file], { home: fresh })).toMatchObject({ code: 0 })
  expect([read(fresh, 'config.yaml'), read(fresh, 'data/skills/a/SKILL.md')]).toEqual(['# 注释\n', '技能'])
  expect(existsSync(join(fresh, 'data/skills/elsewhere'))).toBe(false)
})

const GOOD = archiveOf(MANIFEST, { path: 'config.yaml', content: '# 备份里的' })
const withEntry = (entry) => () => archiveOf(MANIFEST, entry)
const withDatabase = (bytes) => () => archiveOf(MANIFEST, { path: 'data/baibao.db', content: bytes() })

test.each([
  ['cut short', '已损坏', () => GOOD.subarray(0, -3)],
  ['with a wrong checksum', '已损坏', () => GOOD.with(-6, GOOD.at(-6) ^ 1)],
  ['of something else', '缺少 baibao-backup.json', () => archiveOf({ path: 'config.yaml' })],
  ['that climbs out', '不属于主目录', withEntry({ path: 'data/../../outside' })],
  ['with a file beside the data', '不属于主目录', withEntry({ path: 'package.json' })],
  ['with a link', '是链接', withEntry({ path: 'data/files', type: 'SymbolicLink', linkpath: '..' })],
  ['of a newer format', '更新版本', () => archiveOf({ ...MANIFEST, content: '{"format":2}' })],
  ['with a newer database', '更新版本', withDatabase(() => databaseAfter('PRAGMA user_version = 99'))],
  ['with a damaged database', '已损坏', withDatabase(() => databaseAfter('CREATE TABLE t (a)').fill(7, 4096))],
])('an archive %s changes nothing', async (_name, cause, bytes) => {
  const home = temporaryFolder({ 'config.yaml': '# 原来的', 'data/files/a': '原来的' })
  const { code, stderr } = await baibao(['restore', fileHolding(bytes())], { home })
  expect([code, stderr]).toEqual([1, expect.stringContaining(cause)])
  const entries = readdirSync(home, { recursive: true }).filter((path) => path !== join('data', 'backups'))
  expect([entries.length, read(home, 'config.yaml')]).toEqual([4, '# 原来的'])
})

test('a database that another program has open is not replaced, and a damaged one is', async () => {
  const home = temporaryFolder()
  const db = new Database(join(home, 'data/baibao.db'))
  onTestFinished(() => db.close())
  expect((await baibao(['restore', fileHolding(GOOD)], { home })).stderr).toContain('还有别的程序开着')
  db.close()
  await releaseDatabaseFiles()
  writeFileSync(join(home, 'data/baibao.db'), '不是数据库'.repeat(100))
  expect(await baibao(['restore', fileHolding(GOOD)], { home })).toMatchObject({ code: 0 })
})

test('what a killed backup leaves is cleared by the next start, which leaves a running one alone', async () => {
  const sim = await testSimulator()
  const config = stringify({ onebot: [{ ws_url: sim.wsUrl, access_token: sim.token }], panel: { port: 0 } })
  const home = temporaryFolder({ 'config.yaml': config, 'data/files/large': randomBytes(20 * 2 ** 20) })
  const target = temporaryFolder()
  const killed = spawnBaibao(['backup', target], { home })
  await expect.poll(() => readdirSync(target), { interval: 2, timeout: 20_000 }).toHaveLength(1)
  const running = openWorkspace(home, 'unpacking')
  killed.child.kill('SIGKILL')
  await killed.exited
  const leftovers = () => readdirSync(join(home, 'data/backups')).filter((name) => name.startsWith('packing'))
  expect(leftovers()).not.toEqual([])

  await spawnHost(home)
  expect([leftovers(), readdirSync(target), existsSync(running.folder)]).toEqual([[], [], true])
  running.remove()
})
