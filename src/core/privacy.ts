/**
 * Whether something holds data that its chat may not see. Whatever is made from private data is private too: a call's
 * result, the turn that read it, and the reminder, task or trace which that turn leaves behind.
 */
export interface Privacy {
  readonly isPrivate: boolean
}

/** The privacy of something still under way, such as a turn or a call. Once private, it stays so. */
export class PrivacyTracker implements Privacy {
  #isPrivate = false

  get isPrivate(): boolean {
    return this.#isPrivate
  }

  markPrivate(when = true): void {
    this.#isPrivate ||= when
  }

  /** Becomes private if `source` is. */
  inherit(source: Privacy | undefined): void {
    this.markPrivate(source?.isPrivate ?? false)
  }
}
