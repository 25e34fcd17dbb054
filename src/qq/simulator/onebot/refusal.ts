/**
 * Why an implementation says no. Each dialect has its own retcode for a kind.
 * `crash` is an exception that NapCat reports over HTTP and leaves unanswered over WebSocket.
 */
export type RefusalKind = 'param' | 'failed' | 'unknown' | 'crash'

/** A failed reply in the making. It never leaves the simulator as an exception, so it is not a `Failure`. */
export class Refusal extends Error {
  readonly kind: RefusalKind
  /** Overrides the dialect's own. */
  readonly retcode: number | undefined

  constructor(kind: RefusalKind, wording: string, retcode?: number) {
    super(wording)
    this.kind = kind
    this.retcode = retcode
  }
}
