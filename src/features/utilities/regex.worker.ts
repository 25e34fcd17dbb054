import { parentPort, workerData } from 'node:worker_threads'
import { toFailure } from '../../core/failure.ts'
import { applyRegex, type RegexJob } from './regex-work.ts'

try {
  parentPort?.postMessage({
    value: applyRegex(workerData as RegexJob, { steps: 5_000_000, milliseconds: 2000, mayBacktrack: true }),
  })
} catch (error) {
  const { kind, message, hint } = toFailure(error)
  parentPort?.postMessage({ failure: { kind, message, hint } })
}
