import { scanCatalog } from '../../src/host/catalog/scan.ts'
import { Registry } from '../../src/runtime/registry.ts'
import { likelyMatches } from '../../src/runtime/search/search.ts'
import { ToolIndex } from '../../src/runtime/search/tool-index.ts'
import { percentile, timeEach } from '../support/measure.ts'
import { plainBm25, substringRule } from '../support/search-baselines.ts'
import { externalTool, readSet, serves } from '../support/search-sets.ts'

// Every set is model-labelled. Only totals are printed, so that nobody learns the held-out sets' misses.

const TARGETS = { 1: 75, 3: 90, 5: 95 }
const OFFERED = 3

const SERVICES = 'crm erp wiki shop cloud forum helpdesk billing analytics studio'.split(' ')
const VERBS = 'get list search create update delete export archive share count'.split(' ')
const NOUNS = 'user group message file report project comment label webhook dashboard'.split(' ')

/** A thousand tools that use the same common words as the real ones. */
const crowd = SERVICES.flatMap((service) =>
  VERBS.flatMap((verb) =>
    NOUNS.map((noun) => ({
      name: `mcp__${service}__${verb}_${noun}`,
      description: `${verb} a ${noun} in the ${service} workspace by its id or name, and return its details`,
    })),
  ),
)

function setUp(catalog, added = []) {
  const registry = new Registry(catalog)
  for (const tool of added) registry.add(externalTool(tool), {})
  const index = new ToolIndex(registry)
  const search = (query) => index.search(query).map(({ entry }) => entry)
  return { index, rankers: [search, plainBm25(registry.entries), substringRule(registry.entries)] }
}

const percent = (items, holds) => (100 * items.filter(holds).length) / items.length

function accuracy(label, { rankers }, requests, targets = {}) {
  const places = rankers.map((rank) => requests.map((it) => rank(it.query).findIndex((entry) => serves(entry, it))))
  return [1, 3, 5].map((top) => {
    const [value, bm25, substring] = places.map((found) => percent(found, (place) => place >= 0 && place < top))
    const baseline = `BM25 ${bm25.toFixed(1)}, LenBot's rule ${substring.toFixed(1)}`
    return { name: `${label} (${requests.length}): top ${top}`, value, unit: '%', baseline, atLeast: targets[top] }
  })
}

async function latency(label, { index }, requests) {
  const samples = await timeEach(requests.length, (at) => index.search(requests[at].query))
  return { name: `Search ${label}, p95`, value: percentile(samples, 0.95), unit: 'ms', atMost: 2 }
}

export default async function run() {
  const catalog = await scanCatalog()
  const [heldOut, tuning, external, smallTalk] = ['held-out', 'tuning', 'external', 'small-talk'].map(readSet)
  const [builtin, extended, crowded] = [[], external, [...external, ...crowd]].map((added) => setUp(catalog, added))
  const [firstSearch] = await timeEach(1, () => builtin.index.search('禁言'))
  const forExternal = external
    .filter(({ held_out }) => held_out)
    .flatMap(({ name, queries }) => queries.map((query) => ({ query, accept: [name] })))
  const talk = smallTalk.filter(({ held_out }) => held_out)
  const offered = ({ query }) => likelyMatches(builtin.index.search(query).slice(0, OFFERED))
  return [
    ...accuracy('Held-out requests', builtin, heldOut, TARGETS),
    ...accuracy('Tuning requests', builtin, tuning),
    ...accuracy('Held-out requests, 1,000 other tools', crowded, heldOut),
    ...accuracy('Tools without keywords', extended, forExternal),
    ...accuracy('Tools without keywords, 1,000 others', crowded, forExternal),
    {
      name: `Small talk that gets a signature (${talk.length})`,
      value: percent(talk, (message) => offered(message).length > 0),
      unit: '%',
    },
    {
      name: 'Held-out requests that get a right signature',
      value: percent(heldOut, (request) => offered(request).some(({ entry }) => serves(entry, request))),
      unit: '%',
    },
    await latency('of the built-in tools', builtin, heldOut),
    await latency('with 1,000 more', crowded, heldOut),
    { name: 'First search, which loads the index', value: firstSearch, unit: 'ms' },
  ]
}
