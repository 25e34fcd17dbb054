import type { Turn } from '../../runtime/caller.ts'

/** What one QQ message can hold, with room for the door's own words. */
const QUESTION_CHARS = 2800

/** A turn in which many calls are confirmed by one answer. Each approval covers one call with exactly that question. */
export class BatchingTurn implements Turn {
  /** Questions that the current run has met, and that nobody has been asked yet. */
  readonly pending: string[] = []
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
    this.confirm = async (question, signal) => {
      const index = this.#approved.indexOf(question)
      return index < 0 ? ask(question, signal) : this.#approved.splice(index, 1).length > 0
    }
  }

  isApproved(question: string): boolean {
    return this.#approved.includes(question)
  }

  /** Asks about everything pending. A batch too long for one message takes several answers, and needs them all. */
  async askPending(signal: AbortSignal): Promise<boolean> {
    const questions = this.pending.splice(0)
    for (const text of batchQuestions(questions)) if (!(await this.#turn.confirm?.(text, signal))) return false
    this.#approved.push(...questions)
    return true
  }
}

/** Every call on a line of its own, under a heading that consecutive calls of one tool share. */
function batchQuestions(questions: string[]): string[] {
  const messages: string[] = []
  let lastHeading: string | undefined
  for (const [index, question] of questions.entries()) {
    const [heading, ...details] = question.split('\n')
    const line = `${index + 1}. ${details.join('，')}`
    const addition = heading === lastHeading ? line : `${heading}\n${line}`
    const current = messages.at(-1)
    if (current && current.length + addition.length < QUESTION_CHARS)
      messages[messages.length - 1] = `${current}\n${addition}`
    else messages.push(`脚本要做 ${questions.length} 个需要确认的操作。\n${heading}\n${line}`)
    lastHeading = heading
  }
  return messages
}
