import { existsSync, mkdirSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Readable } from 'node:stream'
import * as z from 'zod'
import { Child } from '../../core/child.ts'
import { Failure } from '../../core/failure.ts'
import { folders } from '../../core/home.ts'
import { MINUTE, SECOND } from '../../core/time.ts'
import { defineTool } from '../../runtime/tool.ts'
import { sortEnvironment } from './environment.ts'

const LONGEST_RUN = 10 * MINUTE
const KEPT_CHARS = 50_000
/** Read past the cut, so that a secret which straddles it is still recognised. */
const OVERLAP_CHARS = 8000

/** Keeps the start of a stream and drains the rest. */
function capture(stream: Readable | null, mask: (text: string) => string): () => string {
  let kept = ''
  let total = 0
  stream?.setEncoding('utf8').on('data', (chunk: string) => {
    total += chunk.length
    kept += chunk.slice(0, KEPT_CHARS + OVERLAP_CHARS - kept.length)
  })
  return () => {
    if (total === kept.length) return mask(kept).trimEnd()
    return `${mask(kept).slice(0, -OVERLAP_CHARS)}\n…（共 ${total} 个字符，后面的已丢弃；要看全请重定向到文件）`
  }
}

function defaultShell(): string {
  if (process.platform === 'win32') return process.env.ComSpec ?? 'cmd.exe'
  return existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh'
}

/** Windows' shells write in the system's code page unless told otherwise. */
function inUtf8(command: string, shell: string): string {
  if (/(?:^|[\\/])cmd(?:\.exe)?$/i.test(shell)) return `chcp 65001>nul & ${command}`
  if (/(?:^|[\\/])powershell(?:\.exe)?$/i.test(shell))
    return `[Console]::OutputEncoding=[Text.Encoding]::UTF8; ${command}`
  return command
}

const withoutNul = (most: number) =>
  z
    .string()
    .trim()
    .min(1)
    .max(most)
    .regex(/^[^\0]*$/, '不能含空字符')

export const executeCommand = defineTool({
  name: 'execute_command',
  category: 'shell',
  description: '在 baibao 所在的机器上执行 shell 命令；命令结束时，它留在后台的进程也会结束',
  effect: 'destructive',
  role: 'owner',
  traits: ['locked'],
  needs: { realAccount: true },
  timeoutMs: LONGEST_RUN + 10 * SECOND,
  input: z.object({
    command: withoutNul(8000),
    cwd: withoutNul(1000).optional().describe('默认 data/files'),
    timeout: z
      .number()
      .positive()
      .max(LONGEST_RUN)
      .default(30 * SECOND)
      .describe('毫秒'),
    shell: withoutNul(500).optional(),
  }),
  summary: ({ command, cwd, shell }, { quote }) =>
    `在我所在的机器上${cwd ? `的${quote(cwd)}里` : ''}${shell ? `用${quote(shell)}` : ''}执行命令${quote(command)}`,
  async run({ command, cwd = '.', timeout, shell = defaultShell() }, { scope, signal }) {
    const { files } = scope.use(folders)
    mkdirSync(files, { recursive: true })
    const folder = resolve(files, cwd)
    if (!existsSync(folder) || !statSync(folder).isDirectory())
      throw new Failure('param', `cwd：没有 ${folder} 这个目录`)

    const { open, mask } = sortEnvironment(scope)
    const child = new Child(inUtf8(command, shell), [], {
      cwd: folder,
      env: open,
      shell,
      stdio: ['ignore', 'pipe', 'pipe'],
    })
    const readers = [capture(child.process.stdout, mask), capture(child.process.stderr, mask)]
    const kill = () => child.kill()
    let hasOverrun = false
    const timer = setTimeout(() => {
      hasOverrun = true
      kill()
    }, timeout)
    signal.addEventListener('abort', kill)
    const ended = await child.ended
    clearTimeout(timer)
    signal.removeEventListener('abort', kill)
    signal.throwIfAborted()

    if (ended.error) throw new Failure('param', `启动不了 ${shell}：${ended.error.message}`)
    const [stdout, stderr] = readers.map((read) => read())
    if (ended.code === 0 && !hasOverrun) return { exit_code: 0, stdout, stderr }
    const output = [stdout && `\nstdout:\n${stdout}`, stderr && `\nstderr:\n${stderr}`].join('')
    if (!hasOverrun)
      throw new Failure(
        'service',
        `命令失败，${ended.signal ? `被 ${ended.signal} 终止` : `退出码 ${ended.code}`}${output}`,
      )
    throw new Failure('timeout', `命令在 ${timeout} 毫秒内没有结束，已连同子进程一起终止${output}`, {
      hint: '它可能已经做了一部分，先查看再决定是否加大 timeout（毫秒）重来',
      outcomeUnknown: true,
    })
  },
  afterword: false,
})
