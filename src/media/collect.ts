import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { MEGABYTE } from '../core/size.ts'

const COLLECT_EVERY = 2 * MEGABYTE

let collect: ((options: { type: 'minor' }) => void) | undefined

function exposeCollector() {
  setFlagsFromString('--expose-gc')
  const collector = runInNewContext('globalThis.gc')
  setFlagsFromString('--no-expose-gc')
  return collector
}

/**
 * Passes a transfer along, and frees the pieces that have been used. They lie outside V8's heap, so on its own
 * Node 24 lets over 100 MB of them pile up.
 */
export async function* collecting(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let passed = 0
  for await (const chunk of chunks) {
    yield chunk
    passed += chunk.length
    if (passed < COLLECT_EVERY) continue
    passed = 0
    collect ??= exposeCollector()
    collect?.({ type: 'minor' })
  }
}
