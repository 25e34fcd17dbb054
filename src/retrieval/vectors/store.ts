import { shortened } from '../../core/text.ts'
import type { Corpus } from './corpus.ts'
import { toBytes, toSigns } from './quantise.ts'

/** Models that take 512 tokens are common, and a Chinese character is about one. */
const LONGEST_TEXT = 480
const ROWS_AT_ONCE = 200
const HAS_WORD = /[\p{L}\p{N}].*[\p{L}\p{N}]/su

/** Every row with a key from `low` to `high` has been seen to. Vectors of an earlier generation no longer count. */
export interface Progress {
  model: string
  /** 0 until the model has answered. */
  dimensions: number
  generation: number
  low: number
  high: number
}

export interface Text {
  id: number
  shelf: string
  text: string
}

/** The next stretch of rows, and those in it that lack a vector. */
export interface Batch {
  from: Progress
  edge: 'low' | 'high'
  upTo: number
  texts: Text[]
}

/** Plain tables and triggers, so that erasure reaches vectors in any process, with or without the setting. */
const schemaOf = ({ table, key, columns }: Corpus) => `
  CREATE TABLE ${table}_vectors (
    id INTEGER PRIMARY KEY, generation INTEGER NOT NULL, shelf TEXT NOT NULL, percent INTEGER NOT NULL,
    signs BLOB NOT NULL, bytes BLOB NOT NULL
  ) STRICT;
  CREATE INDEX ${table}_signs ON ${table}_vectors (generation, shelf, id, percent, signs);
  CREATE TABLE ${table}_embedding (
    model TEXT NOT NULL, dimensions INTEGER NOT NULL, generation INTEGER NOT NULL,
    low INTEGER NOT NULL, high INTEGER NOT NULL
  ) STRICT;
  INSERT INTO ${table}_embedding VALUES ('', 0, 0, 1, 0);
  CREATE TRIGGER ${table}_vector_deleted AFTER DELETE ON ${table} BEGIN
    DELETE FROM ${table}_vectors WHERE id = old.${key};
  END;
  CREATE TRIGGER ${table}_vector_outdated AFTER UPDATE OF ${columns} ON ${table}
  WHEN ${columns.map((column) => `new.${column} IS NOT old.${column}`).join(' OR ')} BEGIN
    DELETE FROM ${table}_vectors WHERE id = old.${key};
    UPDATE ${table}_embedding SET high = old.${key} - 1 WHERE old.${key} BETWEEN low AND high;
  END;
  CREATE TRIGGER ${table}_key_reused AFTER INSERT ON ${table} BEGIN
    UPDATE ${table}_embedding SET high = new.${key} - 1 WHERE new.${key} BETWEEN low AND high;
  END`

/** A corpus's vectors, and how far embedding has got. A write throws rather than wait for another connection. */
export class VectorStore {
  readonly #corpus: Corpus

  constructor(corpus: Corpus) {
    this.#corpus = corpus
    corpus.db.withoutWaiting(() => corpus.db.migrate(`${corpus.table} vectors`, [schemaOf(corpus)]))
  }

  /** Starts over, from the newest row, if the stored vectors are another model's or of another length. */
  progressOf(model: string, dimensions = 0): Progress {
    const { db, table, key } = this.#corpus
    const stored = this.#progress
    if (stored.model === model && [stored.dimensions || dimensions, 0].includes(dimensions)) return stored
    this.#write(() =>
      db.run(
        `UPDATE ${table}_embedding SET model = ?, dimensions = ?, generation = generation + 1,
         (low, high) = (SELECT ifnull(max(${key}), 0) + 1, ifnull(max(${key}), 0) FROM ${table})`,
        ...[model, dimensions],
      ),
    )
    return this.#progress
  }

  /** What is new comes first, then the past from the latest back. Undefined when all is done. */
  next(from: Progress, size: number): Batch | undefined {
    for (const edge of ['high', 'low'] as const) {
      const rows = this.#beyond(from, edge, edge === 'high' ? Number.MAX_SAFE_INTEGER : 0)
      const texts = rows.filter(({ text }) => text).slice(0, size)
      const last = texts.length === size ? texts.at(-1) : rows.at(-1)
      if (last) return { from, edge, upTo: last.id, texts }
    }
    return undefined
  }

  /** Stores a batch's vectors, one for each text, or none for a text that the model refuses. */
  save({ from, edge, upTo, texts }: Batch, vectors: readonly (Float32Array | undefined)[]): void {
    const { db, table, weigh = () => 1 } = this.#corpus
    const dimensions = vectors.find(Boolean)?.length ?? 0
    const { generation } = this.progressOf(from.model, dimensions)
    if (generation !== from.generation) return
    this.#write(() => {
      // Read again, since a row may have been changed or erased while the model worked.
      const rows = this.#beyond(from, edge, upTo).filter(({ text }) => text)
      let isWhole = true
      for (const { id, shelf, text } of rows) {
        const at = texts.findIndex((asked) => asked.id === id && asked.text === text)
        const vector = vectors[at]
        isWhole &&= at >= 0
        if (!vector) continue
        const sql = `INSERT OR REPLACE INTO ${table}_vectors VALUES (?, ?, ?, ?, ?, ?)`
        db.run(sql, id, generation, shelf, Math.round(100 * weigh(text)), toSigns(vector), toBytes(vector))
      }
      db.run(
        `UPDATE ${table}_embedding SET dimensions = max(dimensions, ?), ${edge} = iif(${edge} = ?, ?, ${edge})`,
        ...[dimensions, from[edge], isWhole ? upTo : from[edge]],
      )
    })
  }

  get #progress(): Progress {
    return this.#corpus.db.get(`SELECT * FROM ${this.#corpus.table}_embedding`) as Progress
  }

  /** The rows past an edge, nearest first. One that needs no vector has an empty text. */
  #beyond(from: Progress, edge: Batch['edge'], upTo: number): Text[] {
    const { db, table, key, text, shelf = `''`, read = (stored) => stored } = this.#corpus
    const [first, last] = edge === 'high' ? [from.high + 1, upTo] : [upTo, from.low - 1]
    const rows = db.all<Text>(
      `SELECT ${key} AS id, ${shelf} AS shelf,
         iif(EXISTS (SELECT 1 FROM ${table}_vectors v WHERE v.id = ${table}.${key} AND generation = ?), '', ${text}) AS text
       FROM ${table} WHERE ${key} BETWEEN ? AND ? ORDER BY 1 ${edge === 'high' ? 'ASC' : 'DESC'} LIMIT ${ROWS_AT_ONCE}`,
      ...[from.generation, first, last],
    )
    return rows.map((row) => {
      const words = row.text && shortened(read(row.text).trim(), LONGEST_TEXT)
      return { ...row, text: HAS_WORD.test(words) ? words : '' }
    })
  }

  #write(work: () => unknown): void {
    const { db } = this.#corpus
    db.withoutWaiting(() => db.transaction(work))
  }
}
