import { type Backend, type BackendAccount, lookUpIn } from '../backend.ts'
import type { Implementation } from '../capabilities.ts'
import type { Chat } from '../chat.ts'
import type { Fields } from '../values.ts'
import { Bot } from './bot.ts'
import { TENCENT } from './capabilities.ts'
import type { EventSource } from './event-source.ts'
import { Inbox } from './inbox.ts'
import { OPERATIONS } from './operations.ts'
import { Replies } from './replies.ts'
import type { OfficialEntry } from './settings.ts'

/** One bot on Tencent's official API. */
export class OfficialBackend implements Backend {
  readonly operations = lookUpIn(OPERATIONS, (cancellation) => ({
    bot: this.#bot,
    replies: this.#replies,
    cancellation,
  }))
  hearsEvents = false
  readonly #entry: OfficialEntry
  readonly #bot: Bot
  readonly #replies: Replies
  readonly #inbox: Inbox
  #source: EventSource | undefined

  constructor(entry: OfficialEntry, account: BackendAccount) {
    this.#entry = entry
    this.#bot = new Bot(entry, account)
    this.#replies = new Replies(this.#bot)
    this.#inbox = new Inbox(this.#bot, this.#replies)
    account.knownSelfId = this.#bot.selfId
  }

  async identify(): Promise<Implementation> {
    return TENCENT
  }

  async listen(): Promise<void> {
    const { account, client, buttons } = this.#bot
    const { listen, app_secret } = this.#entry
    const sink = {
      take: (frame: Fields) => this.#inbox.take(frame),
      report: (problem: string | undefined) => {
        this.hearsEvents = problem === undefined
        buttons.areHeard = this.#source?.hearsButtons ?? true
        account.report(problem)
      },
    }
    this.#source = listen
      ? new (await import('./webhook.ts')).Webhook(listen, app_secret, client, sink)
      : new (await import('./gateway.ts')).Gateway(client, sink, account.scope)
    await this.#source.open()
  }

  finishAnswering(chat: Chat, messageId: number): Promise<void> {
    return this.#replies.finish(chat, messageId)
  }

  async close(): Promise<void> {
    this.#replies.close()
    await this.#source?.close()
    this.#inbox.drain()
  }
}
