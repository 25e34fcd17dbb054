import type { Scope } from '../../core/scope.ts'
import { commandFailure } from '../file-access.ts'

/** A `note` is something optional that is not set up. Only `fail` changes the exit code. */
export interface Finding {
  status: 'pass' | 'fail' | 'note'
  subject: string
  detail: string
}

export interface Examination {
  root: Scope
  account: Scope
  /** Whether services that the operator did not configure may be contacted. */
  online: boolean
}

export type Check = (examination: Examination) => Promise<Finding[]>

/** Passes with what `probe` returns, or fails with the cause and the fix that it throws. */
export async function attempt(subject: string, probe: () => string | Promise<string>): Promise<Finding> {
  try {
    return { status: 'pass', subject, detail: await probe() }
  } catch (error) {
    return { status: 'fail', subject, detail: String(commandFailure(error)) }
  }
}
