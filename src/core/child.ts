import { type ChildProcess, execFileSync, type SpawnOptions } from 'node:child_process'
import spawn from 'cross-spawn'
import { onExit } from 'signal-exit'

const IS_WINDOWS = process.platform === 'win32'
/** How long output may keep arriving after the exit. A stray descendant could hold the pipes open for ever. */
const DRAIN_MS = 200

/** A child process that takes its descendants with it, and does not outlive this process. */
export class Child {
  readonly process: ChildProcess
  /** Resolves, with how it ended, once its output has been read. Never rejects. */
  readonly ended: Promise<{ code: number | null; signal: string | null; error?: Error }>
  #hasExited = false

  /** On Windows, `npx` finds `npx.cmd`, and its arguments are escaped for it. */
  constructor(command: string, args: string[], options: SpawnOptions) {
    // In its own process group, so that we can signal its descendants: launchers such as npx do not pass signals on.
    this.process = spawn(command, args, { ...options, detached: !IS_WINDOWS, windowsHide: true })
    const child = this.process
    const forget = onExit(() => this.kill())
    child.stdin?.on('error', () => {})
    this.ended = new Promise((resolve) => {
      let error: Error | undefined
      let draining: NodeJS.Timeout | undefined
      child.on('error', (cause) => {
        error ??= cause
      })
      child.once('exit', () => {
        if (!IS_WINDOWS) this.kill()
        this.#hasExited = true
        draining = setTimeout(() => child.stdio.map((stream) => stream?.destroy()), DRAIN_MS)
      })
      child.once('close', (code, signal) => {
        clearTimeout(draining)
        forget()
        resolve({ code, signal, error })
      })
    })
  }

  kill(signal: 'SIGTERM' | 'SIGKILL' = 'SIGKILL'): void {
    const { pid } = this.process
    if (pid === undefined || this.#hasExited) return
    try {
      if (IS_WINDOWS)
        execFileSync('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true })
      else process.kill(-pid, signal)
    } catch {
      // The process has already exited.
    }
  }

  /** Closes its input, then asks it to stop, then ends it, with `graceMs` between the steps. */
  async stop(graceMs: number): Promise<void> {
    this.process.stdin?.end()
    const timers = [setTimeout(() => this.kill('SIGTERM'), graceMs), setTimeout(() => this.kill(), 2 * graceMs)]
    await this.ended
    for (const timer of timers) clearTimeout(timer)
  }
}
