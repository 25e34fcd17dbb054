import { type Proposal, paragraphsOf } from '../../runtime/asking/question.ts'
import type { Turn } from '../../runtime/caller.ts'

/** What one QQ message can hold, with room for the door's own words. */
const QUESTION_CHARS = 2800

/** A turn in which many calls are confirmed by one answer. Each approval covers exactly one call. */
export class BatchingTurn implements Turn {
  /** Calls that the current run has met, and that nobody has been asked about yet. */
  readonly pending: Proposal[] = []
  readonly onUndoable: Turn['onUndoable']
  readonly confirm: Turn['confirm']
  readonly standAside: Turn['standAside']
  readonly privacy: Turn['privacy']
  readonly origin: Turn
  readonly #turn: Turn
  readonly #approved: string[] = []

  constructor(turn: Turn) {
    this.#turn = turn
    this.privacy = turn.privacy
    this.origin = turn.origin ?? turn
    this.standAside = turn.standAside?.bind(turn)
    this.onUndoable = turn.onUndoable?.bind(turn)
    const ask = turn.confirm?.bind(turn)
    if (!ask) return
    this.confirm = async (question, signal, identity = question) => {
      const index = this.#approved.indexOf(identity)
      return index < 0 ? ask(question, signal) : this.#approved.splice(index, 1).length > 0
    }
  }

  isApproved({ identity }: Proposal): boolean {
    return this.#approved.includes(identity)
  }

  /** Asks about everything pending. A batch too long for one message takes several answers, and needs them all. */
  async askPending(signal: AbortSignal): Promise<boolean> {
    const proposals = this.pending.splice(0)
    for (const text of batchQuestions(proposals)) if (!(await this.#turn.confirm?.(text, signal))) return false
    this.#approved.push(...proposals.map(({ identity }) => identity))
    return true
  }
}

function batchQuestions(proposals: Proposal[]): string[] {
  const messages: string[] = []
  for (const paragraph of paragraphsOf(proposals)) {
    const current = messages.at(-1)
    if (current && current.length + paragraph.length < QUESTION_CHARS) messages[messages.length - 1] += `\n${paragraph}`
    else messages.push(paragraph)
  }
  return messages
}
