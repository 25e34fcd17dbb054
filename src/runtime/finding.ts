import { commandFailure } from '../core/file-access.ts'
import type { Scope } from '../core/scope.ts'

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
  /** The home's `baibao start`, if one is running. */
  host?: { ask<Reply>(operation: string, request: object): Promise<Reply> }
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
