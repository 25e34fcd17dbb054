import type { Scope } from '../../src/core/scope.ts'
import { memoryCorpus } from '../../src/features/memory/corpus.ts'
import { messageCorpus } from '../../src/history/corpus.ts'
import { historyWriter } from '../../src/history/writer.ts'
import { embedded } from '../../src/retrieval/vectors/embedded.ts'
import type { ModelServer } from './model-server.ts'

/** Words that the scripted model takes to mean the same. */
const SYNONYMS = [/聚餐|搓一顿/, /过敏|起疹子/, /报销|垫的钱/, /犇骉|shipment/]
const DIMENSIONS = 64

/** A text on one of those subjects points its way. Any other gets a direction of its own. */
export function vectorOf(text: string, dimensions = DIMENSIONS): number[] {
  let state = [...text].reduce((hash, character) => Math.imul(hash, 31) + (character.codePointAt(0) ?? 0), 7)
  return Array.from({ length: dimensions }, (_, at) => {
    state = Math.imul(state, 1664525) + 1013904223
    const subject = SYNONYMS[at]
    return subject ? 8 * Number(subject.test(text)) : state / 2 ** 32
  })
}

/** Gives a model server `/embeddings`. `before` may delay a request, or answer in its place. */
export function serveEmbeddings(model: ModelServer) {
  const served = {
    requests: [] as { model: string; input: string[] }[],
    dimensions: DIMENSIONS,
    before: (_input: string[]): { status: number } | undefined | Promise<undefined> => undefined,
  }
  model.endpoints['/v1/embeddings'] = async ({ bytes }) => {
    const request: { model: string; input: string[] } = JSON.parse(String(bytes))
    served.requests.push(request)
    const data = request.input.map((text, index) => ({ index, embedding: vectorOf(text, served.dimensions) }))
    return (await served.before(request.input)) ?? { body: { data } }
  }
  return served
}

/** Embeds the messages and memories now, which the host would do within a second. */
export async function embedNow(account: Scope): Promise<void> {
  account.use(historyWriter).flush()
  await Promise.all([messageCorpus, memoryCorpus].map((of) => account.use(embedded).catchUp(of(account))))
}
