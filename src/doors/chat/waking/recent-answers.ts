import { HOUR, MINUTE, SECOND } from '../../../core/time.ts'

const RAPID = 10 * SECOND
const BRISK = 30 * SECOND
const MOST_RAPID_ROUNDS = 9
/** The weight of a round that looks human: it was slower, others were answered in between, or it used a tool. */
const LIGHT_ROUND = 0.25
const REST = MINUTE

interface Partner {
  answeredAt: number
  rounds: number
  restsUntil: number
  mayFollowUp: boolean
}

/**
 * Whom the bot has lately answered in one chat, to allow follow-ups and stop loops with other bots. A round is one
 * message and its answer.
 */
export class RecentAnswers {
  readonly #partners = new Map<number, Partner>()
  #lastAnswered: number | undefined

  /** Records an answer to a message that arrived at `askedAt`. */
  answered(userId: number, askedAt: number, { usedTools = false } = {}, now = Date.now()): void {
    const before = this.#partners.get(userId)
    const gap = askedAt - (before?.answeredAt ?? 0)
    const isMechanical = gap < RAPID && this.#lastAnswered === userId && !usedTools
    const rounds = before && gap < BRISK ? before.rounds + (isMechanical ? 1 : LIGHT_ROUND) : 1
    for (const [id, { answeredAt }] of this.#partners) if (answeredAt < now - HOUR) this.#partners.delete(id)
    this.#partners.set(userId, { answeredAt: now, rounds, restsUntil: 0, mayFollowUp: true })
    this.#lastAnswered = userId
  }

  /** Whether this is the person's first message since they were answered, and came `within` ms of that. */
  takeFollowUp(userId: number, within: number, now = Date.now()): boolean {
    const partner = this.#partners.get(userId)
    if (!partner?.mayFollowUp) return false
    partner.mayFollowUp = false
    return Math.abs(now - partner.answeredAt) < within
  }

  /** After too many rapid rounds it says `stop`, and after `rest` it says `ignore` for a minute. */
  judge(userId: number, now = Date.now()): 'answer' | 'stop' | 'ignore' {
    const partner = this.#partners.get(userId)
    // An answer dated after now was given while the clock ran ahead.
    if (!partner || partner.answeredAt > now) return 'answer'
    if (partner.restsUntil > now) return 'ignore'
    return partner.rounds < MOST_RAPID_ROUNDS || now - partner.answeredAt >= BRISK ? 'answer' : 'stop'
  }

  rest(userId: number, now = Date.now()): void {
    const partner = this.#partners.get(userId)
    if (partner) partner.restsUntil = now + REST
  }
}
