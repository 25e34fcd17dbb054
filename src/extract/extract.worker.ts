import { parentPort } from 'node:worker_threads'
import { Failure } from '../core/failure.ts'
import { extractText } from './formats.ts'
import type { Job, Reply } from './jobs.ts'
import { readPdf } from './pdf.ts'

// Lacking this class, PDF.js inflates into one buffer of its own, which goes back to the system when the worker ends. With
// it, a compression bomb leaves its small chunks in the allocator, and the process never shrinks again.
Reflect.deleteProperty(globalThis, 'DecompressionStream')

async function answer({ task, source }: Job): Promise<Reply> {
  try {
    if (task === 'docxText') return { result: await (await import('./docx.ts')).readDocx(source.bytes) }
    return { result: task === 'extract' ? await extractText(source) : (await readPdf(source.bytes)).pages }
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    return { failure: { kind: error.kind, message: error.message, hint: error.hint } }
  }
}

parentPort?.on('message', async (job: Job) => parentPort?.postMessage(await answer(job)))
