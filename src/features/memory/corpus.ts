import type { Scope } from '../../core/scope.ts'
import type { Corpus } from '../../retrieval/vectors/corpus.ts'
import { memoryTables } from './tables.ts'

export const memoryCorpus = (scope: Scope): Corpus => ({
  db: scope.use(memoryTables),
  table: 'memories',
  key: 'id',
  columns: ['content', 'deleted'],
  text: `iif(deleted, '', content)`,
})
