import { type Document, PhraseIndex } from '../../retrieval/phrases/phrase-index.ts'
import { type Request, readRequest } from '../../retrieval/phrases/request.ts'
import { namesOf, type ToolEntry } from '../catalog.ts'

const UNDOING_NAME = /delete|cancel|remove|unload|clear/
const FEW_KEYWORDS = 3
const FACTOR = {
  actsOnQuestion: 0.7,
  readsOnCommand: 0.88,
  undoesUnasked: 0.85,
  doesNotUndo: 0.9,
  rarelySupported: 0.85,
  /** A tool without keywords matches a request in another language only by concepts, so it gets a boost. */
  withoutKeywords: 1.35,
}

export interface Match {
  entry: ToolEntry
  score: number
  /** The match is good enough to offer to someone who did not search. */
  isConfident: boolean
  /** It has more in common with the request than chance would give. */
  isRelated: boolean
}

const toDocument = (entry: ToolEntry): Document => ({
  // An external tool is `mcp__service__tool`, and a request may name either part without the other.
  names: namesOf(entry).flatMap((name) => name.replace(/^mcp__/, '').split('__')),
  descriptions: entry.forms.map(({ description }) => description),
  keywords: entry.keywords,
})

export function indexTools(entries: ToolEntry[], index = new PhraseIndex()): PhraseIndex {
  for (const entry of entries) index.add(toDocument(entry))
  return index
}

/** Best first. `entries` are the index's documents, in order. */
export function rankTools(index: PhraseIndex, entries: ToolEntry[], query: string): Match[] {
  const request = readRequest(query, index)
  const matches = index
    .score(request.terms)
    .map(({ item: document, score: similarity }) => {
      const entry = entries[document] as ToolEntry
      const score = similarity * plausibility(entry, request)
      return { entry, score, isConfident: score >= request.bar, isRelated: score >= request.floor }
    })
    .sort((a, b) => b.score - a.score)
  const rules = request.isStanding && entries.find(({ name }) => name === 'set_rule')
  return rules ? withRunnerUp(matches, rules, request.bar) : matches
}

/** A standing request's words name what is to be done each time, so only its shape shows that it needs a rule. */
function withRunnerUp(matches: Match[], entry: ToolEntry, bar: number): Match[] {
  const own = matches.find((match) => match.entry === entry)
  const score = Math.max(own?.score ?? 0, matches[0]?.score ?? 0, bar)
  const promoted = { entry, score, isConfident: true, isRelated: true }
  if (own && own === matches[0]) return matches.with(0, promoted)
  return [...matches.filter((match) => match !== own), promoted].sort((a, b) => b.score - a.score)
}

/** How far the tool does the kind of thing that was asked for, whatever its subject. */
function plausibility({ name, effect, keywords, isRarelySupported }: ToolEntry, request: Request): number {
  let factor = 1
  if (effect !== 'read' && request.isQuestion) factor *= FACTOR.actsOnQuestion
  if (effect === 'read' && !request.wantsAnswer) factor *= FACTOR.readsOnCommand
  if (UNDOING_NAME.test(name) !== request.undoes) factor *= request.undoes ? FACTOR.doesNotUndo : FACTOR.undoesUnasked
  if (isRarelySupported) factor *= FACTOR.rarelySupported
  if (keywords.length < FEW_KEYWORDS) factor *= FACTOR.withoutKeywords
  return factor
}
