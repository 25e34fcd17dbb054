import { Emitter } from '../core/emitter.ts'
import type { Logger } from '../core/log.ts'
import type { Disposer } from '../core/scope.ts'
import type { Chat } from './chat.ts'
import type { MessageEvent, Notice, NoticeEvent, NoticeKind, RequestEvent } from './events.ts'

/** What happens to an account. A notice comes both as `notice` and under its kind. */
export type AccountEvents = { [Kind in NoticeKind]: Notice<Kind> } & {
  message: MessageEvent
  notice: NoticeEvent
  request: RequestEvent
  /** A message that baibao itself sent. Implementations report those only when set to. */
  sent: MessageEvent
  /** The id of a message that baibao itself recalled, for which no notice need follow. */
  recalled: number
  /** The line that brings events dropped, so some may be missed. The account may still be online through another. */
  disconnected: undefined
  /** The account went online or offline, or the reason for being offline changed. */
  status: { online: boolean; problem: string | undefined }
  /** A chat's switch for unprompted messages has kept one back or, with no problem, is known to be on. */
  switch: { chat: Chat; problem: string | undefined }
}

type EventName = keyof AccountEvents
type Listener<Name extends EventName> = (event: AccountEvents[Name]) => unknown
type Emitters = Map<EventName, Emitter<unknown>>

/** One account's events. A listener that throws or rejects is logged, and stops no other. */
export class EventBus {
  readonly #recorders: Emitters = new Map()
  readonly #listeners: Emitters = new Map()
  readonly #log: Logger

  constructor(log: Logger) {
    this.#log = log
  }

  /** For what stores an event. Every recorder has returned before any listener hears it, so it must not be async. */
  record<Name extends EventName>(name: Name, recorder: (event: AccountEvents[Name]) => undefined): Disposer {
    return this.#add(this.#recorders, name, recorder)
  }

  on<Name extends EventName>(name: Name, listener: Listener<Name>): Disposer {
    return this.#add(this.#listeners, name, listener)
  }

  emit<Name extends Exclude<EventName, NoticeKind>>(name: Name, event: AccountEvents[Name]): void {
    const names = name === 'notice' ? [name, (event as NoticeEvent).kind] : [name]
    for (const stage of [this.#recorders, this.#listeners]) for (const each of names) stage.get(each)?.emit(event)
  }

  #add<Name extends EventName>(stage: Emitters, name: Name, listener: Listener<Name>): Disposer {
    const emitter = stage.get(name) ?? new Emitter<unknown>(this.#log)
    stage.set(name, emitter)
    return emitter.on(listener as (event: unknown) => unknown)
  }
}
