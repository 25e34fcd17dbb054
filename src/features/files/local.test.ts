import { existsSync, readdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs'
import { join, sep } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { speaker } from '../../../test/support/app.ts'
import { loopbackServer } from '../../../test/support/loopback.ts'
import { fileServer, inline, mediaApp, picture } from '../../../test/support/media.ts'
import { confine } from '../../files/confine.ts'

async function withFiles(files = {}) {
  const within = Object.entries(files).map(([path, content]) => [`data/files/${path}`, content])
  const app = await mediaApp({ files: Object.fromEntries(within) })
  const at = (path) => join(app.home, 'data/files', path)
  return { ...app, at, read: (path) => readFileSync(at(path), 'utf8') }
}

test('files are written, read, copied, moved, listed and deleted without QQ', async () => {
  const { sim, run, at, read } = await withFiles({ 'photo.txt': await picture() })
  expect(await run('write_file', { file_path: '笔记\\a.txt', content: '一' })).toEqual({ path: '笔记/a.txt', size: 3 })
  await run('write_file', { file_path: '笔记/a.txt', content: btoa('2'), encoding: 'base64', append: true })
  expect(await run('read_file', { file_path: './笔记//a.txt' })).toEqual({
    path: '笔记/a.txt',
    size: 4,
    content: '一2',
  })
  expect(await run('create_directory', { dir_path: '旧/甲' })).toEqual({ path: '旧/甲', created: true })
  expect(await run('copy_file', { source: '笔记', destination: '旧' })).toEqual({ path: '旧/笔记' })
  await run('move_file', { source: '笔记/a.txt', destination: '新/b.md' })
  expect([read('旧/笔记/a.txt'), read('新/b.md'), existsSync(at('笔记/a.txt'))]).toEqual(['一2', '一2', false])

  const listed = async (args) => (await run('list_directory', args)).items.map(({ path }) => path)
  expect(await listed({})).toEqual(['photo.txt', '新', '旧', '笔记'])
  expect(await listed({ recursive: true, pattern: '*.TXT' })).toEqual(['photo.txt', '旧/笔记/a.txt'])
  expect(await run('get_file_info', { file_path: 'photo.txt' })).toMatchObject({ type: 'file', mime_type: 'image/png' })

  await run('delete_file', { file_path: '旧', recursive: true })
  await run('delete_file', { file_path: '笔记' })
  expect(await listed({})).toEqual(['photo.txt', '新'])
  expect(sim.requests).toEqual([])
})

test('text reads the same however it was saved, or the cause is named', async () => {
  const { run, text } = await withFiles({
    bom: '\ufeff你好\r\n',
    wide: Buffer.from('\ufeff你好\r\n', 'utf16le'),
    gbk: Buffer.from('c4e3bac30d0a', 'hex'),
    binary: Buffer.of(1, 0, 2),
  })
  for (const args of [
    { file_path: 'bom' },
    { file_path: 'wide' },
    { file_path: 'gbk' },
    { file_path: 'gbk', encoding: 'GBK' },
  ]) {
    expect((await run('read_file', args)).content).toBe('你好\n')
  }
  expect(await text('read_file', { file_path: 'binary' })).toContain('encoding=base64')
  expect((await run('read_file', { file_path: 'binary', encoding: 'base64' })).content).toBe('AQAC')
  expect(await text('read_file', { file_path: 'bom', encoding: 'nope' })).toContain('不认识 nope')
  expect(await text('read_file', { file_path: 'bom', max_size: 2 })).toMatch(/^\[失败:limit\]/)
})

test('text is not appended to a file in another encoding', async () => {
  const files = { gbk: Buffer.from('c4e3bac3', 'hex'), wide: Buffer.from('\ufeff你好', 'utf16le') }
  const { run, text, at, read } = await withFiles({ ...files, empty: '', long: '长'.repeat(30_000) })
  for (const [file_path, bytes] of Object.entries(files)) {
    expect(await text('write_file', { file_path, content: '再见', append: true })).toContain('不是 UTF-8')
    expect(readFileSync(at(file_path))).toEqual(bytes)
  }
  for (const file_path of ['empty', 'long', 'new']) {
    await run('write_file', { file_path, content: '再见', append: true })
    expect(read(file_path)).toMatch(/再见$/)
  }
})

test('what is sent to a folder that does not exist yet goes into it, under its own name', async () => {
  const long = `Attention ${'is all you need '.repeat(6)}.pdf`
  const { url } = await fileServer({ '/a.txt': 'a', [`/${long}`]: 'a', [`/起${'😀'.repeat(99)}.txt`]: 'a' })
  const { run } = await withFiles({ 'a.txt': '甲', 'b.txt': '乙' })
  expect(await run('move_file', { source: 'a.txt', destination: '归档/' })).toEqual({ path: '归档/a.txt' })
  expect(await run('copy_file', { source: 'b.txt', destination: '副本\\' })).toEqual({ path: '副本/b.txt' })
  for (const [name, place, path] of [
    ['a.txt', { save_path: 'qq.com/' }, 'qq.com/a.txt'],
    ['a.txt', { save_path: '2027.01' }, '2027.01/a.txt'],
    ['a.txt', { save_path: 'x/c.7z' }, 'x/c.7z'],
    ['a.txt', { save_path: 'x/c.txt', filename: 'c.txt' }, 'x/c.txt'],
    [long, { save_path: '' }, long],
    [`起${'😀'.repeat(99)}.txt`, { save_path: '' }, `起${'😀'.repeat(58)}.txt`],
  ]) {
    expect((await run('download_to_file', { url: `${url}/${name}`, ...place })).path).toBe(path)
  }
})

test('a mistake loses nothing, and its message has no path of the host', async () => {
  const { text, read, home, at } = await withFiles({ 'a.txt': '甲', 'b.txt': '乙', 'dir/c.txt': '丙' })
  const mistakes = [
    ['read_file', { file_path: 'none' }, '不存在'],
    ['read_file', { file_path: 'dir' }, '不是文件'],
    ['copy_file', { source: 'a.txt', destination: 'b.txt' }, '已经存在'],
    ['move_file', { source: 'a.txt', destination: 'b.txt' }, '已经存在'],
    ['move_file', { source: 'a.txt', destination: '', overwrite: true }, '自己'],
    ['move_file', { source: 'dir', destination: 'dir/inner' }, '在它里面'],
    ['move_file', { source: 'dir', destination: 'a.txt', overwrite: true }, '失败:param'],
    ['copy_file', { source: 'dir', destination: 'a.txt', overwrite: true }, '失败:param'],
    ['write_file', { file_path: 'dir', content: '' }, '已有的文件夹'],
    ['write_file', { file_path: 'a.txt/x', content: '' }, '失败:param'],
    ['write_file', { file_path: 'a.txt', content: '你', encoding: 'hex' }, '不是有效的 hex'],
    ['write_file', { file_path: 'new/x', content: '', create_dirs: false }, 'new 不存在'],
    ['write_file', { file_path: 'a?.txt', content: '' }, '不能做文件名'],
    ['write_file', { file_path: '会议 10:30.txt', content: '' }, '冒号'],
    ['write_file', { file_path: 'new/', content: '' }, '缺文件名'],
    ['write_file', { file_path: 'new/', content: '', append: true }, '缺文件名'],
    ['write_file', { file_path: 'a.txt', content: 'QQ==QQ==', encoding: 'base64' }, '不是有效的 base64'],
    ['move_file', { source: 'a.txt', destination: 'b.txt/', overwrite: true }, 'b.txt 已经存在'],
    ['list_directory', { pattern: '**/*.txt' }, '只比对名字'],
    ['list_directory', { dir_path: 'a.txt' }, '不是文件夹'],
    ['delete_file', { file_path: 'dir' }, 'recursive'],
    ['delete_file', { file_path: '.', recursive: true }, '失败:denied'],
  ]
  for (const [name, args, cause] of mistakes) {
    const result = await text(name, args)
    expect(result, name).toContain(cause)
    expect(result).not.toContain(home)
  }
  expect([read('a.txt'), read('b.txt'), read('dir/c.txt')]).toEqual(['甲', '乙', '丙'])
  expect(readdirSync(at(''))).toEqual(['a.txt', 'b.txt', 'dir'])
})

test('no spelling and no link leads out of the folder, through any tool', async () => {
  const { run, text, home, at } = await withFiles({ 'a.txt': '', 'dir/b.txt': '' })
  const config = readFileSync(join(home, 'config.yaml'))
  symlinkSync(home, at('dir/out'), 'junction')
  symlinkSync(join(home, 'nowhere'), at('broken'), 'junction')
  const paths = [
    ...['../../config.yaml', '..\\..\\config.yaml', 'dir/../../baibao.db', '.. /.. /config.yaml', '../files-old/x'],
    ...[
      join(home, 'config.yaml'),
      `file://${home}/config.yaml`,
      '~/x',
      'C:\\x',
      'C:x',
      '\\\\?\\C:\\x',
      '\\\\host\\share',
    ],
    ...['NUL', 'dir/con.txt', 'a.txt:stream', 'dir/out/config.yaml', 'dir/out/new/x', 'broken', 'broken/x'],
  ]
  for (const path of paths) {
    const calls = [
      ...['read_file', 'get_file_info', 'delete_file'].map((name) => [name, { file_path: path }]),
      ...['list_directory', 'create_directory'].map((name) => [name, { dir_path: path }]),
      ['write_file', { file_path: path, content: 'x' }],
      ['download_to_file', { url: inline('x'), save_path: path, overwrite: true }],
      ['copy_file', { source: path, destination: 'copy' }],
      ['move_file', { source: 'a.txt', destination: path, overwrite: true }],
    ]
    for (const [name, args] of calls) expect(await text(name, args), `${name} ${path}`).toMatch(/^\[失败:denied\]/)
  }
  expect(await text('download_to_file', { url: inline('x'), save_path: '', filename: '../x' })).toMatch(
    /^\[失败:denied\]/,
  )
  expect(await text('list_directory', { recursive: true })).not.toContain('config.yaml')
  await run('copy_file', { source: 'dir', destination: 'copy' })
  expect(readdirSync(at('copy'))).toEqual(['b.txt'])
  await run('delete_file', { file_path: 'dir', recursive: true })
  expect(readFileSync(join(home, 'config.yaml'))).toEqual(config)
})

test('whatever a path is made of, it stays inside or is refused', async () => {
  const { account, at } = await withFiles({ 'a.txt': '' })
  const root = realpathSync.native(at(''))
  const piece = fc.constantFrom('..', '.', '/', '\\', 'a', ' ', ':', '"', '\0', '%2e', 'file:', 'data/files', root)
  const staysInside = fc.asyncProperty(fc.array(piece, { maxLength: 8 }), async (pieces) => {
    const found = await confine(account, pieces.join('')).catch((error) => error)
    if (found instanceof Error) expect(['denied', 'param']).toContain(found.kind)
    else expect((found.absolute + sep).startsWith(root + sep)).toBe(true)
  })
  await fc.assert(staysInside, { seed: 1, numRuns: 300 })
})

test('only the owner has local files, and is told before one is replaced', async () => {
  const { run, text, home } = await withFiles({ 'a.txt': '甲' })
  expect(await text('read_file', { file_path: 'a.txt' }, speaker(20002, { groupRole: 'admin' }))).toMatch(
    /^\[失败:denied\]/,
  )
  const owner = speaker(20001)
  await run('write_file', { file_path: 'a.txt', content: '乙' }, owner)
  expect(owner.turn.questions[0]).toContain('会覆盖已有的文件')
  expect(owner.turn.questions[0]).not.toContain(home)
  expect(owner.turn.privacy.isPrivate).toBe(true)
})

test('a download is named safely, and one that breaks off leaves the old file', async () => {
  const { url } = await fileServer({ '/../x.txt': 'new' })
  const broken = await loopbackServer((_, response) =>
    response.writeHead(200, { 'content-length': 99 }).write('half', () => response.destroy()),
  )
  const { run, text, read, at } = await withFiles({ 'old.txt': 'old' })
  expect(await run('download_to_file', { url: `${url}/..%2Fx.txt`, save_path: '下载' })).toEqual({
    path: '下载/.._x.txt',
    size: 3,
  })
  expect(await text('download_to_file', { url: inline('new'), save_path: 'old.txt' })).toContain('已经存在')
  expect(await text('download_to_file', { url: broken.url, save_path: 'old.txt', overwrite: true })).toMatch(
    /^\[失败:service\]/,
  )
  expect([read('old.txt'), readdirSync(at(''))]).toEqual(['old', ['old.txt', '下载']])
  await run('download_to_file', { url: inline('new'), save_path: '', filename: 'old.txt', overwrite: true })
  expect(read('old.txt')).toBe('new')
})

test('a plain file is deleted without `recursive`', async () => {
  const { run } = await withFiles({ 'a.txt': 'a' })
  expect(await run('delete_file', { file_path: 'a.txt' })).toEqual({ deleted: 'a.txt' })
  await expect(run('read_file', { file_path: 'a.txt' })).rejects.toMatchObject({ kind: 'param' })
})
