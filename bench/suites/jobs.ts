import { scanCatalog } from '../../src/host/catalog/scan.ts'
import { bulk, files, lookUps, moderation } from '../jobs/group-jobs.ts'
import { history, remindersAndMemory, web } from '../jobs/personal-jobs.ts'
import { runJobs } from '../jobs/stage.ts'
import { baibao, listEverything, loadBySearch } from '../jobs/ways.ts'

// Twenty jobs through the real host, in groups of 200. The model is scripted: it calls only tools that its request shows,
// searches for the rest, and takes ids and facts from real results. Every job checks its outcome. Tokens are o200k's.
//
// Both baselines are baibao itself with one thing changed, so they keep its short descriptions, its names in place of
// ids, its batch parameters and its trimmed history. They lack `run_script`, and make a step's calls in parallel.
//
// Listing everything (chatai-plugin's way): each usable tool is in every request, under one name. A tool that is one OneBot
// read answers with that reply's `data`, and any other with its value, as JSON without indentation or an envelope.
//
// Loading by search (LenBot's way): six tools are always there. A search matches a substring, and its five best hits join
// the tool array, in catalog order, for as long as the conversation lasts. The model always picks a word that finds its
// tool, and results are rendered as baibao renders them.

const JOBS = [...moderation, ...lookUps, ...history, ...remindersAndMemory, ...web, ...files, ...bulk]

const sum = (counts, key) => counts.reduce((total, count) => total + count[key], 0)
const shown = (value) => value.toLocaleString('en-US')

async function compare(catalog, options) {
  const counts = []
  for (const way of [baibao, listEverything, loadBySearch]) counts.push(await runJobs(JOBS, way, catalog, options))
  return counts
}

function totals(label, [ours, listing, loading], hasTargets) {
  const total = (name, key, unit) => ({
    name: `${label}: ${name}`,
    value: sum(ours, key),
    unit,
    baseline: `listing everything ${shown(sum(listing, key))}; loading by search ${shown(sum(loading, key))}`,
  })
  const share = (name, key, theirs, atMost) => ({
    name: `${label}: ${name}`,
    value: (100 * sum(ours, key)) / sum(theirs, key),
    unit: '%',
    atMost: hasTargets ? atMost : undefined,
  })
  const level = (theirs) => ours.filter(({ requests }, index) => requests <= theirs[index].requests).length
  return [
    total('model requests', 'requests', ''),
    total('input tokens', 'input', 'tokens'),
    total('uncached tokens', 'uncached', 'tokens'),
    share('input tokens, as a share of listing everything', 'input', listing, 10),
    share('uncached tokens, as a share of loading by search', 'uncached', loading, 50),
    {
      name: `${label}: jobs in no more requests than listing everything`,
      value: level(listing),
      unit: `of ${JOBS.length}`,
      baseline: `loading by search ${loading.filter(({ requests }, index) => requests <= listing[index].requests).length}`,
      atLeast: hasTargets ? 18 : undefined,
    },
  ]
}

export default async function jobs() {
  const catalog = await scanCatalog()
  const apart = await compare(catalog, { inOneConversation: false })
  const together = await compare(catalog, { inOneConversation: true })
  const describe = ({ requests, input, uncached }) => `${shown(input)} in ${requests}, ${shown(uncached)} uncached`
  const [ours, listing, loading] = apart
  return [
    ...totals('20 conversations', apart, true),
    ...totals('All in one conversation', together, false),
    ...JOBS.map(({ name }, index) => ({
      name,
      value: ours[index].input,
      unit: `tokens in ${ours[index].requests} requests, ${shown(ours[index].uncached)} uncached${ours[index].searched ? ', with a search' : ''}`,
      baseline: `listing ${describe(listing[index])}; loading ${describe(loading[index])}`,
    })),
  ]
}
