import type { Fields } from '../values.ts'

/** Where events come from: the gateway or the webhook. */
export interface EventSource {
  readonly hearsButtons: boolean
  open(): Promise<void>
  close(): Promise<void>
}

export interface EventSink {
  /** A frame with the opcode 0. */
  take(frame: Fields): void
  /** Says why events cannot come, or with undefined that they can. */
  report(problem: string | undefined): void
}
