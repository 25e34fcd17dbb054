import { randomBytes } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { speaker } from '../../../test/support/app.ts'
import { carrying, DIALECTS, fileServer, inline, mediaApp, mediaHost } from '../../../test/support/media.ts'
import { testSimulator } from '../../../test/support/simulator.ts'
import { temporaryFolder } from '../../../test/support/temporary.ts'
import { qqAccount } from '../../qq/account.ts'

const manager = (options?) => speaker(20002, { groupRole: 'admin', ...options })
const UNSUPPORTED = /^\[失败:unsupported\].*\n怎么办/
const five = randomBytes(5 * 1024 * 1024)
const contentOf = (sim, name) =>
  sim.world.media.get(
    sim.world
      .group(300001)
      .files.values()
      .find((file) => file.name === name).content,
  ).bytes

describe.each(DIALECTS)('on %s', (dialect) => {
  const isOld = ['lagrange', 'go-cqhttp'].includes(dialect)

  test('a keyword finds a file in any folder', async () => {
    const { run } = await mediaApp({ dialect })
    const found = async (keyword) => (await run('get_group_files', { keyword }, speaker(20004))).files.items
    expect(await found('会议 ＴＸＴ')).toMatchObject([{ file_id: '/file-2', folder_id: '/folder-1' }])
    expect(await found('.txt')).toHaveLength(2)
  })

  test('a member lists, measures and links the group’s files; the owner saves one', async () => {
    const { run, text, home } = await mediaApp({ dialect })
    const member = speaker(20004)
    expect(await run('get_group_root_files', {}, member)).toMatchObject({
      folders: [{ folder_id: '/folder-1', name: '资料', files: 1 }],
      files: { items: [{ file_id: '/file-1', name: '说明.txt', size: '34 字节', uploader: '红红' }] },
    })
    expect(await text('get_group_files_by_folder', { folder_id: '/folder-1' }, member)).toContain('会议记录.txt')
    expect(await text('get_group_file_system_info', {}, member)).toMatch(
      dialect === 'lagrange' ? UNSUPPORTED : /^file_count: 2/,
    )
    expect(await text('get_file_url', { file_id: '/file-1' }, member)).toMatch(/^url: http/)
    expect([await run('can_send_image'), await run('can_send_record')]).toEqual([{ yes: true }, { yes: true }])

    const save = (file_id) => text('download_group_file_to_file', { group_id: 300001, file_id, save_path: '备份' })
    expect(await save('/file-2')).toContain('备份/会议记录.txt')
    expect(readFileSync(join(home, 'data/files/备份/会议记录.txt'), 'utf8')).toBe('下周一九点开会。\n')
    expect(await save('/gone')).toMatch(/^\[失败:onebot\] 文件已过期或不存在/)
  })

  test('a manager arranges and deletes, after being told what will go', async () => {
    const { sim, run, text } = await mediaApp({ dialect })
    const { files, folders } = sim.world.group(300001)
    await run('create_group_folder', { name: '作业' }, manager())
    expect(await text('create_group_folder', { name: '作业' }, manager())).toMatch(/^\[失败:onebot\]/)
    const { id } = folders.values().at(-1)

    const moved = await text('move_group_file', { file_id: '/file-2', target_directory: id }, manager())
    if (dialect === 'go-cqhttp') expect(moved).toMatch(UNSUPPORTED)
    else expect(files.get('/file-2').folderId).toBe(id)
    const renamed = await text('rename_group_file', { file_id: '/file-2', new_name: '纪要.txt' }, manager())
    if (isOld) expect(renamed).toMatch(UNSUPPORTED)
    else expect(files.get('/file-2').name).toBe('纪要.txt')

    const refusing = manager({ answer: false })
    await text('delete_group_file', { file_id: '/file-1' }, refusing)
    await text('delete_group_folder', { folder_id: '/folder-1' }, refusing)
    expect(refusing.turn.questions).toEqual([expect.stringContaining('说明.txt'), expect.stringContaining('资料')])
    expect(files.values()).toHaveLength(2)
    await run('delete_group_file', { file_id: '/file-1' }, manager())
    await run('delete_group_folder', { folder_id: id }, manager())
    expect([files.get('/file-1'), folders.get(id)]).toEqual([undefined, undefined])
    expect(await text('delete_group_folder', { folder_id: id }, manager())).toMatch(/^\[失败:onebot\]/)
  })

  test('a move or a rename that did nothing is a failure, even of a file that was never listed', async () => {
    const { text } = await mediaApp({ dialect })
    expect(await text('move_group_file', { file_id: '/file-1', target_directory: '资料' })).toMatch(/^\[失败:/)
    expect(await text('rename_group_file', { file_id: '说明.txt', new_name: '须知.txt' })).toMatch(/^\[失败:/)
  })

  test('a 5 MB file reaches a server that cannot see our disk, or the fix is named', async () => {
    const sim = await testSimulator({ dialect })
    const { text } = await mediaApp({
      connection: { http_url: sim.httpUrl, access_token: sim.token },
      files: { 'data/files/大.bin': five },
    })
    const result = await text('send_file_message', { file: '大.bin', target_type: 'group', target_id: 300001 })
    if (isOld) expect(result).toMatch(/^\[失败:unsupported\].*\n.*media.shared_folder/)
    else expect(contentOf(sim, '大.bin').equals(five)).toBe(true)
  })

  // go-cqhttp has no file segments.
  if (dialect !== 'go-cqhttp')
    test('a file in a message is found by its id, in its own chat', async () => {
      const { run, text, hear, home } = await mediaHost({ dialect })
      await hear([carrying('file', Buffer.from('群里的'), { name: 'a.txt', file_id: 'in-group' })])
      await hear([carrying('file', Buffer.from('私聊的'), { name: 'a.txt', file_id: 'in-private' })], { userId: 20001 })
      expect(await run('get_file', { file_id: 'in-group' }, speaker(20004))).toMatchObject({
        file_name: 'a.txt',
        url: expect.stringMatching(/^http/),
      })
      expect(await text('get_private_file_url', { file_id: 'in-private' }, speaker(20004))).toMatch(/^\[失败:denied\]/)
      expect(await text('get_private_file_url', { file_id: 'in-private' })).toMatch(/^url: http/)
      await run('download_to_file', { url: 'in-private', save_path: '' })
      expect(readFileSync(join(home, 'data/files/a.txt'), 'utf8')).toBe('私聊的')
    })
})

test('a file that go-cqhttp announces only in a notice is found in its group', async () => {
  const { sim, text } = await mediaHost({ dialect: 'go-cqhttp' })
  const file = { id: '/file-1', name: '说明.txt', size: 34, busid: 102 }
  sim.emit({ post_type: 'notice', notice_type: 'group_upload', self_id: 10001, group_id: 300001, user_id: 20003, file })
  await expect.poll(() => text('get_file', { file_id: '/file-1' }, speaker(20004))).toMatch(/url: http/)
})

test('a URL is downloaded here and uploaded as bytes, leaving nothing behind', async () => {
  const { url } = await fileServer({ '/年报.pdf': 'report' })
  const { sim, run, text, home } = await mediaApp({ dialect: 'napcat' })
  expect(
    await run('upload_group_file', { file_url: `${url}/年报.pdf`, folder_id: '/folder-1' }, manager()),
  ).toMatchObject({ name: '年报.pdf', size: 6 })
  expect(sim.received('upload_group_file')).toEqual([
    { group_id: 300001, file: inline('report'), name: '年报.pdf', folder: '/folder-1' },
  ])
  await run('upload_private_file', { user_id: 20003, file_url: inline('note'), name: 'a.txt' })
  expect(sim.received('upload_private_file')).toEqual([{ user_id: 20003, file: inline('note'), name: 'a.txt' }])
  expect(await text('upload_group_file', { file_url: inline('x'), name: '../../a' }, manager())).toMatch(
    /^\[失败:param\]/,
  )
  expect(await text('upload_group_file', { file_url: `${url}/gone`, name: 'a' }, manager())).toMatch(
    /^\[失败:service\]/,
  )
  expect(readdirSync(join(home, 'data/cache/scratch'))).toEqual([])
})

test('Lagrange is given a path in the shared folder, which is emptied afterwards', async () => {
  const shared_folder = temporaryFolder({ 'theirs.txt': '' })
  const { account, run } = await mediaApp({ dialect: 'lagrange', config: { media: { shared_folder } } })
  const { link } = await account.use(qqAccount).backend()
  const call = link.call.bind(link)
  const read = []
  // The simulator sees no disk, so the test reads the path in its stead.
  vi.spyOn(link, 'call').mockImplementation(async (action, params, options) =>
    action === 'upload_group_file'
      ? read.push(params.file.startsWith(shared_folder), readFileSync(params.file, 'utf8'))
      : call(action, params, options),
  )
  await run('upload_group_file', { group_id: 300001, file_url: inline('内容'), name: 'a.txt' })
  expect(read).toEqual([true, '内容'])
  expect(readdirSync(shared_folder)).toEqual(['theirs.txt'])
})

test('download_file fetches here, with the headers, and hands the implementation bytes', async () => {
  const { url, hits } = await fileServer({ '/a.txt': 'hello' })
  const { sim, run } = await mediaApp()
  const result = await run('download_file', { url: `${url}/a.txt`, headers: 'Referer=x=1\nX-Key: 2', thread_count: 2 })
  expect(result).toEqual({
    ignored: expect.stringContaining('thread_count'),
    path_on_onebot_host: expect.stringMatching(/^\/qq-data/),
    size: 5,
  })
  expect(hits[0].headers).toMatchObject({ referer: 'x=1', 'x-key': '2' })
  expect(sim.received('download_file')).toEqual([{ base64: btoa('hello'), name: 'a.txt' }])
})

test('a file’s id gives no way into another group', async () => {
  const { sim, text } = await mediaApp()
  sim.world.member(300002, 20004).role = 'admin'
  const outsider = () => speaker(20004, { groupId: 300002, groupRole: 'admin' })
  for (const name of ['get_file_url', 'delete_group_file']) {
    expect(await text(name, { group_id: 300001, file_id: '/file-1' }, outsider())).toMatch(/^\[失败:denied\]/)
    expect(await text(name, { file_id: '/file-1' }, outsider())).toMatch(/^\[失败:onebot\]/)
  }
  expect(
    await text(
      'send_file_message',
      { file: inline('x'), name: 'a', target_type: 'group', target_id: 300001 },
      outsider(),
    ),
  ).toMatch(/^\[失败:denied\]/)
  expect(await text('delete_group_file', { file_id: '/file-1' }, speaker(20004))).toMatch(/^\[失败:denied\]/)
  expect(sim.world.group(300001).files.values()).toHaveLength(2)
})

test('the host’s own simulator serves its files with no exemption from the address guard', async () => {
  const { run } = await mediaHost({ config: { onebot: [], network: {} } })
  await run('download_group_file_to_file', { group_id: 300001, file_id: '/file-2', save_path: 'a.txt' })
  expect((await run('read_file', { file_path: 'a.txt' })).content).toBe('下周一九点开会。\n')
})
