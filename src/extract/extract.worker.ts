import { parentPort } from 'node:worker_threads'
import { Failure } from '../core/failure.ts'
import { contentOf, sheetsOf } from './formats.ts'
import type { Job, Reply } from './jobs.ts'

// Lacking this class, PDF.js inflates into one buffer of its own, which goes back to the system when the worker ends. With
// it, a compression bomb leaves its small chunks in the allocator, and the process never shrinks again.
Reflect.deleteProperty(globalThis, 'DecompressionStream')

async function answer({ task, source, pages = [] }: Job): Promise<Reply> {
  try {
    if (task === 'pictures')
      return { result: await (await import('./page-pictures.ts')).drawPages(source.bytes, pages) }
    return { result: task === 'sheets' ? await sheetsOf(source) : await contentOf(source) }
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    return { failure: { kind: error.kind, message: error.message, hint: error.hint } }
  }
}

parentPort?.on('message', async (job: Job) => parentPort?.postMessage(await answer(job)))
