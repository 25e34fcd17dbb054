import { readFileSync } from 'node:fs'
import { Scope } from '../../src/core/scope.ts'
import { messageCorpus } from '../../src/history/corpus.ts'
import { historyWriter } from '../../src/history/writer.ts'
import { openAccount } from '../../src/host/account.ts'
import { openHome } from '../../src/host/home.ts'
import { qqAccount } from '../../src/qq/account.ts'
import { groupChat } from '../../src/qq/chat.ts'
import { textSegment } from '../../src/qq/segments.ts'
import { rankByWords } from '../../src/retrieval/ranking.ts'
import { embedded } from '../../src/retrieval/vectors/embedded.ts'
import { pipeline } from '../../src/runtime/pipeline.ts'
import { registry } from '../../src/runtime/registry.ts'
import { toolTexts } from '../../src/runtime/search/by-meaning.ts'
import { rankAll } from '../../src/runtime/search/search.ts'
import { toolIndex } from '../../src/runtime/search/tool-index.ts'
import { catalog } from '../../test/support/catalog.ts'
import { openHome as makeHome } from '../support/home.ts'
import { externalTool, readSet, serves } from '../support/search-sets.ts'

// npm run bench -- meaning --embeddings http://127.0.0.1:8080/v1 [--embedding-model NAME]
// Every set is model-labelled. Only totals are printed, so that nobody learns the held-out sets' misses.

const GROUPS = [300001, 300002]
const OWNER = { via: 'cli', role: 'owner' }
const TOP = 5
const TARGET = 85

async function percent(items, holds) {
  let count = 0
  for (const item of items) count += Number(await holds(item))
  return (100 * count) / items.length
}

async function figure(name, items, isFound, isFoundByWords, atLeast) {
  const [value, byWords] = [await percent(items, isFound), await percent(items, isFoundByWords)]
  const baseline = `words alone ${byWords.toFixed(1)}`
  return { name: `${name} (${items.length}): top ${TOP}`, value, unit: '%', baseline, atLeast }
}

/** Three questions in four share no word with their answer. Where small talk answers one too, that counts as a miss. */
async function messages(account, group_id, smallTalk, [target, exactTarget] = []) {
  const labelled = readFileSync(new URL('../data/meaning-messages.jsonl', import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const all = [...labelled, ...smallTalk.map(({ query }) => ({ text: query }))]
  for (const [index, { text }] of all.entries()) {
    const sender = { userId: 20003, nickname: '群友', card: '', role: 'member' }
    const message = { id: group_id * 1000 + index, sequence: index, time: new Date(), segments: [textSegment(text)] }
    account.use(historyWriter).add({ ...message, chat: groupChat(group_id), sender })
  }
  account.use(historyWriter).flush()
  await account.use(embedded).catchUp(messageCorpus(account))

  const isFound = async ({ question, text }) => {
    const found = await account.use(pipeline).run('recall_chat', { group_id, query: question, limit: TOP }, OWNER)
    return found.messages.some((message) => message.text === text)
  }
  const isFoundByWords = (asked) =>
    rankByWords(all, ({ text }) => text, asked.question)
      .slice(0, TOP)
      .some(({ item, score }) => item === asked && score > 0)
  const [heldOut, tuning] = [true, undefined].map((part) =>
    labelled.filter((it) => it.question && it.held_out === part),
  )
  const exact = (questions) => questions.filter((it) => it.exact)
  return [
    await figure(`Held-out questions about ${all.length} messages`, heldOut, isFound, isFoundByWords, target),
    await figure('Held-out names and numbers among them', exact(heldOut), isFound, isFoundByWords, exactTarget),
    await figure(`Tuning questions about ${all.length} messages`, tuning, isFound, isFoundByWords),
    await figure('Tuning names and numbers among them', exact(tuning), isFound, isFoundByWords),
  ]
}

async function tools(account) {
  const external = readSet('external')
  for (const tool of external) account.use(registry).add(externalTool(tool), {})
  await account.use(embedded).catchUp(account.use(toolTexts).corpus)
  const rankers = [(query) => rankAll(account, query), (query) => account.use(toolIndex).search(query)].map(
    (rank) => async (request) => (await rank(request.query)).slice(0, TOP).some(({ entry }) => serves(entry, request)),
  )
  const [heldOut, tuning] = [true, undefined].map((part) =>
    external
      .filter(({ held_out }) => held_out === part)
      .flatMap(({ name, queries }) => queries.map((query) => ({ query, accept: [name] }))),
  )
  const sample = readSet('tuning').filter((_, index) => index % 5 === 0)
  return [
    await figure('Held-out requests for tools without keywords', heldOut, ...rankers, TARGET),
    await figure('Tuning requests for tools without keywords', tuning, ...rankers),
    await figure('Held-out requests for built-in tools, beside those', readSet('held-out'), ...rankers),
    await figure('Tuning requests for built-in tools', sample, ...rankers),
  ]
}

export default async function run({ embeddings, 'embedding-model': model = 'default' }) {
  if (!embeddings) {
    console.log('\nThe suite "meaning" needs --embeddings, the base URL of an OpenAI-style embedding server.')
    return []
  }
  const models = { providers: { local: { protocol: 'openai', base_url: embeddings } }, embedding: [`local/${model}`] }
  const { sim, home, close } = await makeHome({
    owner: 20001,
    groups: GROUPS,
    configure: (settings) => ({ ...settings, models }),
  })
  const root = await openHome(new Scope(), home, catalog)
  const account = openAccount(root, { connection: sim.connection, writeAudit() {} })
  try {
    await account.use(qqAccount).selfId()
    const smallTalk = readSet('small-talk')
    return [
      ...(await messages(account, GROUPS[0], smallTalk.slice(0, 100), [TARGET, 100])),
      ...(await messages(account, GROUPS[1], smallTalk)),
      ...(await tools(account)),
    ]
  } finally {
    await root.close()
    await close()
  }
}
