import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { Scope } from '../../src/core/scope.ts'
import { catalogue } from '../../src/features/documents/catalogue.ts'
import { openAccount } from '../../src/host/account.ts'
import { scanCatalog } from '../../src/host/catalog/scan.ts'
import { openHome } from '../../src/host/home.ts'
import { pipeline } from '../../src/runtime/pipeline.ts'
import { chatter } from '../support/chatter.ts'
import { percentile, timeEach } from '../support/measure.ts'

const MEGABYTE = 2 ** 20
const QUERIES = 300
const MEMBER = { via: 'chat', userId: 20003, chat: { type: 'group', id: 300001 } }

const { random, draw, words, sentence } = chatter(7)
const pick = (items) => items[Math.floor(random() * items.length)]
const times = (count, make) => Array.from({ length: count }, make)
const latinWords = times(30_000, (_, index) =>
  times(2 + (index % 7), () => draw([...'etaoinshrdlcumwfgypbvk'])).join(''),
)

const CORPORA = [
  { name: 'Chinese in 200 files', files: 200, word: () => draw(words), line: () => `${sentence()}。` },
  {
    name: 'Latin in one file',
    files: 1,
    word: () => draw(latinWords),
    line: () => `${times(12, () => draw(latinWords)).join(' ')}. `,
  },
]

/** Writes 50 MB, and returns some of its longer sentences. */
function write(folder, { files, word, line }) {
  const samples = []
  mkdirSync(folder, { recursive: true })
  for (let file = 0; file < files; file++) {
    const sections = []
    for (let size = 0; size < (50 * MEGABYTE) / files; size += Buffer.byteLength(sections.at(-1))) {
      const lines = times(30, line)
      if (random() < 0.05) samples.push(lines.find(({ length }) => length > 20) ?? lines[0])
      sections.push(`## ${word()} ${word()}\n\n${lines.join('')}\n\n`)
    }
    writeFileSync(join(folder, `${file}.md`), sections.join(''))
  }
  return samples
}

async function measure(corpus, catalog) {
  const home = mkdtempSync(join(tmpdir(), 'baibao-bench-'))
  const samples = write(join(home, 'data', 'knowledge', '300001'), corpus)
  const root = await openHome(new Scope(), home, catalog)
  const account = openAccount(root, { writeAudit() {} })
  const ask = async (args, caller = MEMBER) => {
    const outcome = await account.use(pipeline).call('knowledge', args, caller)
    if (!outcome.ok) throw outcome.failure
    return outcome.text
  }
  await ask({}, { via: 'cli', role: 'owner' })

  const stalls = monitorEventLoopDelay({ resolution: 5 })
  stalls.enable()
  const [indexing] = await timeEach(1, () => ask({}))
  stalls.disable()

  const keywords = await timeEach(QUERIES, (index) => ask({ query: times(1 + (index % 3), corpus.word).join(' ') }))
  let found = 0
  const sentences = await timeEach(QUERIES, async () => {
    const query = pick(samples).trim()
    found += Number((await ask({ query })).includes(query))
  })
  const { indexFile } = root.use(catalogue)
  await root.close()
  const size = statSync(indexFile).size / MEGABYTE
  rmSync(home, { recursive: true })
  return [
    { name: 'keyword search, p95', value: percentile(keywords, 0.95), unit: 'ms', atMost: 20 },
    { name: 'whole-sentence search, p95', value: percentile(sentences, 0.95), unit: 'ms', atMost: 20 },
    { name: 'sentences found on the first page', value: (100 * found) / QUERIES, unit: '%', atLeast: 95 },
    { name: 'indexing', value: indexing / 1000, unit: 's' },
    { name: 'longest stall while indexing', value: stalls.max / 1e6, unit: 'ms', atMost: 50 },
    { name: 'index size', value: size, unit: 'MB' },
  ].map((figure) => ({ ...figure, name: `50 MB of ${corpus.name}: ${figure.name}` }))
}

export default async function run() {
  const catalog = await scanCatalog()
  const figures = []
  for (const corpus of CORPORA) figures.push(...(await measure(corpus, catalog)))
  return figures
}
