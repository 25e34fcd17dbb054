import type { Segment } from '../../qq/segments.ts'

const LINK = /https?:\/\/[^\s"\\]+/g

/**
 * What a turn's caller has said, and what else its model has been shown. The door fills it in as the turn starts, and
 * the pipeline as results come back.
 */
export class Consent {
  /** The caller's own messages, oldest first. */
  readonly messages: (readonly Segment[])[] = []
  /** The model has seen words that are not the caller's, so a call may be someone else's order. */
  holdsOthersWords = false
  /** The model has seen the caller's own memories. */
  holdsMemories = false
  readonly #foundLinks = new Set<string>()

  /** Notes the links in a search's result. They were written before the model could put anything into them. */
  noteLinks(result: unknown): void {
    for (const [link] of (JSON.stringify(result) ?? '').matchAll(LINK)) this.#foundLinks.add(link)
  }

  wasFound(link: string): boolean {
    return this.#foundLinks.has(link)
  }
}
