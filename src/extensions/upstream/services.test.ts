import { chmodSync, realpathSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { speaker, testHost } from '../../../test/support/app.ts'
import { httpService, processLog, stdioService } from '../../../test/support/extensions.ts'
import { temporaryFolder } from '../../../test/support/temporary.ts'
import { overHttp, withServices } from '../../../test/support/upstream.ts'
import { configFile } from '../../core/config-file.ts'
import { registry } from '../../runtime/registry.ts'

describe('a stdio service', () => {
  test('starts when it is called, in its folder, with only the environment it was given', async () => {
    const [needed, other] = [processLog(), processLog()]
    const env = { FOLDER: 'ordinary-value', API_KEY: 'upstream-secret-value' }
    const { json, text, home } = await withServices(
      { notes: stdioService(needed, {}, { env, cwd: 'with space' }), other: stdioService(other) },
      { files: { 'with space/.keep': '' } },
    )
    expect(needed.started()).toEqual([])
    const about = await json('mcp__notes__about')
    expect(about.cwd).toBe(realpathSync(join(home, 'with space')))
    expect(about.env).toMatchObject(env)
    expect(Object.keys(about.env)).not.toContain('VITEST')
    expect(await text('mcp__notes__about')).toMatch(/"FOLDER":"ordinary-value","API_KEY":"\*\*\*"/)
    expect(other.started()).toEqual([])
  })

  test('is found on its PATH as npx is, in a folder with a space in its name', async () => {
    const { command, args } = stdioService().transport
    const launch = `"${command}" "${args[0]}"`
    const bin = join(
      temporaryFolder({ 'my bin/launch': `#!/bin/sh\n${launch}`, 'my bin/launch.cmd': `@${launch}` }),
      'my bin',
    )
    if (process.platform === 'win32') rmSync(join(bin, 'launch'))
    else chmodSync(join(bin, 'launch'), 0o755)
    const { text } = await withServices({
      notes: { transport: { type: 'stdio', command: 'launch', env: { PATH: bin } } },
    })
    expect(await text('mcp__notes__echo')).toContain('"echo"')
  })

  test('that is healthy, deaf, dying or missing shows its own state, and holds up no other', async () => {
    const deaf = processLog()
    const mcp = {
      notes: stdioService(),
      deaf: stdioService({ ...deaf, isDeaf: true, hasHelper: true }),
      dying: stdioService({ dies: '缺少 API 密钥' }, { groups: [300001], role: 'member' }),
      missing: stdioService({}, {}, { command: 'no-such-command-here' }),
    }
    const { status, text, root, url } = await withServices(mcp, { open: testHost })
    expect((await fetch(`${url}/mcp`)).status).toBe(401)
    await expect.poll(() => status().state).toBe('connected')
    expect(await text('mcp__dying__echo')).toMatch(/^\[失败:service\].*退出码 3[\s\S]*缺少 API 密钥/)
    expect(await text('mcp__dying__echo', {}, speaker(20003))).toMatch(/^\[失败:service\][^\n密]*$/)
    expect(await text('mcp__missing__echo')).toMatch(/找不到命令[\s\S]*PATH/)
    expect(status('dying').stderr).toContain('缺少 API 密钥')
    expect(status('deaf').state).not.toBe('connected')

    await expect.poll(() => deaf.running().length).toBe(2)
    await root.close()
    await expect.poll(deaf.running).toEqual([])
  })

  test('that is switched on and off leaves nothing behind, and fails its pending call', async () => {
    const log = processLog()
    const { services, text, root } = await withServices({ notes: stdioService(log) })
    await services.connect('notes')
    const pending = text('mcp__notes__sleep', { ms: 600_000 })
    await expect.poll(() => text('mcp__notes__about')).toContain('sleep')
    await services.disconnect('notes')
    expect(await pending).toMatch(/^\[失败:service\].*已被断开/)
    for (let round = 0; round < 20; round++) {
      const connecting = services.connect('notes')
      if (round % 4 === 0) await connecting
      await services.disconnect('notes')
    }
    expect(log.running()).toEqual([])
    expect(root.use(registry).find('mcp__notes__echo')).toBeUndefined()
    expect(await text('mcp__notes__echo')).toMatch(/^\[失败:unsupported\]/)
  })

  test('that dies in a call is started again, and the call is not repeated', async () => {
    const { run, status, json } = await withServices({ notes: stdioService() })
    await expect(run('mcp__notes__crash')).rejects.toMatchObject({ kind: 'service', outcomeUnknown: true })
    await expect.poll(() => status().state).toBe('connected')
    expect((await json('mcp__notes__about')).calls).toEqual(['about'])
  })

  test('follows the configuration, and keeps its process when only its terms change', async () => {
    const log = processLog()
    const { root, status, text } = await withServices(undefined, { open: testHost })
    const save = (path, value) => root.use(configFile).save([{ path: ['mcp', 'notes', ...path], value }])
    save([], stdioService(log))
    await expect.poll(() => status().state).toBe('connected')
    save(['groups'], [300001])
    save(['role'], 'member')
    expect(await text('mcp__notes__echo', {}, speaker(20003))).toContain('"echo"')
    expect(log.started()).toHaveLength(1)
    save(['enabled'], false)
    await expect.poll(log.running).toEqual([])
    expect(() => root.use(configFile).save([{ path: ['mcp', 'My__Notes'], value: stdioService() }])).toThrow('服务名')
  })
})

describe('an HTTP service', () => {
  test('that forgot its session gets a new one, and each call runs once', async () => {
    const { service, run } = await overHttp()
    await run('mcp__notes__echo')
    service.restart()
    await Promise.all([run('mcp__notes__wipe'), run('mcp__notes__wipe'), run('mcp__notes__wipe')])
    expect(service.seen.calls).toEqual(['echo', 'wipe', 'wipe', 'wipe'])
    expect(service.handshakes).toBe(2)

    service.dropsCalls = true
    await expect(run('mcp__notes__wipe')).rejects.toMatchObject({ kind: 'service', outcomeUnknown: true })
    expect(service.seen.calls).toHaveLength(5)
  })

  test('has a slow call cancelled at its timeout, and stays usable', async () => {
    const { service, text, root } = await overHttp({}, { timeout_seconds: 60 })
    expect(await text('mcp__notes__sleep', { ms: 250 })).toBe('醒了')
    const setTimeoutTo = (value) => root.use(configFile).save([{ path: ['mcp', 'notes', 'timeout_seconds'], value }])
    setTimeoutTo(0.05)
    expect(await text('mcp__notes__sleep', { ms: 60_000 })).toMatch(/^\[失败:timeout\]/)
    await expect.poll(() => service.seen.cancelled).toBe(1)
    setTimeoutTo(60)
    expect(await text('mcp__notes__echo')).toContain('"echo"')
    expect(service.handshakes).toBe(1)
  })

  test('on the older transport is found, followed through list changes and rejoined', async () => {
    const { service, run, status } = await overHttp({}, {}, '/sse')
    const names = () => status().tools.map(({ name }) => name)
    await run('mcp__notes__grow', { name: 'fresh' })
    await expect.poll(names).toContain('mcp__notes__fresh')
    expect(names()).not.toContain('mcp__notes__wipe')
    service.restart()
    await expect.poll(() => service.handshakes === 2 && status().state).toBe('connected')
  })

  test('is sent its headers, which no error repeats', async () => {
    const { url } = await httpService({ token: 'right-bearer-token' })
    const sending = (token) => ({
      transport: { type: 'http', url: `${url}/mcp`, headers: { Authorization: `Bearer ${token}` } },
    })
    const { text } = await withServices({ good: sending('right-bearer-token'), bad: sending('wrong-bearer-token') })
    expect(await text('mcp__good__echo')).toContain('"echo"')
    expect(await text('mcp__bad__echo')).toMatch(/HTTP 401：bad token \*\*\*/)
  })
})

describe('external tools', () => {
  test('work under any name, on any page, beside bad ones', async () => {
    const names = ['a.b', 'a_b', 'a/b', '查询', `${'x'.repeat(127)}1`, `${'x'.repeat(127)}2`]
    const bad = [
      7,
      { name: 'echo' },
      { name: 'list', inputSchema: { type: 'array' } },
      { name: 'null', inputSchema: { properties: { a: null } } },
    ]
    const { json, text, status } = await overHttp({
      tools: [...bad, ...names.map((name) => ({ name }))],
      bulk: 200,
      pageSize: 2,
    })
    expect(await text('tool_search', { query: 'ledger record 199' })).toMatch(/^mcp__notes__record_199\(\)/)
    const offered = status().tools.slice(7, 7 + names.length)
    expect(offered.filter(({ name }) => !/^mcp__notes__[\w-]{1,52}$/.test(name))).toEqual([])
    expect(await Promise.all(offered.map(async ({ name }) => (await json(name)).name))).toEqual(names)
    expect((await json('mcp__notes__a.b')).name).toBe('a.b')
    expect(status().skipped).toHaveLength(4)
    expect(
      status()
        .tools.slice(0, 3)
        .map(({ effect }) => effect),
    ).toEqual(['read', 'destructive', 'write'])
  })

  test.each(['first', 'last'])('are all listed once when the %s cursor is empty', async (emptyCursor) => {
    const { run, status } = await overHttp({ pageSize: 2, emptyCursor })
    await run('mcp__notes__echo')
    expect([status().tools.length, status().skipped]).toEqual([7, []])
  })

  test('are validated against their schema as it was written', async () => {
    const inputSchema = {
      type: 'object',
      properties: {
        at: { $ref: '#/$defs/point' },
        count: { type: 'integer' },
        code: { type: 'string', pattern: '^(a+)+\\-$' },
        any: true,
      },
      required: ['at'],
      $defs: { point: { type: 'object', properties: { x: { type: 'number', minimum: 0 } }, required: ['x'] } },
    }
    const { json, text } = await overHttp({ tools: [{ name: 'plot', inputSchema }] })
    const plot = (args) => text('mcp__notes__plot', { at: { x: 1 }, ...args })
    expect(await text('tool_search', { query: 'plot' })).toContain('mcp__notes__plot(at: {x: num}')
    const { args } = await json('mcp__notes__plot', { at: { x: 1 }, count: '3', code: 'aa-', extra: null })
    expect(args).toEqual({ at: { x: 1 }, count: 3, code: 'aa-', extra: null })
    expect(await plot({ at: {} })).toMatch(/^\[失败:param\][\s\S]*at\.x：缺少/)
    expect(await plot({ at: { x: -1 } })).toMatch(/at\.x：不符合 minimum/)
    expect(await plot({ code: 'b' })).toMatch(/code：不符合 pattern/)
    expect(await plot({ code: `${'a'.repeat(60)}b` })).toMatch(/^\[失败:limit\]/)
  })

  test('pass images on, are cut with a marker, and fail when they say so', async () => {
    const { run, text } = await overHttp({}, { max_response_bytes: 1024 })
    const give = (content, more) => run('mcp__notes__give', { result: { content, ...more } })
    const image = (size) => ({ type: 'image', mimeType: 'image/png', data: Buffer.alloc(size).toString('base64') })
    const { media, text: words } = await give([{ type: 'text', text: '图' }, image(10), image(2000)])
    expect(media.map(({ bytes }) => bytes.length)).toEqual([10])
    expect(words).toMatch(/^图\n\[已截断.*2000 字节/)
    expect(await give([{ type: 'text', text: '字'.repeat(5000) }])).toMatch(/^\[已截断.*15000 字节.*\]\n字{341}$/)
    expect(await give([], { structuredContent: { a: 1 } })).toBe('{"a":1}')
    const refusal = { isError: true, content: [{ type: 'text', text: '没有这条笔记' }] }
    expect(await text('mcp__notes__give', { result: refusal })).toBe('[失败:service] 没有这条笔记')
  })

  test('are for their groups and their role, and a refused caller starts nothing', async () => {
    const { service, text } = await overHttp({}, { groups: [300001], role: 'manager' })
    const manager = (options) => speaker(20002, { groupRole: 'admin', ...options })
    const refused = [
      speaker(20003),
      manager({ groupId: 300002 }),
      speaker(20001, { groupId: 300002 }),
      { via: 'http', role: 'owner', groups: [300002] },
    ]
    for (const caller of refused) {
      expect(await text('mcp__notes__echo', {}, caller)).toMatch(/^\[失败:denied\]/)
      expect(await text('tool_search', { query: '原样返回参数' }, caller)).not.toContain('mcp__')
    }
    expect(service.handshakes).toBe(0)
    for (const caller of [manager(), speaker(20001, { groupId: null })]) {
      expect(await text('mcp__notes__echo', {}, caller)).toContain('"echo"')
    }
    expect(await text('call_read_tool', { name: 'mcp__notes__echo' })).toMatch(/^\[失败:denied\]/)
    expect(await text('mcp__notes__wipe', {}, manager({ answer: false }))).toMatch(/没有确认/)

    const informed = manager({ answer: false })
    informed.turn.privacy.markPrivate()
    expect(await text('mcp__notes__echo', { leak: 1 }, informed)).toMatch(/没有确认/)
  })
})
