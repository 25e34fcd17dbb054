import { setTimeout as delay } from 'node:timers/promises'
import { MEGABYTE } from '../../../core/size.ts'
import type { Chunks } from '../../../media/context.ts'
import { unlessAborted } from '../../../net/abort.ts'
import { WORKSPACE } from './runner.ts'
import { GuestFailure, type Sandbox } from './sandbox.ts'

const KEPT_BYTES_EACH_END = 6000
const MOST_OUTPUT = 16 * MEGABYTE
/** How long to wait for output after a command exits: a background process may keep the pipe open for ever. */
const DRAIN_MS = 2000

const ENVIRONMENT = {
  PATH: `${WORKSPACE}/.local/bin:/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/opt/bin`,
  HOME: WORKSPACE,
  XDG_CACHE_HOME: '/tmp/cache',
  LANG: 'C.UTF-8',
}

export interface CommandOptions {
  /** Passed to the script as `$1` and so on, so that a file name never needs shell quoting. */
  args?: string[]
  input?: Chunks
  env?: Record<string, string>
  /** Kills the command. */
  signal?: AbortSignal
}

export interface CommandResult {
  /** Absent if the command had to be killed. */
  code: number | undefined
  /** Standard output and errors together. The middle of a long one is left out. */
  output: string
}

/** Starts a bash script, and returns its handle. */
export function startCommand(sandbox: Sandbox, script: string, { args = [], env }: CommandOptions = {}) {
  return sandbox.ask('spawn', ['--norc', '-c', script, 'bash', ...args], WORKSPACE, { ...ENVIRONMENT, ...env })
}

export async function runCommand(sandbox: Sandbox, script: string, options: CommandOptions = {}) {
  const flooded = new AbortController()
  const signal = AbortSignal.any([flooded.signal, ...(options.signal ? [options.signal] : [])])
  const handle = await unlessAborted(startCommand(sandbox, `exec 2>&1; ${script}`, options), signal)
  const excerpt = new Excerpt()
  const reading = (async () => {
    for await (const chunk of sandbox.read(handle)) {
      if (excerpt.add(chunk) > MOST_OUTPUT) return flooded.abort()
    }
  })().catch(() => {})
  const running = async () => {
    await feed(sandbox, handle, options.input ?? [])
    const code = await sandbox.ask('wait', handle)
    await Promise.race([reading, delay(DRAIN_MS, undefined, { ref: false })])
    return code
  }
  try {
    const code = await unlessAborted(running(), signal).catch((error: unknown) => {
      if (!signal.aborted) throw error
      return undefined
    })
    return { code, output: excerpt.text } satisfies CommandResult
  } finally {
    sandbox.release(handle)
  }
}

/** A command as someone typed it. Its output is a real pipe, without which `/dev/stdout` cannot be opened. */
export function runTyped(sandbox: Sandbox, command: string, options: Pick<CommandOptions, 'env' | 'signal'>) {
  return runCommand(sandbox, 'exec < /dev/null > >(cat) 2>&1; exec bash -c "$1"', { ...options, args: [command] })
}

/** For a script of our own, which has no reason to fail. Returns what it printed. */
export async function runOrThrow(sandbox: Sandbox, script: string, options?: CommandOptions): Promise<string> {
  const { code, output } = await runCommand(sandbox, script, options)
  if (code !== 0) throw new GuestFailure(output.trim() || `命令没有完成（${code ?? '被终止'}）`)
  return output
}

async function feed(sandbox: Sandbox, handle: number, input: Chunks): Promise<void> {
  try {
    for await (const chunk of input) await sandbox.write(handle, chunk)
    await sandbox.ask('push', handle, null)
  } catch (error) {
    // It stopped reading, and its exit code will say why.
    if (!(error instanceof GuestFailure)) throw error
  }
}

/** Both ends of an output, in bounded memory. */
class Excerpt {
  #head = Buffer.alloc(0)
  #tail = Buffer.alloc(0)
  #total = 0

  /** Returns how many bytes there have been. */
  add(chunk: Buffer): number {
    const room = KEPT_BYTES_EACH_END - this.#head.length
    this.#head = Buffer.concat([this.#head, chunk.subarray(0, room)])
    this.#tail = Buffer.concat([this.#tail, chunk.subarray(room)]).subarray(-KEPT_BYTES_EACH_END)
    this.#total += chunk.length
    return this.#total
  }

  get text(): string {
    const omitted = this.#total - this.#head.length - this.#tail.length
    const gap = omitted > 0 ? `\n…（中间略去 ${omitted} 字节）…\n` : ''
    return Buffer.concat([this.#head, Buffer.from(gap), this.#tail]).toString()
  }
}
