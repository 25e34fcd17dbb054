import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Scope } from '../../src/core/scope.ts'
import { openAccount } from '../../src/host/account.ts'
import { scanCatalog } from '../../src/host/catalog/scan.ts'
import { openHome } from '../../src/host/home.ts'
import { pipeline } from '../../src/runtime/pipeline.ts'
import { percentile, timeEach } from '../support/measure.ts'
import { COUNT, fillGraph, fillMemories, personOf, random, words } from '../support/records.ts'

const member = (userId) => ({ via: 'chat', userId, chat: { type: 'group', id: 300001 } })

export default async function run() {
  const home = mkdtempSync(join(tmpdir(), 'baibao-bench-'))
  const root = await openHome(new Scope(), home, await scanCatalog())
  const account = openAccount(root, { writeAudit() {} })
  fillMemories(account)
  fillGraph(account)

  const p95 = async (call) => {
    const samples = await timeEach(300, async () => {
      const outcome = await account.use(pipeline).call(...call())
      if (!outcome.ok) throw outcome.failure
    })
    return percentile(samples, 0.95)
  }
  const search = (person) => () => ['search_user_memory', { query: words(1 + random(3)).join(' ') }, member(person())]
  const subgraph = () => ['kg_query_subgraph', { entity_id: `e${1 + random(COUNT)}`, depth: 3 }, member(20_000)]
  const figures = [
    { name: 'Search in 100,000 memories, a typical person, p95', value: await p95(search(() => personOf(1))) },
    { name: 'The same, for a person with 50,000 of them', value: await p95(search(() => 20_000)) },
    { name: 'Depth-3 subgraph in 100,000 entities, p95', value: await p95(subgraph) },
  ]
  await root.close()
  rmSync(home, { recursive: true })
  return figures.map((figure) => ({ ...figure, unit: 'ms', atMost: 10 }))
}
