import type { Corpus } from '../../retrieval/vectors/corpus.ts'
import type { Database } from '../../store/database.ts'

/** Each document is a shelf, so that a search reads only those that it was given. */
export const passageCorpus = (db: Database): Corpus => ({
  db,
  table: 'passages',
  key: 'id',
  columns: ['text'],
  text: `heading || ' ' || header || text`,
  shelf: 'CAST(document AS TEXT)',
})
