import type { Undo } from './caller.ts'
import { failuresIn } from './fields/batch.ts'

/** What to tell someone whose undo returned `result`, which for a batch may be a partial success. */
export function undoReport({ label }: Undo, result: unknown): string {
  const failures = failuresIn(result).map((line) => line.replace(/\[失败:\w+\] /, ''))
  return failures.length === 0
    ? `已撤销：${label}`
    : [`“${label}”只撤销了一部分，这些没有成功：`, ...failures].join('\n')
}
