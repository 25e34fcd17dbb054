import { type Config, configuration } from '../core/config.ts'
import type { Scope } from '../core/scope.ts'
import { coreSettings } from '../core/settings.ts'
import { type Chat, privateChat } from '../qq/chat.ts'
import type { QQ } from '../qq/qq.ts'
import type { Caller, Undo } from './caller.ts'
import type { Deadline } from './deadline.ts'
import { type CallPlan, noTarget, speaksInPrivate } from './plan.ts'
import type { Role } from './roles.ts'

/** What a handler is given. Each call has its own, and every member may be destructured. */
export class ToolContext {
  readonly caller: Caller
  readonly #plan: CallPlan
  readonly #deadline: Deadline
  readonly #target: Chat | undefined
  readonly #recordUndo: (undo: Undo) => void

  constructor(plan: CallPlan, deadline: Deadline, recordUndo: (undo: Undo) => void) {
    const { caller } = plan
    this.caller = caller
    this.#plan = plan
    this.#deadline = deadline
    this.#recordUndo = recordUndo
    this.#target = speaksInPrivate(plan) && caller.userId ? privateChat(caller.userId) : plan.target
  }

  /** The account's scope. */
  get scope(): Scope {
    return this.#plan.scope
  }

  get use(): Scope['use'] {
    return this.scope.use
  }

  get qq(): QQ {
    return this.#plan.qq
  }

  get config(): Config {
    return this.use(configuration)
  }

  get timezone(): string {
    return this.config.read(coreSettings).timezone
  }

  get role(): Role {
    return this.#plan.callerRole
  }

  get signal(): AbortSignal {
    return this.#deadline.signal
  }

  /** The chat that the arguments named, else the current one. */
  get target(): Chat {
    if (this.#target) return this.#target
    throw noTarget()
  }

  /** The same, for a tool that can do without a chat. */
  get targetIfAny(): Chat | undefined {
    return this.#target
  }

  /** Whether a chat is among those that the call is about: its target, or after `touchEvery` all that it may read. */
  readonly reaches = (chat: Chat): boolean => this.#plan.reaches(chat)

  /** Present when someone can later ask to undo the call. Only then is the earlier state worth reading. */
  get offerUndo(): ((undo: Undo) => void) | undefined {
    const { turn, via, firing, undoes } = this.caller
    if (!turn?.onUndoable && !firing && via !== 'panel') return undefined
    return (undo) => {
      if (!undoes) this.#recordUndo(undo)
      turn?.onUndoable?.(undo)
      firing?.onUndoable?.(undo)
    }
  }
}
