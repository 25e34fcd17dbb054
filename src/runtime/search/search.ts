import { setTimeout as delay } from 'node:timers/promises'
import type { Scope } from '../../core/scope.ts'
import { qqAccount } from '../../qq/account.ts'
import { searchesByMeaning } from '../../retrieval/meaning.ts'
import type { Caller } from '../caller.ts'
import type { NamedTool } from '../catalog.ts'
import type { Pipeline } from '../pipeline.ts'
import type { Match } from './ranking.ts'
import { toolIndex } from './tool-index.ts'

const IDENTIFYING_PATIENCE_MS = 500
/** A runner-up is likely only if it scores this share of the best. */
const CLOSE_ENOUGH = 0.45

export type Found = NamedTool & Match

/** Every registered tool that bears on a request, best first: by words and, where a model is set, by meaning. */
export async function rankAll(scope: Scope, query: string): Promise<Match[]> {
  const matches = scope.use(toolIndex).search(query)
  const isNamed = matches[0]?.score === Number.POSITIVE_INFINITY
  if (isNamed || !query.trim() || !searchesByMeaning(scope)) return matches
  return (await import('./by-meaning.ts')).withMeaning(scope, query, matches)
}

/** The best tools for a request among those that the caller can really use. `byWordsAlone` waits for no model. */
export async function searchTools(
  pipeline: Pipeline,
  caller: Caller,
  query: string,
  limit: number,
  { byWordsAlone = false } = {},
): Promise<Found[]> {
  const { scope } = pipeline
  await glimpseImplementation(scope)
  const found: Found[] = []
  for (const match of byWordsAlone ? scope.use(toolIndex).search(query) : await rankAll(scope, query)) {
    if (found.length >= limit) break
    const tool = pipeline.registry.namedTools(match.entry).find((named) => !pipeline.policy.obstacle(named, caller))
    if (tool) found.push({ ...match, ...tool })
  }
  return found
}

/** Of some matches, best first, those that a message is likely to need. Small talk needs none. */
export function likelyMatches<Item extends Match>(matches: Item[]): Item[] {
  const [best] = matches
  return best?.isConfident ? matches.filter(({ score }) => score >= best.score * CLOSE_ENOUGH) : []
}

/** Lets the policy leave out what the implementation lacks, if it answers promptly. */
export async function glimpseImplementation(scope: Scope): Promise<void> {
  const client = scope.find(qqAccount)
  if (!client || client.knownImplementation || client.connection.isAssumed) return
  await Promise.race([
    client.implementation().catch(() => {}),
    delay(IDENTIFYING_PATIENCE_MS, undefined, { ref: false }),
  ])
}
