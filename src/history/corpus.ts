import type { Scope } from '../core/scope.ts'
import { type Chat, chatKey } from '../qq/chat.ts'
import type { Segment } from '../qq/segments.ts'
import { respell } from '../qq/spellings.ts'
import { substanceOf } from '../retrieval/blend.ts'
import type { Corpus } from '../retrieval/vectors/corpus.ts'
import { searchableText } from './indexing.ts'
import { historyTables } from './tables.ts'

/** Described, these are labels and numbers that would make all such messages alike. */
const WORDLESS: string[] = ['at', 'face', 'mface', 'image', 'record', 'video', 'forward']

/** A vector for each message: one for a stretch of them loses most answers. */
export const messageCorpus = (scope: Scope): Corpus => ({
  db: scope.use(historyTables),
  table: 'messages',
  key: 'record',
  columns: ['segments'],
  text: 'segments',
  read: (stored) =>
    searchableText((JSON.parse(stored).map(respell) as Segment[]).filter(({ type }) => !WORDLESS.includes(type))),
  weigh: substanceOf,
  shelf: `self_id || ' ' || chat`,
})

export const shelfOf = (selfId: number, chat: Chat): string => `${selfId} ${chatKey(chat)}`
