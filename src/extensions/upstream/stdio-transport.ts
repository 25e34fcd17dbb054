import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import {
  type JSONRPCMessage,
  parseJSONRPCMessage,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/client'
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio'
import { Child } from '../../core/child.ts'
import { codeOf, Failure, messageOf } from '../../core/failure.ts'
import { splitLines } from '../../core/lines.ts'
import { eachLine, type OutputTail } from '../../core/output-tail.ts'
import { MEGABYTE } from '../../core/size.ts'
import type { TransportSettings } from './settings.ts'

export const MAX_MESSAGE_BYTES = 64 * MEGABYTE
/** Time for a program to save its state before it is killed. One that never answered gets less. */
const GRACE_MS = 1000
const SILENT_GRACE_MS = 100

type Program = Extract<TransportSettings, { type: 'stdio' }>

/** The client's own stdio transport ends only the launcher, and not the server that `npx` or `uvx` started. */
export class StdioTransport implements Transport {
  onclose?: () => void
  onerror?: (error: Error) => void
  onmessage?: (message: JSONRPCMessage) => void
  /** Why the program is gone, once it is. */
  failure: Failure | undefined
  readonly #program: Program
  readonly #cwd: string
  readonly #env: Record<string, string>
  readonly #stderr: OutputTail
  #graceMs = SILENT_GRACE_MS
  #child: Child | undefined

  constructor(program: Program, home: string, stderr: OutputTail) {
    this.#program = program
    this.#cwd = resolve(home, program.cwd ?? '')
    this.#stderr = stderr
    // Windows has one `PATH`, however it is spelt.
    const given = Object.entries(program.env).map(([name, value]) => [name.replace(/^path$/i, 'PATH'), value])
    this.#env = { ...getDefaultEnvironment(), ...Object.fromEntries(given) }
  }

  async start(): Promise<void> {
    if (this.#program.cwd && !existsSync(this.#cwd)) throw new Failure('config', `工作目录 ${this.#cwd} 不存在`)
    const cwd = existsSync(this.#cwd) ? this.#cwd : undefined
    const child = new Child(this.#program.command, this.#program.args, { cwd, env: this.#env })
    this.#child = child
    eachLine(child.process.stderr, (line) => this.#stderr.add(line))
    child.process.stdout?.on(
      'data',
      splitLines(
        MAX_MESSAGE_BYTES,
        (line) => this.#receive(line),
        () => this.#overflow(),
      ),
    )
    const ended = child.ended.then(({ code, signal, error }) => {
      this.failure ??= error
        ? this.#notStarted(error)
        : new Failure('service', `程序退出了（${signal ?? `退出码 ${code}`}）`)
      this.onclose?.()
    })
    await once(child.process, 'spawn').catch(async () => {
      await ended
      throw this.failure
    })
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child?.process.stdin?.write(serializeMessage(message))
  }

  async close(): Promise<void> {
    await this.#child?.stop(this.#graceMs)
  }

  /** Revision 2025-03-26 allows several messages in one array. */
  #receive(line: string): void {
    try {
      for (const item of [JSON.parse(line)].flat()) {
        const message = parseJSONRPCMessage(item)
        this.#graceMs = GRACE_MS
        this.onmessage?.(message)
      }
    } catch {
      // Some servers log to stdout.
    }
  }

  #overflow(): void {
    this.failure = new Failure('limit', '它发来的一条消息超过了 64 MB')
    this.#child?.kill()
  }

  #notStarted(error: Error): Failure {
    const { command, args } = this.#program
    if (codeOf(error) !== 'ENOENT') return new Failure('config', `无法启动 ${command}：${messageOf(error)}`)
    const fix = args.length === 0 && / /.test(command) ? '参数要写在 args 里' : '安装它，或写出完整路径'
    return new Failure('config', `找不到命令 ${command}`, { hint: `${fix}。查找路径（PATH）：${this.#env.PATH}` })
  }
}
