import { configuration } from '../../core/config.ts'
import { Emitter } from '../../core/emitter.ts'
import { untraced } from '../../core/provenance.ts'
import { accountService, type Disposer, type Scope } from '../../core/scope.ts'
import { SECOND } from '../../core/time.ts'
import { recordHistory } from '../../history/listen.ts'
import { historyWriter } from '../../history/writer.ts'
import { qqAccount } from '../../qq/account.ts'
import type { Chat } from '../../qq/chat.ts'
import { isServed } from '../../runtime/admission.ts'
import { overflow } from '../../runtime/overflow.ts'
import { deployment } from '../../runtime/policy.ts'
import { erasure } from '../../store/erasure.ts'

const CONNECTING_WAIT = 2 * SECOND

type Subscribe = (wake: () => void) => Disposer

/** Sees that an account's messages are being stored, and wakes those who wait for one. It never answers in chat. */
export class Listening {
  readonly #scope: Scope
  readonly #stopping = new Emitter()
  #started: Promise<void> | undefined
  #isStopped = false

  constructor(scope: Scope) {
    this.#scope = scope
    scope.onClose(() => this.stop())
  }

  get isStopped(): boolean {
    return this.#isStopped
  }

  /** Why no new message can arrive now, if none can. */
  get obstacle(): string | undefined {
    const account = this.#scope.use(qqAccount)
    if (account.hearsEvents) return undefined
    if (!this.#mayListen) return '这条连接要由 baibao start 来接收消息'
    return account.problem ?? '这条连接不推送消息，OneBot 要配置 ws_url'
  }

  /** A host stores what it serves. Without one, a kind of chat that the settings say nothing about is stored whole. */
  records(chat: Chat, message?: { isTemporary: boolean }): boolean {
    const scope = this.#scope
    if (isServed(scope, chat, message)) return true
    if (scope.use(deployment).host) return false
    const config = scope.use(configuration)
    if (chat.type === 'group') return Object.keys(config.written('groups') ?? {}).length === 0
    return config.written('private_chats') === undefined && !message?.isTemporary
  }

  /** Resolves once messages are heard, or it seems that they will not be. A host has done this already. */
  start(): Promise<void> {
    this.#started ??= this.#scope.use(deployment).host ? Promise.resolve() : untraced(() => this.#listen())
    return this.#started
  }

  /** Ends every wait, now and from now on. */
  stop(): void {
    this.#isStopped = true
    this.#stopping.emit()
  }

  /** Resolves when a message is stored in a wanted chat, the time is up or the signal fires. Nothing runs meanwhile. */
  arrival(isWanted: (chat: Chat) => boolean, milliseconds: number, signal: AbortSignal): Promise<void> {
    const { stored } = this.#scope.use(historyWriter)
    return this.#until((wake) => stored.on((chat) => isWanted(chat) && wake()), milliseconds, signal)
  }

  /** Only the host may take a port: it could not start later if this process held it. */
  get #mayListen(): boolean {
    return this.#scope.use(deployment).host || !this.#scope.use(qqAccount).connection.listensAt
  }

  async #listen(): Promise<void> {
    if (!this.#mayListen) return
    const scope = this.#scope
    const account = scope.use(qqAccount)
    recordHistory(scope, (_scope, chat, message) => this.records(chat, message))
    scope.onClose(scope.use(erasure).erased.on((gone) => scope.find(overflow)?.erase(gone)))
    await account.listen()
    if (!account.hearsEvents) await this.#until((wake) => account.events.on('status', wake), CONNECTING_WAIT)
    if (account.online && !this.#isStopped) await account.selfId().catch(() => {})
  }

  #until(subscribe: Subscribe, milliseconds: number, signal?: AbortSignal): Promise<void> {
    if (this.#isStopped || signal?.aborted) return Promise.resolve()
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer)
        signal?.removeEventListener('abort', wake)
        for (const unsubscribe of subscriptions) unsubscribe()
        resolve()
      }
      const timer = setTimeout(wake, milliseconds)
      const subscriptions = [subscribe(wake), this.#stopping.on(wake)]
      signal?.addEventListener('abort', wake)
    })
  }
}

export const listening = accountService('listening', (scope) => new Listening(scope))
