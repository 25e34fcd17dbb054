import { Failure } from '../core/failure.ts'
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

/** For a folder of the operator's files: how many it holds, or what is wrong with them. Nothing if it is empty. */
export function countFiles(subject: string, count: number, problems: string[]): Finding[] {
  if (problems.length > 0)
    return [{ status: 'fail', subject, detail: String(new Failure('config', problems.join('\n'))) }]
  return count > 0 ? [{ status: 'pass', subject, detail: `共 ${count} 份` }] : []
}

/** For `--online`: asks an outside service something that is sure to have an answer. */
export function probeService(subject: string, ask: () => Promise<unknown>): Promise<Finding> {
  return attempt(subject, async () => {
    if ([(await ask()) ?? []].flat().length > 0) return '可用'
    throw new Failure('service', '问了一个肯定有答案的问题，回答却是空的')
  })
}
