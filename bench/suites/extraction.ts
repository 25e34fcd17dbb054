import { Extractor } from '../../src/extract/extractor.ts'
import { tokens } from '../support/measure.ts'
import { compareTexts, isHeldOut, loadPages, type SavedPage } from '../support/saved-pages.ts'
import { readWithDefuddle, readWithReadability } from '../support/stock-readers.ts'

const WARM_UP_PAGES = 10

const isChinese = (page: SavedPage) => page.chinese
const isChineseForum = (page: SavedPage) => page.chinese && page.kind === 'forum'
const GROUPS = [
  { name: 'Chinese pages', has: isChinese, atLeast: 0.9 },
  { name: 'Chinese forums', has: isChineseForum, atLeast: 0.8 },
  { name: 'other pages', has: (page: SavedPage) => !page.chinese },
]

/** baibao is timed as it is used, from bytes and through its worker. The others are handed a string. */
export default async function extraction() {
  const pages = loadPages()
  if (!pages) {
    console.warn('SKIPPED extraction: ../shared/pages/pages.jsonl.gz is absent (see docs/architecture.md)')
    return []
  }
  const extractor = new Extractor()
  const bytes = new Map(pages.map((page) => [page, new TextEncoder().encode(page.html)]))
  const readers = {
    baibao: async (page) =>
      (await extractor.extract({ bytes: bytes.get(page), contentType: 'text/html; charset=utf-8', url: page.url }))
        .text,
    Readability: (page) => readWithReadability(page.html),
    defuddle: (page) => readWithDefuddle(page.html, page.url),
  }
  const readWithEach = async (page) => {
    const results = {}
    for (const [name, read] of Object.entries(readers)) {
      const started = performance.now()
      const text = await read(page)
      const ms = performance.now() - started
      results[name] = { ms, f1: compareTexts(text, page.text).f1, text }
    }
    return { page, ...results }
  }
  for (const page of pages.slice(0, WARM_UP_PAGES)) await readWithEach(page)
  const rows = []
  for (const page of pages) rows.push(await readWithEach(page))
  await extractor.close()

  const sum = (values) => values.reduce((total, value) => total + value, 0)
  const means = (has, key) => {
    const chosen = rows.filter(({ page }) => has(page))
    const [ours, readability, defuddle] = Object.keys(readers).map(
      (reader) => sum(chosen.map((row) => row[reader][key])) / chosen.length,
    )
    const digits = key === 'ms' ? 1 : 3
    const baseline = `Readability ${readability.toFixed(digits)}, defuddle ${defuddle.toFixed(digits)}`
    return { count: chosen.length, ours, readability, defuddle, baseline }
  }
  const quality = (name, has, atLeast) => {
    const { count, ours, readability, defuddle, baseline } = means(has, 'f1')
    return {
      name: `F1, ${name} (${count})`,
      value: ours,
      unit: '',
      baseline,
      atLeast: atLeast ?? Math.max(readability, defuddle),
    }
  }
  const time = (name, has) => {
    const { ours, readability, baseline } = means(has, 'ms')
    return { name: `Time per page, ${name}`, value: ours, unit: 'ms', baseline, atMost: readability / 2 }
  }
  return [
    ...GROUPS.flatMap(({ name, has, atLeast }) => [
      quality(name, has, atLeast),
      quality(`${name} of held-out sites`, (page) => has(page) && isHeldOut(page), atLeast),
    ]),
    time('Chinese pages', isChinese),
    time('all pages', () => true),
    {
      name: 'Tokens per Chinese page',
      value:
        sum(rows.filter(({ page }) => page.chinese).map(({ baibao }) => tokens(baibao.text))) /
        pages.filter(isChinese).length,
      unit: 'tokens',
      baseline: `the labelled text ${Math.round(sum(pages.filter(isChinese).map(({ text }) => tokens(text))) / pages.filter(isChinese).length)}`,
    },
  ]
}
