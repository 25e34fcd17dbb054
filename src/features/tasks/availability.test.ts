import { chmodSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { testChat } from '../../../test/support/chat.ts'
import { testScope } from '../../../test/support/scope.ts'
import { hasBubblewrap } from '../../../test/support/tasks.ts'
import { temporaryFolder } from '../../../test/support/temporary.ts'
import { checkSandbox } from './doctor.ts'

const request = { goal: '汇总', deliverable: '文件' }
const examine = async (tasks?) => (await checkSandbox({ root: testScope({ tasks }) }))[0]

/** Makes these shell scripts the only programs on the search path. */
function onlyPrograms(scripts = {}) {
  const folder = temporaryFolder(scripts)
  for (const name of Object.keys(scripts)) chmodSync(join(folder, name), 0o755)
  vi.stubEnv('PATH', folder)
  onTestFinished(() => void vi.unstubAllEnvs())
  return folder
}

test('with no runner the tools are unavailable, and doctor fails only if one was asked for', async () => {
  onlyPrograms()
  const { text } = await testChat()
  expect(await text('delegate', request)).toMatch(/^\[失败:unsupported\].*apt install bubblewrap/)
  expect(await text('task', { action: 'list' })).toMatch(/^\[失败:unsupported\]/)
  expect(await text('send_file', { task_id: 1, file_id: 1 })).toMatch(/^\[失败:unsupported\]/)
  expect(await text('tool_search', { query: '后台任务' })).not.toContain('delegate')
  expect(await examine()).toMatchObject({ status: 'note', detail: expect.stringContaining('没有找到沙箱') })
  expect(await examine({ sandbox: 'off' })).toMatchObject({ status: 'note' })
  expect(await examine({ sandbox: 'docker' })).toMatchObject({ status: 'fail' })
})

describe.skipIf(process.platform === 'win32')('Docker', () => {
  const LINUX = { OSType: 'linux', MemoryLimit: true, PidsLimit: true, CpuCfsQuota: true }
  const prints = (value) => `echo '${JSON.stringify(value)}'`
  const fails = (words, code = 1) => `echo '${words}' >&2; exit ${code}`

  /** A client that answers each command with a line of shell. Returns a reader of what it was asked. */
  function client({ info = prints(LINUX), image = prints({ Config: {} }), run = 'exit 0' }) {
    const answers = `case $1 in info) ${info};; image) ${image};; run) ${run};; esac`
    const folder = onlyPrograms({ docker: `#!/bin/sh\necho "$@" >> "$0.log"\n${answers}` })
    return () => readFileSync(join(folder, 'docker.log'), 'utf8')
  }

  test('with no engine is no sandbox', async () => {
    client({ info: fails('Cannot connect') })
    const { text } = await testChat()
    expect(await text('delegate', request)).toMatch(/^\[失败:unsupported\].*Cannot connect[\s\S]*确认 Docker 在运行/)
    expect(await text('tool_search', { query: '后台任务' })).not.toContain('delegate')
  })

  test.each([
    ['an old client has no engine', { info: prints({ ServerErrors: ['Cannot connect'] }) }, /Cannot connect/],
    ['it runs Windows containers', { info: prints({ OSType: 'windows', MemoryLimit: false }) }, /切换到 Linux 容器/],
    ['it cannot limit memory', { info: prints({ ...LINUX, MemoryLimit: false }) }, /cgroup/],
    ['it cannot limit processes', { info: prints({ ...LINUX, PidsLimit: false }) }, /cgroup/],
    ['the image is missing', { image: fails('No such image') }, /No such image.*docker pull node:22/s],
    ['the image has no Node', { run: fails('timeout: failed to run command node', 127) }, /127.*里要有 node/s],
    ['the container is killed', { run: 'exit 137' }, /137.*内存一共超过了 1024 MB/],
  ])('is explained when %s', async (_case, answers, words) => {
    client(answers)
    expect(await examine({ sandbox: 'docker' })).toMatchObject({ status: 'fail', detail: expect.stringMatching(words) })
  })

  test.each([true, false])('is asked for nothing of the host, and for a CPU quota if it has them: %s', async (has) => {
    const image = prints({ Config: { Volumes: { '/data': {}, '/tmp/': {} } } })
    const asked = client({ info: prints({ ...LINUX, CpuCfsQuota: has }), image })
    await examine()
    const flags = /^run .*? node -e /m.exec(asked())[0]
    expect(flags).toMatch(
      /--network=none --read-only --cap-drop=ALL .* --memory=1073741824 .* --pids-limit=256 .* --init /,
    )
    expect(flags).not.toMatch(/--volume|--mount| -v /)
    expect([flags.includes('--cpus=1'), flags.match(/--tmpfs=\S+:ro/g)]).toEqual([has, ['--tmpfs=/data:ro']])
    expect(asked()).toContain(`rm --force --volumes ${/--name=(\S+)/.exec(flags)[1]}`)
    expect(asked()).toContain(
      `container prune --force --filter=label=${/--label=(\S+)/.exec(flags)[1]} --filter=until=1h`,
    )
  })
})

test.skipIf(!hasBubblewrap)('doctor starts a real sandbox', async () => {
  expect(await examine({ sandbox: 'bubblewrap' })).toMatchObject({
    status: 'pass',
    detail: expect.stringMatching(/^bubblewrap/),
  })
})
