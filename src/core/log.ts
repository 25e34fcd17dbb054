import { Failure } from './failure.ts'
import { sharedService } from './scope.ts'
import { maskSecrets } from './secrets.ts'

const LEVELS = ['debug', 'info', 'warn', 'error'] as const
export type LogLevel = (typeof LEVELS)[number]
export type Logger = Record<LogLevel, (message: string, error?: unknown) => void>

function describe(error: unknown): string {
  if (error instanceof Failure) return error.kind === 'internal' && error.cause ? describe(error.cause) : String(error)
  return error instanceof Error ? (error.stack ?? error.message) : String(error)
}

export function createLogger(write: (line: string) => void, threshold: LogLevel = 'info'): Logger {
  const at = (level: LogLevel) => (message: string, error?: unknown) => {
    if (LEVELS.indexOf(level) < LEVELS.indexOf(threshold)) return
    const text = maskSecrets(error === undefined ? message : `${message}：${describe(error)}`)
    // Continuation lines are indented so that quoted text cannot pass for a log entry.
    write(`${new Date().toISOString()} ${level} ${text.replace(/\r\n?|\n/g, '\n    ')}\n`)
  }
  return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') }
}

/** Logs go to stderr alone: stdout may be carrying MCP, and keeping logs is the process manager's job. */
export const stderrLogger = (): Logger =>
  createLogger((line) => process.stderr.write(line), process.env.BAIBAO_DEBUG ? 'debug' : 'info')

export const logger = sharedService('logger', stderrLogger)
