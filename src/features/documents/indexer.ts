import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { extname, join } from 'node:path'
import type { Worker } from 'node:worker_threads'
import { Failure, messageOf } from '../../core/failure.ts'
import { logger } from '../../core/log.ts'
import type { Scope } from '../../core/scope.ts'
import { MEGABYTE } from '../../core/size.ts'
import { MINUTE } from '../../core/time.ts'
import { startWorker } from '../../core/worker.ts'
import { extractor } from '../../extract/extractor.ts'
import { LARGEST_TEXT } from '../../extract/jobs.ts'
import { explainFileError } from '../../files/errors.ts'
import { tooLarge } from '../../media/identify.ts'
import { nameOf, type ShelvedFile } from './shelves.ts'

const TEXT_FORMATS = ['', '.md', '.markdown', '.txt', '.text', '.rst', '.json', '.yaml', '.yml', '.log']
const DOCUMENT_FORMAT = /^\.(pdf|doc[xm]?|xls[xm]?|pp[ts]x?|csv|tsv|html?)$/
const LARGEST_FILE = 64 * MEGABYTE

export type Content = { bytes: Uint8Array; isTable: boolean } | { text: string | string[] } | { problem: string }

/** Removes a document, and puts its replacement there if it has one. */
export interface Change {
  shelf: string
  path: string
  replacement?: { name: string; stamp: string; content: Content }
}

export interface WorkerSetup {
  path: string
  /** Set to 1, it makes the worker drop the document that it is on. */
  stop: Int32Array
}

/** Writes the index from a thread that lives only while there is work, one document at a time. */
export class Indexer {
  readonly #scope: Scope
  readonly #setup: WorkerSetup
  readonly #closing = new AbortController()
  readonly #pending = new Map<string, Promise<void>>()
  #last: Promise<unknown> = Promise.resolve()
  #worker: Worker | undefined

  constructor(scope: Scope, path: string) {
    this.#scope = scope
    this.#setup = { path, stop: new Int32Array(new SharedArrayBuffer(4)) }
    scope.onClose(() => {
      Atomics.store(this.#setup.stop, 0, 1)
      this.#closing.abort(new Failure('service', 'baibao 正在退出'))
      return this.#last
    })
  }

  add(file: ShelvedFile): Promise<void> {
    const { shelf, path, stamp } = file
    return this.#enqueue(`${shelf.key} ${stamp} ${path}`, async () => ({
      shelf: shelf.key,
      path,
      replacement: { name: nameOf(file), stamp, ...(await this.#read(file)) },
    }))
  }

  remove(shelf: string, path: string): Promise<void> {
    return this.#enqueue(`${shelf} gone ${path}`, async () => ({ shelf, path }))
  }

  #enqueue(key: string, prepare: () => Promise<Change>): Promise<void> {
    const queued = this.#pending.get(key)
    if (queued) return queued
    const done = this.#last.then(() => this.#write(prepare)).finally(() => this.#pending.delete(key))
    this.#pending.set(key, done)
    this.#last = done.catch(() => {}).then(() => (this.#pending.size === 0 ? this.#endWorker() : undefined))
    return done
  }

  async #write(prepare: () => Promise<Change>): Promise<void> {
    this.#closing.signal.throwIfAborted()
    const change = await prepare()
    this.#closing.signal.throwIfAborted()
    this.#worker ??= startWorker('knowledge', { workerData: this.#setup }).on('error', () => {
      this.#worker = undefined
    })
    const content = change.replacement?.content
    this.#worker.postMessage(change, content && 'bytes' in content ? [content.bytes.buffer as ArrayBuffer] : [])
    const [fault] = await once(this.#worker, 'message').catch((error: unknown) => [messageOf(error)])
    this.#closing.signal.throwIfAborted()
    if (fault) throw new Failure('service', `没能写入资料索引 ${this.#setup.path}：${fault}`)
  }

  /** It is asked rather than terminated, since it may be inside SQLite. */
  async #endWorker(): Promise<void> {
    const worker = this.#worker
    this.#worker = undefined
    worker?.postMessage('end')
    if (worker) await once(worker, 'exit').catch(() => {})
  }

  async #read(file: ShelvedFile): Promise<{ content: Content; stamp?: '' }> {
    const name = nameOf(file)
    try {
      return { content: await this.#contentOf(file) }
    } catch (error) {
      this.#closing.signal.throwIfAborted()
      const failure = explainFileError(error, '它')
      const problem = `${name} 读不了：${failure instanceof Failure ? failure.explanation : messageOf(failure)}`
      this.#scope.use(logger).warn(`资料 ${problem}`)
      // A file that could not be opened may only be locked for now.
      return failure === error ? { content: { problem } } : { content: { problem }, stamp: '' }
    }
  }

  async #contentOf({ shelf, path, size }: ShelvedFile): Promise<Content> {
    const format = extname(path).toLowerCase()
    if (!TEXT_FORMATS.includes(format) && !DOCUMENT_FORMAT.test(format)) {
      throw new Failure('unsupported', `不支持 ${format} 格式`, { hint: '另存为 txt、PDF、docx、xlsx 或 pptx' })
    }
    if (size > LARGEST_FILE) throw tooLarge('它', LARGEST_FILE)
    const bytes = await readFile(join(shelf.folder, path))
    // A table too long for the reader is indexed as the text that it is.
    const isTable = /^\.[ct]sv$/.test(format) && size > LARGEST_TEXT
    if (isTable || TEXT_FORMATS.includes(format)) {
      // Its memory is handed to the worker, so it must not be a slice of Node's pool.
      return { bytes: bytes.buffer.byteLength === bytes.length ? bytes : new Uint8Array(bytes), isTable }
    }
    const options = { signal: this.#closing.signal, timeoutMs: 2 * MINUTE, handsOver: true }
    const content = await this.#scope.use(extractor).content({ bytes, name: path }, options)
    if ('text' in content) return { text: content.text }
    if (content.pages.some(Boolean)) return { text: content.pages }
    throw new Failure('unsupported', '这份 PDF 没有文字层，可能是扫描件', { hint: '先用 OCR 软件把它转成文字' })
  }
}
