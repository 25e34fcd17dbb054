import { HOUR, MINUTE, SECOND } from '../../../core/time.ts'

const RAPID = 10 * SECOND
const BRISK = 30 * SECOND
const MOST_RAPID_ROUNDS = 9
/** What a round counts for when it looks human: slower, interleaved with other people, or getting something done. */
const LIGHT_ROUND = 0.25
const REST = MINUTE

interface Partner {
  answeredAt: number
  rounds: number
  restsUntil: number
  mayFollowUp: boolean
}

/** The back-and-forth with each person in one chat: who may follow up, and who answers back like another bot. */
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

  /** True once for each answer: for the next thing that the person says. */
  takeFollowUp(userId: number, within: number, now = Date.now()): boolean {
    const partner = this.#partners.get(userId)
    if (!partner?.mayFollowUp) return false
    partner.mayFollowUp = false
    return now - partner.answeredAt < within
  }

  /** `stop` comes once, as a rest begins. */
  judge(userId: number, now = Date.now()): 'answer' | 'stop' | 'ignore' {
    const partner = this.#partners.get(userId)
    if (!partner) return 'answer'
    if (partner.restsUntil > now) return 'ignore'
    if (partner.rounds < MOST_RAPID_ROUNDS || now - partner.answeredAt >= BRISK) return 'answer'
    partner.restsUntil = now + REST
    return 'stop'
  }
}
