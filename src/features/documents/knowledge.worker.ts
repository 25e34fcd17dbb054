import { parentPort, workerData } from 'node:worker_threads'
import { Failure, messageOf } from '../../core/failure.ts'
import { decodeText } from '../../core/text-file.ts'
import { indexedWords } from '../../retrieval/word-index.ts'
import { documentTag, openIndex, shelfTag } from './index-file.ts'
import type { Change, Content, WorkerSetup } from './indexer.ts'
import { passagesOf } from './passages.ts'

const { path, stop } = workerData as WorkerSetup
const db = openIndex(path)
const isStopped = () => Atomics.load(stop, 0) !== 0

function textOf(content: Content, name: string): { text: string | string[]; problem: string | null } {
  if ('problem' in content) return { text: '', ...content }
  if ('text' in content) return { ...content, problem: null }
  try {
    const text = decodeText(content.bytes, name)
    if (!text.includes('\0')) return { text, problem: null }
    return { text: '', problem: `${name} 不是文本` }
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    return { text: '', problem: error.explanation }
  }
}

function readable(content: Content, name: string): ReturnType<typeof textOf> {
  const { text, problem } = textOf(content, name)
  return { text, problem: problem ?? (typeof text === 'string' && !/\S/.test(text) ? `${name} 里没有文字` : null) }
}

function apply({ shelf, path, replacement }: Change): void {
  const sql = 'SELECT id, stamp FROM documents WHERE shelf = ? AND path = ?'
  const old = db.get<{ id: number; stamp: string }>(sql, shelf, path)
  // Another process got there first.
  if (old?.stamp && old.stamp === replacement?.stamp) return
  if (old) {
    db.run('DELETE FROM passage_tokens WHERE rowid IN (SELECT id FROM passages WHERE document = ?)', old.id)
    db.run('DELETE FROM passages WHERE document = ?', old.id)
    db.run('DELETE FROM documents WHERE id = ?', old.id)
  }
  if (!replacement) return

  const { name, stamp, content } = replacement
  const { text, problem } = readable(content, name)
  const document = db.run('INSERT INTO documents VALUES (NULL, ?, ?, ?, 0, ?)', shelf, path, stamp, problem).id
  const tags = `${shelfTag(shelf)} ${documentTag(document)}`
  const isTable = 'bytes' in content && content.isTable
  const firstLine = isTable ? (/^.{1,1000}\n/.exec(String(text))?.[0] ?? '') : ''
  let chars = 0
  for (const { start, heading, header, page, line, text: body } of passagesOf(text, 'bytes' in content)) {
    if (isStopped()) throw new Error('stopped')
    const { id } = db.run(
      'INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)',
      document,
      start,
      heading,
      page,
      line,
      body,
      start > 0 ? header || firstLine : '',
    )
    const tokens = indexedWords(`${start === 0 ? path : ''} ${heading} ${header} ${body}`)
    db.run('INSERT INTO passage_tokens (rowid, tokens) VALUES (?, ?)', id, `${tags} ${tokens}`)
    chars += body.length
  }
  db.run('UPDATE documents SET chars = ? WHERE id = ?', chars, document)
}

/** Returns what went wrong, if anything did. */
function attempt(change: Change): string | undefined {
  while (true) {
    try {
      db.transaction(() => apply(change))
      return undefined
    } catch (error) {
      // Another process on this home may be in the middle of a long document.
      if (isStopped() || !/database is locked/.test(messageOf(error))) return messageOf(error)
    }
  }
}

parentPort?.on('message', (change: Change | 'end') => {
  if (change !== 'end') return parentPort?.postMessage(attempt(change))
  db.close()
  parentPort?.close()
})
