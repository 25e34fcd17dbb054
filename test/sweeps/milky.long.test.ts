import { expect, test } from 'vitest'
import { qqTools } from '../../scripts/pages/implementations.ts'
import { DIALECTS } from '../../src/qq/milky/dialects.ts'
import { SCHEMAS } from '../../src/qq/simulator/milky/api.ts'
import { speaker } from '../support/app.ts'
import { catalog } from '../support/catalog.ts'
import { outsideWorld } from '../support/outside.ts'
import { PIXEL } from '../support/qq.ts'
import { argumentsFor, furnishedHost, PERSON, sweptTools } from '../support/sweep.ts'

/** The keys that a schema would drop, so that their options would silently take defaults. */
function droppedKeys(sent, read, path = '') {
  if (!sent || typeof sent !== 'object') return []
  return Object.keys(sent).flatMap((key) =>
    key in read ? droppedKeys(sent[key], read[key], `${path}${key}.`) : path + key,
  )
}

function problemsOf({ action, params }, { missing }) {
  const schemas = SCHEMAS.get(action)
  if (!schemas) return [`${action} is no API`]
  if (missing.includes(action)) return []
  const { data = {}, error } = schemas.requestSchema?.safeParse(params) ?? {}
  if (error) return [`${action}: ${error.message}`]
  // The schemas are of 1.2, and a forward's items have had a time since 1.3.
  return droppedKeys(params, data).flatMap((key) => (/messages\.\d+\.time$/.test(key) ? [] : `${action} has no ${key}`))
}

/** It hands on a background task's file, which takes a sandbox to make. */
const NOT_RUN = ['send_file']

/** Calls that succeed only on something that the usual arguments do not give. */
async function specialCalls({ sim, run, heard }) {
  const file = { type: 'file', data: { file: 'base64://aGVsbG8=', name: 'a.txt', file_id: 'private-1' } }
  sim.say({ userId: PERSON, message: [file] })
  await heard()
  await run('save_emoji', { image_url: PIXEL, reason: '开心' })
  return {
    get_private_file_url: { file_id: 'private-1' },
    react: { query: '开心' },
    use_image_preset: { keyword: '手办化', image_urls: [PIXEL] },
  }
}

test.each(DIALECTS)('on $label, every tool that is served runs, with requests that Milky declares', async (dialect) => {
  const outside = await outsideWorld()
  const host = await furnishedHost(dialect.name, { qq: 'milky', config: outside.config })
  outside.serve(host)
  const { fixtures, call } = host
  const special = await specialCalls(host)
  const problems = new Set()
  const outcomes = new Map(qqTools(catalog).map((entry) => [entry.name, []]))
  for (const tool of sweptTools) {
    const { name } = tool.form
    for (const args of [special[name] ?? [], argumentsFor(tool, fixtures)].flat()) {
      const owner = speaker(20001, { message: fixtures.text })
      if (tool.entry.traits.includes('credential')) owner.chat = { type: 'private', id: 20001 }
      const { failure, requests } = await call(name, args, owner)
      outcomes.get(tool.entry.name)?.push(failure)
      if (failure?.kind === 'internal' || /simulator error|不是预期的格式/.test(failure?.message))
        problems.add(`${name}: ${failure.message}`)
      for (const request of requests)
        for (const problem of problemsOf(request, dialect)) problems.add(`${name}: ${problem}`)
    }
  }
  const succeeded = [...outcomes].flatMap(([name, failures]) => (failures.includes(undefined) ? name : []))
  for (const { name, unsupportedOn } of qqTools(catalog)) {
    const isServed = !unsupportedOn.includes(`milky/${dialect.name}`)
    if (isServed === succeeded.includes(name) || NOT_RUN.includes(name)) continue
    problems.add(`${name} ${isServed ? `never succeeded: ${outcomes.get(name)[0]}` : 'is not served, but succeeded'}`)
  }
  console.log(`${dialect.label}: ${succeeded.length} of ${outcomes.size} tools succeeded`)
  expect([...problems]).toEqual([])
  if (dialect.missing.length === 0) expect(succeeded.length).toBeGreaterThanOrEqual(115)
})
