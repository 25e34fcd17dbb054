import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { siteOf } from '../../src/extract/html/links.ts'

/** A page of opendatalab/magic-html's benchmark (Apache-2.0), with the main text as its authors labelled it. */
export interface SavedPage {
  kind: 'article' | 'forum'
  chinese: boolean
  url: string
  text: string
  html: string
}

const PAGES_FILE = new URL('../../../shared/pages/pages.jsonl.gz', import.meta.url)

export function loadPages(): SavedPage[] | undefined {
  if (!existsSync(PAGES_FILE)) return undefined
  const lines = gunzipSync(readFileSync(PAGES_FILE)).toString().split('\n')
  return lines.filter(Boolean).map((line) => JSON.parse(line))
}

/** A third of the sites, chosen by a hash of the domain, is only ever scored as a whole. Never tune on them. */
export function isHeldOut({ url }: SavedPage): boolean {
  return (
    createHash('sha256')
      .update(siteOf(new URL(url)))
      .digest()
      .readUInt8(0) %
      3 ===
    0
  )
}

function fourGrams(text: string): Map<string, number> {
  const withoutTargets = text.replace(/\]\([^)]*\)/g, ']')
  const letters =
    withoutTargets
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{N}]/gu) ?? []
  const counts = new Map<string, number>()
  for (let start = 0; start + 4 <= letters.length; start++) {
    const gram = letters.slice(start, start + 4).join('')
    counts.set(gram, (counts.get(gram) ?? 0) + 1)
  }
  return counts
}

/** Agreement over 4-grams of letters and digits, so that neither layout nor word splitting counts. */
export function compareTexts(found: string, wanted: string) {
  const [ours, theirs] = [fourGrams(found), fourGrams(wanted)]
  const total = (counts: Map<string, number>) => [...counts.values()].reduce((sum, count) => sum + count, 0)
  const shared = [...ours].reduce((sum, [gram, count]) => sum + Math.min(count, theirs.get(gram) ?? 0), 0)
  if (shared === 0) return { precision: 0, recall: 0, f1: 0 }
  const [precision, recall] = [shared / total(ours), shared / total(theirs)]
  return { precision, recall, f1: (2 * precision * recall) / (precision + recall) }
}
