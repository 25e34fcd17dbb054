import { configuration } from '../core/config.ts'
import type { Failure } from '../core/failure.ts'
import { sharedService } from '../core/scope.ts'

export interface ServiceOutcome {
  /** Absent if the last use succeeded. */
  failure: Failure | undefined
  /** How many uses in a row have failed. */
  failures: number
  time: number
}

/** How the last use of each outside service went, by the name that an operator knows it under. */
export const serviceOutcomes = sharedService('service outcomes', (scope) => {
  const all = new Map<string, ServiceOutcome>()
  // A change of settings may have been the remedy.
  scope.onClose(scope.use(configuration).changed.on(() => all.clear()))
  return {
    all: all as ReadonlyMap<string, ServiceOutcome>,
    note(name: string, failure?: Failure): void {
      all.set(name, { failure, failures: failure ? (all.get(name)?.failures ?? 0) + 1 : 0, time: Date.now() })
    },
  }
})

/** The services that an operator sets up. The rest are public ones, which go by their own names. */
export const SEARCH = '搜索网页'
export const READER = '读取网页'
export const WEBHOOK = '告警的 webhook'
