import { setTimeout as sleep } from 'node:timers/promises'
import { Failure } from '../../../core/failure.ts'
import { accountService, type Scope, sharedService } from '../../../core/scope.ts'
import { MINUTE } from '../../../core/time.ts'
import { quotedId } from '../../../history/transcript.ts'
import { type QQAccount, qqAccount } from '../../../qq/account.ts'
import type { Chat } from '../../../qq/chat.ts'
import type { MessageEvent } from '../../../qq/events.ts'
import { plainText } from '../../../qq/segments.ts'
import { deployment } from '../../../runtime/policy.ts'
import { mentionsIn } from '../addressing.ts'
import { type Outcome, Question, type QuestionScope } from './question.ts'

const ANSWER = /^[“"「]?(确认|確認|确定|確定|取消)[”"」]?[\s。.!！~～]*$/
/** People say these to each other too, so they approve nothing. */
const ASSENT = /^(好[的吧啊呀]?|是的?|对的?|行|嗯+|可以|同意|ok|yes)[\s。.!！~～]*$/i
const HOW_TO_ANSWER = '要做的话请发“确认”，不做就发“取消”。'
/** How long after a question has ended an answer to it may still come. */
const LATE_ANSWER_MS = 5 * MINUTE
const IS_VOID = '那个问题已经作废，没有执行。还要做的话，请再说一次。'
const QUOTES_ANOTHER = '你引用的不是正在等你回答的问题，所以不算数。请看最新的那个问题再回答。'

export interface AskOptions extends QuestionScope {
  /** `previous` is how the person's previous question ended. */
  send(question: Question, previous: Outcome | undefined): Promise<unknown>
  /** How long the person must have stopped answering before the question goes out, in milliseconds. */
  pause: number
  /** How long they then have. */
  patience: number
  signal: AbortSignal
}

/** Oldest first, of all accounts. */
const recentQuestions = sharedService('recent questions', () => new Set<Question>())

/**
 * The questions that await 确认. The host reads the answers; no model sees or relays them.
 * An answer must have one meaning, so a person has at most one open question wherever they might answer.
 */
export class Confirmations {
  readonly #account: QQAccount
  readonly #recent: Set<Question>
  readonly #closing = new AbortController()

  constructor(scope: Scope) {
    this.#account = scope.use(qqAccount)
    // A simulated account shares nothing with the real ones, whose groups may have the same numbers.
    this.#recent = scope.use(deployment).simulated ? new Set() : scope.use(recentQuestions)
  }

  /** True only if that person confirms in time. Throws if the question could not be sent. */
  async ask(options: AskOptions): Promise<boolean> {
    const first = new Question(this.#account, options)
    const outcome = await this.#put(first, options)
    if (outcome !== 'unclear') return outcome === 'confirmed'
    const again = new Question(this.#account, options)
    again.ids.push(...first.ids)
    return (await this.#put(again, options)) === 'confirmed'
  }

  async #put(question: Question, options: AskOptions): Promise<Outcome> {
    const signal = AbortSignal.any([options.signal, this.#closing.signal])
    if (signal.aborted) return 'void'
    const giveUp = () => question.end('void')
    let timer: NodeJS.Timeout | undefined
    signal.addEventListener('abort', giveUp)
    try {
      const earlier = await this.#becomeOpen(question)
      await untilQuiet(question, earlier, options.pause)
      if (question.outcome) return question.outcome
      await options.send(question, earlier.findLast(({ wasSent }) => wasSent)?.outcome)
      timer = setTimeout(giveUp, options.patience)
      return await question.ended
    } catch (error) {
      if (!(error instanceof Failure && error.outcomeUnknown)) this.#recent.delete(question)
      throw error
    } finally {
      giveUp()
      clearTimeout(timer)
      signal.removeEventListener('abort', giveUp)
    }
  }

  /** Takes the message as an answer if it is one, and says whether it did. */
  takeAnswer(message: MessageEvent, explain: (text: string) => unknown): boolean {
    const text = plainText(message.segments).trim()
    const word = ANSWER.exec(text)?.[1]
    if (!(word || ASSENT.test(text)) || mentionsIn(message).some((userId) => userId !== message.selfId)) return false
    const questions = this.#questionsTo(message.sender.userId, [message.chat])
    const latest = questions.at(-1)
    if (!latest) return false
    const isOpen = !latest.outcome
    if (!word && !(isOpen && latest.wasSent)) return false
    // An account that did not ask leaves the answer to the one that did.
    if (latest.account !== this.#account) return isOpen
    // A message can arrive twice, when the QQ back end reports over both WebSocket and HTTP.
    if (questions.some(({ lastAnswer }) => lastAnswer?.id === message.id)) return true
    latest.lastAnswer = { id: message.id, receivedAt: Date.now() }

    const quoted = quotedId(message)
    const explainOnce = (text: string) => {
      if (!latest.isExplained) explain(text)
      latest.isExplained = true
    }
    if (isOpen) {
      void latest.wasShownBy(message.time).then((wasShown) => {
        if (!wasShown) return
        if (!word) explain(HOW_TO_ANSWER)
        else if (quoted && !latest.ids.includes(quoted)) explainOnce(QUOTES_ANOTHER)
        else if (word === '取消') latest.end('declined')
        else latest.end(latest.replacesAnother && !quoted ? 'unclear' : 'confirmed')
      })
      return true
    }
    const meant = quoted ? questions.find(({ ids }) => ids.includes(quoted)) : latest
    if (word === '取消' || meant?.outcome !== 'void' || !meant.wasSent || meant.isExplained) return false
    meant.isExplained = true
    explain(IS_VOID)
    return true
  }

  close(): void {
    this.#closing.abort()
  }

  /** Makes the question the person's open one, unless it ends first. Resolves to those that came before it. */
  async #becomeOpen(question: Question): Promise<Question[]> {
    while (!question.outcome) {
      const earlier = this.#questionsTo(question.userId, question.chats)
      const standing = earlier.filter((one) => !question.supersedes(one))
      const open = standing.find(({ outcome }) => !outcome)
      // An earlier question went unanswered after this request was made. A late 确认 for it would approve this one.
      if (standing.some(({ outcome, endedAt }) => outcome === 'void' && endedAt >= question.request.receivedAt)) {
        question.end('void')
      } else if (open) await Promise.race([open.ended, question.ended])
      else {
        question.replacesAnother = earlier.some(({ outcome, wasSent }) => wasSent && !outcome)
        for (const replaced of earlier) replaced.end('void')
        this.#recent.add(question)
        return earlier
      }
    }
    return []
  }

  #questionsTo(userId: number, chats: Chat[]): Question[] {
    for (const question of this.#recent)
      if (question.endedAt < Date.now() - LATE_ANSWER_MS) this.#recent.delete(question)
    return [...this.#recent].filter((question) => chats.some((chat) => question.listensTo(this.#account, userId, chat)))
  }
}

/** Holds back the next question until the answers have stopped, so that a 确认 sent twice cannot approve it too. */
async function untilQuiet(question: Question, earlier: Question[], pause: number): Promise<void> {
  while (!question.outcome) {
    const answeredAt = Math.max(...[question, ...earlier].map(({ lastAnswer }) => lastAnswer?.receivedAt ?? 0))
    const remaining = answeredAt + pause - Date.now()
    if (remaining <= 0) return
    await Promise.race([sleep(remaining, undefined, { ref: false }), question.ended])
  }
}

export const confirmations = accountService('confirmations', (scope) => new Confirmations(scope))
