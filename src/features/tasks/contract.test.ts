import { readdirSync } from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { loopbackServer } from '../../../test/support/loopback.ts'
import { hasBubblewrap, testSandbox } from '../../../test/support/tasks.ts'
import { temporaryFolder } from '../../../test/support/temporary.ts'
import { folders } from '../../core/home.ts'
import { addressGuard } from '../../net/guard.ts'
import { connectNetwork, PROXY_ENVIRONMENT } from './sandbox/network.ts'
import { Workspace } from './workspace.ts'

/** Sends one request from inside, to `port` on the sandbox's loopback, and prints the reply. */
const send = (port, request) => `exec 3<>/dev/tcp/127.0.0.1/${port} && printf '${request}' >&3 && cat <&3`
const get = (target) => `GET ${target} HTTP/1.1\\r\\nHost: x\\r\\nConnection: close\\r\\n\\r\\n`

async function countingServer(body = 'hello') {
  const hits = []
  const server = await loopbackServer(({ url }, response) => {
    hits.push(url)
    response.end(body)
  })
  return { ...server, hits }
}

async function workspaceIn({ sandbox, settings }, folder = temporaryFolder({ 'inputs/名单.txt': '甲\n' })) {
  const workspace = new Workspace(sandbox, folder, settings)
  await workspace.restore()
  async function collect() {
    const [files, skipped] = [{}, []]
    for await (const { name, bytes } of workspace.outputs((remark) => skipped.push(remark))) files[name] = String(bytes)
    return { files, skipped }
  }
  return { workspace, folder, collect }
}

function contract(runner) {
  const start = (settings = {}, options?) => testSandbox({ sandbox: runner, ...settings }, options)

  test('sees neither the home, nor the environment, nor a server on the host', async () => {
    const server = await countingServer()
    vi.stubEnv('MODEL_KEY', 'key-from-the-environment')
    const { run, scope } = await start({}, { files: { 'config.yaml': 'secret' } }).finally(() => vi.unstubAllEnvs())
    const { home } = scope.use(folders)
    expect(await run('cat "$1/config.yaml" || ls "$1"', { args: [home] })).toMatchObject({ code: 2 })
    const { output } = await run('env; cat /proc/[0-9]*/environ')
    expect(output).toContain('HOME=/workspace')
    expect(output).not.toContain('key-from-the-environment')
    expect((await run(send(server.port, get('/')))).output).toContain('Connection refused')
    expect(server.hits).toEqual([])
    expect((await run('id -u; grep -E "CapEff|NoNewPrivs" /proc/self/status')).output).toMatch(
      /^1000\n.*\t0+\n.*\t1\n$/,
    )
    expect(await run('whoami && getent hosts localhost')).toMatchObject({ code: 0 })
    const writable = await run('for d in / /usr /usr/bin /etc /dev /tmp /workspace; do [ -w $d ] && echo $d; done')
    expect(writable.output).toBe('/tmp\n/workspace\n')
  })

  test('a command is cut short, killed or left in the background without harm to the next', async () => {
    const { run } = await start()
    expect(await run('echo 好; echo 坏 >&2; exit 3')).toEqual({ code: 3, output: '好\n坏\n' })
    expect((await run('seq 100000')).output).toMatch(/^1\n2\n[\s\S]{5000,}中间略去[\s\S]{5000,}\n100000\n$/)
    expect(await run('yes')).toMatchObject({ code: undefined })
    expect(await run('sleep 500 & echo started')).toEqual({ code: 0, output: 'started\n' })
    const stopping = new AbortController()
    const stopped = run('echo $$ > /tmp/pid; sleep 500', { signal: stopping.signal })
    await expect.poll(async () => (await run('[ -s /tmp/pid ]')).code).toBe(0)
    stopping.abort()
    expect(await stopped).toMatchObject({ code: undefined })
    await expect.poll(async () => (await run('kill -0 $(cat /tmp/pid)')).code).toBe(1)
  })

  test('disk and processes end at their limits', async () => {
    const { run } = await start({ workspace_mb: 2, max_processes: 40 })
    for (const folder of ['/workspace', '/tmp', '/inputs', '/dev/shm']) {
      const filling = await run('for n in $(seq 20); do head -c 1M /dev/zero > $1/$n || break; done', {
        args: [folder],
      })
      expect(filling.output).toContain('No space left')
    }
    const forking = await run(`sh -c 'for n in $(seq 60); do sleep 20 >/dev/null 2>&1 & echo $n; done'`)
    expect(forking.output).toMatch(/\n10\n[\s\S]*fork/i)
    expect(forking.output).not.toContain('\n40\n')
  })

  test('memory ends at its limit, for one process and for several', async () => {
    const { run } = await start({ memory_mb: 256 })
    const hold = (megabytes) => `dd if=/dev/zero bs=${megabytes}M count=1 status=none`
    expect(await run(`${hold(50)} of=/dev/null`)).toMatchObject({ code: 0 })
    expect((await run(`${hold(300)} of=/dev/null`)).code).not.toBe(0)
    // Docker's kernel limit kills one of them; under bubblewrap the poll ends the sandbox.
    const together = run(`for n in 1 2 3; do ${hold(110)} > >(sleep 50) & done; wait -n`)
    expect(await together.then(({ code }) => `exit ${code}`, String)).toMatch(/exit 137|内存超过了 256 MB/)
  })

  test('only regular files leave, whatever is swapped in, and the workspace outlasts the sandbox', async () => {
    const first = await start({ output_mb: 1 })
    const { workspace, folder, collect } = await workspaceIn(first)
    await first.run(`echo kept > note; mkdir other; echo other > other/a.txt; cd out; cp /inputs/名单.txt a.txt
      ln -s ../note link; mkfifo pipe; mkdir folder; touch empty; head -c 2M /dev/zero > big; echo b > 'b:\\..'`)
    const { files, skipped } = await collect()
    expect(files).toEqual({ 'a.txt': '甲\n', b__: 'b\n' })
    expect(skipped.map((remark) => remark.split(' ')[0])).toEqual(['big', 'empty', 'folder', 'link', 'pipe'])
    await workspace.save()
    expect(readdirSync(folder).sort()).toEqual(['inputs', 'workspace.tar'])

    // Between the listing and the reading of the second file.
    for (const swap of ['ln -sf ../note out/z.txt', 'echo other > other/z.txt; mv out gone; ln -s other out']) {
      await first.run('rm -r out/*; echo a > out/a.txt; echo z > out/z.txt')
      const delivering = workspace.outputs(() => {})
      expect((await delivering.next()).value.name).toBe('a.txt')
      await first.run(swap)
      expect((await delivering.next()).done).toBe(true)
    }

    const second = await start()
    await workspaceIn(second, folder)
    expect((await second.run('cat note out/a.txt')).output).toBe('kept\n甲\n')
  })

  test('its network, when it has one, is the address guard', async () => {
    const [allowed, other] = [await countingServer('x'.repeat(700_000)), await countingServer()]
    const config = { network: { allow_hosts: [`127.0.0.1:${allowed.port}`] } }
    const { run, sandbox, scope, settings } = await start({ traffic_mb: 2 }, { config })
    await connectNetwork(sandbox, scope.use(addressGuard), settings, new AbortController().signal)
    const proxy = new URL(PROXY_ENVIRONMENT.http_proxy).port
    const through = async (request, then = 'cat') => (await run(`{ ${send(proxy, request)}; } | ${then}`)).output
    const connect = ({ port }) => `CONNECT 127.0.0.1:${port} HTTP/1.1\\r\\n\\r\\n${get('/tunnel')}`
    const countBody = 'tail -1 | wc -c'

    expect(await through(get(`${allowed.url}/plain`), countBody)).toBe('700000\n')
    expect(await through(connect(allowed), countBody)).toBe('700000\n')
    expect(await through(get(other.url))).toMatch(/^HTTP\/1.1 403[\s\S]*\[失败:denied\]/)
    expect(await through(connect(other))).toMatch(/^HTTP\/1.1 403/)
    expect((await run(send(allowed.port, get('/direct')))).output).toContain('Connection refused')
    await through(get(`${allowed.url}/last`))
    expect(await through(get(`${allowed.url}/over`))).toContain('[失败:limit]')
    expect([allowed.hits, other.hits]).toEqual([['/plain', '/tunnel', '/last'], []])
  })

  test('a list of domains narrows the network further', async () => {
    const server = await countingServer()
    const config = { network: { allow_hosts: [`127.0.0.1:${server.port}`] } }
    const { run, sandbox, scope, settings } = await start({ allow_domains: ['*.example.test'] }, { config })
    await connectNetwork(sandbox, scope.use(addressGuard), settings, new AbortController().signal)
    expect((await run(send(3128, get(server.url)))).output).toContain('不在 tasks.allow_domains 里')
    expect(server.hits).toEqual([])
  })

  test('a command that ends the guest fails the sandbox, and leaves nothing waiting', async () => {
    const { run } = await start()
    await expect(run('kill -9 $PPID; sleep 50')).rejects.toThrow('沙箱')
    await expect(run('true')).rejects.toThrow('沙箱')
  })
}

describe.skipIf(!hasBubblewrap)('bubblewrap', () => contract('bubblewrap'))
if (process.env.TEST_DOCKER_HOST) describe('docker', () => contract('docker'))
