import { once } from 'node:events'
import { conversationSettings } from '../../conversation/settings.ts'
import { type Delivery, speak } from '../../conversation/speaker.ts'
import type { CallTrace, TurnEvent } from '../../conversation/turn-events.ts'
import { configuration } from '../../core/config.ts'
import { Failure, toFailure } from '../../core/failure.ts'
import { logger } from '../../core/log.ts'
import { PrivacyTracker } from '../../core/privacy.ts'
import type { Scope } from '../../core/scope.ts'
import { maskSecrets } from '../../core/secrets.ts'
import { SECOND } from '../../core/time.ts'
import { qqAccount } from '../../qq/account.ts'
import { type Chat, describeChat, isSameChat, privateChat } from '../../qq/chat.ts'
import type { Message } from '../../qq/events.ts'
import { markdownToPlainText } from '../../qq/plain-text.ts'
import { QQ } from '../../qq/qq.ts'
import { plainText } from '../../qq/segments.ts'
import type { Turn, Undo } from '../../runtime/caller.ts'
import { undoStacks } from '../../runtime/undo-stacks.ts'
import { confirmations } from './asking/confirmations.ts'
import type { CallerRequest, Outcome, Question } from './asking/question.ts'
import { ChatFeed } from './feed.ts'
import { SerialQueue } from './serial-queue.ts'

/** Longer questions would not fit one QQ message, and a question is never shown in part. */
const LONGEST_QUESTION = 3000
const CANNOT_WHISPER = '这些内容只能私聊给你，但私聊没发出去。先加我好友再试吧。'
const PREFACES: Partial<Record<Outcome, string>> = {
  void: '注意：上一个问题已作废，这是新的问题。\n',
  unclear: '刚才有两个问题，我怕弄错，再问一次。\n',
}

export interface AudienceOptions {
  /** What the caller said. Without it nobody is there to be asked. */
  request?: CallerRequest
  /** Wraps the wait for an answer, so that whoever runs the turn can let others go first. */
  whileAsking?(wait: () => Promise<boolean>): Promise<boolean>
  /** The message that is being answered. */
  answers?: Message
  /** Told the id of each question that went out. */
  onAsked?(messageId: number): void
  emit?(event: TurnEvent): void
}

/** The chat's side of one model turn or command: whom it asks, who may read its answer, and what it can take back. */
export class Audience implements Turn {
  readonly privacy = new PrivacyTracker()
  /** Renewed when the caller's further messages join the turn. */
  request: CallerRequest | undefined
  /** Something has gone to the caller in private since the turn was diverted. */
  hasSentInPrivate = false
  readonly confirm: Turn['confirm']
  readonly standAside: NonNullable<Turn['standAside']>
  readonly #scope: Scope
  readonly #chat: Chat
  readonly #userId: number | undefined
  readonly #options: AudienceOptions
  /** What tools have sent for this turn. */
  readonly #sent: Pick<Message, 'chat' | 'segments'>[] = []
  readonly #questions = new SerialQueue()
  readonly #closing = new AbortController()

  constructor(scope: Scope, chat: Chat, userId: number | undefined, options: AudienceOptions = {}) {
    const { request, whileAsking = (wait) => wait() } = options
    this.#scope = scope
    this.#chat = chat
    this.#userId = userId
    this.request = request
    this.#options = options
    this.standAside = (until) =>
      this.#questions.run(async () => {
        const { signal } = this.#closing
        const over = () => Promise.race([until, once(signal, 'abort')]).then(Boolean, Boolean)
        return !signal.aborted && whileAsking(over)
      })
    if (!request || userId === undefined) return
    this.confirm = (question, signal) =>
      this.#questions.run(async () => {
        const ended = AbortSignal.any([this.#closing.signal, ...(signal ? [signal] : [])])
        return !ended.aborted && whileAsking(() => this.#ask(userId, this.request ?? request, question, ended))
      })
  }

  /** Withdraws any question still open, as from a tool that timed out, and declines all later ones. */
  close(): Promise<void> {
    this.#closing.abort('closed')
    return this.#questions.run(async () => {})
  }

  /** The turn has read what its group may not see, so what it says goes to the caller in private. */
  get isDiverted(): boolean {
    return this.privacy.isPrivate && this.#chat.type === 'group'
  }

  onUndoable(undo: Undo): void {
    // #撤销 shows the label in the group, so after a private read it must not name the target.
    const kept: Undo = this.isDiverted ? Object.create(undo, { label: { value: '私聊里说的那次操作' } }) : undo
    if (this.#userId !== undefined)
      this.#scope.use(undoStacks).push(this.#chat, this.#userId, { undo: kept, time: Date.now() })
  }

  onSent(message: Pick<Message, 'chat' | 'segments'>): void {
    this.#sent.push(message)
    this.#options.emit?.({ type: 'spoke', message })
  }

  onScriptCall(call: CallTrace): void {
    this.#options.emit?.({ type: 'script call', call })
  }

  /**
   * Marks the caller's private chat as read. Its next turn would otherwise see the private answers, and could leak
   * them.
   */
  hideFromLaterTurns(): void {
    if (!this.privacy.isPrivate || this.#userId === undefined) return
    try {
      new ChatFeed(this.#scope, privateChat(this.#userId)).skipAll()
    } catch (error) {
      this.#scope.use(logger).warn(`没能把给 ${this.#userId} 的私密回答标为已读`, error)
    }
  }

  /** Sends text that may hold anything the turn has read. Never throws: false if it certainly did not arrive. */
  async answer(text: string, delivery?: Delivery): Promise<boolean> {
    if (this.#wasSentByTool(text)) return true
    try {
      await this.#deliver(text, delivery)
      return true
    } catch (error) {
      this.#scope.use(logger).warn(`没能回复${describeChat(this.#chat)}`, error)
      const failure = toFailure(error)
      this.#options.emit?.({ type: 'unsent', failure })
      return failure.outcomeUnknown
    }
  }

  /** Sends the host's own fixed words to the chat. Never throws. */
  async notify(text: string, onSent?: (ids: number[]) => void): Promise<void> {
    await speak(this.#qq, this.#chat, text).then(onSent, (error: unknown) =>
      this.#scope.use(logger).warn(`没能向${describeChat(this.#chat)}发出提示`, error),
    )
  }

  /** Models often close a turn with the very line that they have just sent through a tool. */
  #wasSentByTool(text: string): boolean {
    const readers = this.isDiverted && this.#userId !== undefined ? privateChat(this.#userId) : this.#chat
    const bare = (words: string) => markdownToPlainText(maskSecrets(words)).replace(/\s/g, '')
    return this.#sent.some(
      ({ chat, segments }) => isSameChat(chat, readers) && bare(plainText(segments)) === bare(text),
    )
  }

  get #qq(): QQ {
    return new QQ(this.#scope.use(qqAccount), undefined, {
      purpose: 'answer',
      askedBy: this.#userId,
      answers: this.#options.answers,
      onSent: (message) => this.#options.emit?.({ type: 'spoke', message }),
    })
  }

  async #deliver(text: string, delivery: Delivery = {}): Promise<number[]> {
    const qq = this.#qq
    if (!this.isDiverted) return speak(qq, this.#chat, text, delivery)
    if (this.#userId === undefined) return []
    try {
      return await speak(qq, privateChat(this.#userId), text, { ...delivery, replyTo: undefined })
    } catch (error) {
      if (!(error instanceof Failure && error.outcomeUnknown)) await this.notify(CANNOT_WHISPER)
      throw error
    }
  }

  async #ask(userId: number, request: CallerRequest, text: string, signal: AbortSignal): Promise<boolean> {
    if (text.length > LONGEST_QUESTION) {
      throw new Failure('limit', '这个操作需要确认，但参数太长，没法完整地给人看，所以没有执行', {
        hint: '缩短或分几次做',
      })
    }
    const { confirm_seconds, burst_ms } = this.#scope.use(configuration).read(conversationSettings).chat
    const { isDiverted } = this
    const send = async (question: Question, previous: Outcome | undefined) => {
      const warning = (previous && PREFACES[previous]) ?? ''
      const ids = await this.#deliver(`${warning}${text}\n${confirm_seconds} 秒内回复“确认”或“取消”`, {
        mention: userId,
        whole: true,
        choices: ['确认', '取消'],
        onLeave: () => question.leave(),
      })
      question.shownAs(ids)
      this.#options.emit?.({ type: 'question', text })
      this.hideFromLaterTurns()
      if (isDiverted) void this.notify(`${warning}有一步需要你确认，详情已私聊你。`, (ids) => question.shownAs(ids))
      else for (const id of ids) this.#options.onAsked?.(id)
    }
    const chats = isDiverted ? [this.#chat, privateChat(userId)] : [this.#chat]
    const isConfirmed = await this.#scope
      .use(confirmations)
      .ask({ userId, chats, request, send, pause: burst_ms, patience: confirm_seconds * SECOND, signal })
    this.#options.emit?.({ type: 'answer', isConfirmed })
    return isConfirmed
  }
}
