import { WORD_INDEX_OPTIONS } from '../../retrieval/word-index.ts'
import { Database } from '../../store/database.ts'

export interface DocumentRow {
  id: number
  path: string
  /** Empty if the file could not be opened, so that it is tried again. */
  stamp: string
  chars: number
  problem: string | null
}

/** Tokens that no text can produce, stored with each passage so that a search can be confined. */
export const shelfTag = (key: string) => `_s${Buffer.from(key).toString('hex')}`
export const documentTag = (id: number) => `_d${id}`

/** A file of its own: it can be rebuilt at any time, and writing a long document must not lock anyone else out. */
export function openIndex(path: string): Database {
  const db = new Database(path)
  db.migrate('knowledge', [
    `CREATE TABLE documents (
       id INTEGER PRIMARY KEY AUTOINCREMENT, shelf TEXT NOT NULL, path TEXT NOT NULL, stamp TEXT NOT NULL,
       chars INTEGER NOT NULL, problem TEXT, UNIQUE (shelf, path)
     ) STRICT;
     CREATE TABLE passages (
       id INTEGER PRIMARY KEY, document INTEGER NOT NULL, start INTEGER NOT NULL,
       heading TEXT NOT NULL, page INTEGER, line INTEGER, text TEXT NOT NULL
     ) STRICT;
     CREATE INDEX passages_in_order ON passages (document, start);
     CREATE VIRTUAL TABLE passage_tokens USING fts5 (
       tokens, content = '', contentless_delete = 1, detail = none, ${WORD_INDEX_OPTIONS}
     )`,
    `ALTER TABLE passages ADD COLUMN header TEXT NOT NULL DEFAULT '';
     UPDATE documents SET stamp = 'to be read again'`,
  ])
  return db
}
