import type { Database, SqlValue } from '../../store/database.ts'

/** A table whose rows are searched by meaning. Triggers on it take a vector away with its row's text. */
export interface Corpus {
  db: Database
  table: string
  /** Its integer primary key. */
  key: string
  /** The columns whose change outdates a vector. */
  columns: string[]
  /** An SQL expression for a row's text. A row whose text has no word gets no vector. */
  text: string
  /** Turns that value into what is embedded, where SQL cannot. */
  read?(stored: string): string
  /** From 0 to 1, by which a text's nearness is multiplied. */
  weigh?(text: string): number
  /** An SQL expression that never changes for a row, such as its chat. A search reads only the shelves that it names. */
  shelf?: string
}

export interface VectorSearch {
  /** A text counts as near as it is to the nearest of these. */
  wordings: readonly string[]
  shelves?: readonly string[]
  /** The first and last key to look at. */
  range?: [number, number]
  /** A query for the keys that may be found, and its values. */
  among?: [sql: string, ...values: SqlValue[]]
  /** Keys to measure however far they are, such as those that words found. The caller has confined them. */
  also?: Iterable<number>
}

/** By key: 1 for the same meaning, and 0 for no nearer than the corpus's usual text. */
export type Nearness = Map<number, number>
