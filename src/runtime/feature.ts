import type { Settings } from '../core/config.ts'
import type { Scope } from '../core/scope.ts'
import type { Preset } from '../llm/protocol.ts'
import type { Check } from './finding.ts'

/** Starts something in a scope, and leaves its undoing with `scope.onClose`. */
type Start = (scope: Scope) => unknown

/**
 * The phases of start-up, in order. Closing runs them backwards. Within one phase, no feature may rely on another
 * having started.
 */
export interface Phases {
  /** In the root scope, for every command that has a home. The phases below are for `baibao start` alone. */
  home?: Start
  /** In the root scope, before any account starts. */
  host?: Start
  /** In each account's scope, as are those below. It stores events, so that every later listener finds them stored. */
  record?: Start
  /** Whatever a turn may need. It closes only after the last turn has ended. */
  account?: Start
  /** Begins to answer people. */
  door?: Start
  /** Work that starts by itself. It stops before the door closes, so it never wakes a chat that is closing. */
  background?: Start
}

export interface Playground {
  root: Scope
  /** The simulated group. A real one may have the same number. */
  group: number
  /** The real group that it imitates. */
  likeGroup: number | undefined
}

/**
 * What a folder adds to baibao besides its tools, which the build finds by their file names. Every command loads
 * every `feature.ts`, so it imports little more than its settings, and leaves the rest to `import()`.
 */
export interface Feature<Routes = unknown> {
  /** Its share of `config.yaml`. A function is given all the features. */
  settings?: Settings | Settings[] | ((features: readonly Feature[]) => Settings)
  /** Kinds of connection that it adds to `models.providers`. */
  providers?: Preset[]
  start?: Phases
  /** Gives the playground's account its own copy of a shared service that goes by the real groups' settings. */
  playground?(account: Scope, playground: Playground): unknown
  /** Its part of the panel's API, by method and path. It is loaded on the panel's first visit. */
  routes?(): Promise<Routes>
  /** Its part of `baibao doctor`. */
  doctor?(): Promise<Check>
}

export function defineFeature<Routes>(feature: Feature<Routes>): Feature<Routes> {
  return feature
}
