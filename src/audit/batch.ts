import type { AuditRecord } from './record.ts'

const READ_DELAY_MS = 100

/** Lets records of reads gather for a moment, since writing each alone would cost more than the call did. */
export class AuditBatch {
  readonly #write: (records: AuditRecord[]) => void
  #records: AuditRecord[] = []
  #timer: NodeJS.Timeout | undefined

  constructor(write: (records: AuditRecord[]) => void) {
    this.#write = write
  }

  /** A record of anything but a read is written before the caller sees the result. */
  readonly add = (record: AuditRecord): void => {
    this.#records.push(record)
    if (record.effect === 'read') this.#timer ??= setTimeout(this.flush, READ_DELAY_MS).unref()
    else this.flush()
  }

  readonly flush = (): void => {
    clearTimeout(this.#timer)
    this.#timer = undefined
    const records = this.#records
    this.#records = []
    if (records.length > 0) this.#write(records)
  }
}
