import QuickLRU from 'quick-lru'
import { type Chat, chatKey } from '../../chat.ts'
import type { MessageIds } from '../../message-ids.ts'
import { isAlike, type Known, readKey, type Sighting, sightingOf, spell } from './sighting.ts'

/** Gives each message an id that never passes to another, although the implementation's own id may. */
export abstract class Ledger {
  /** By the implementation's id: what has been seen since it may last have started. */
  readonly current = new QuickLRU<number, Known>({ maxSize: 2000 })
  protected readonly ids: MessageIds
  protected readonly selfId: number

  constructor(ids: MessageIds, selfId: number) {
    this.ids = ids
    this.selfId = selfId
  }

  /**
   * `isNew` is for a message that was sent just now, and so is none of those from before, however alike.
   * `mayBeMistaken` is for one that may differ from those that look like it, as pictures sent in one second do.
   */
  idOf(seen: Sighting, { isNew = false, mayBeMistaken = false } = {}): number {
    const current = this.current.get(seen.wireId)
    if (current && isAlike(current, seen)) return current.id
    // An id that has passed to another message shows a restart. A recalled message only loses its content.
    if (current && seen.digest) this.current.clear()
    const id = this.enter(seen, isNew, mayBeMistaken)
    if (!current || seen.digest) this.current.set(seen.wireId, { ...seen, id })
    return id
  }

  isCurrent({ id, wireId }: Known): boolean {
    return this.current.get(wireId)?.id === id
  }

  /** What an id was given to. */
  abstract find(id: number): Known | undefined
  /** The id for what a quote or a notice names, if that can be told without asking. */
  abstract meantBy(wireId: number): number | undefined
  protected abstract enter(seen: Sighting, isNew: boolean, mayBeMistaken: boolean): number

  protected under(prefix: string, limit?: number): Known[] {
    return this.ids.startingWith(this.selfId, prefix, limit).map(readKey)
  }

  protected issued(id: number, prefix: string): Known | undefined {
    const key = this.ids.keyOf(this.selfId, id)
    return key?.startsWith(prefix) ? readKey({ id, key }) : undefined
  }
}

const COUNTED = 'onebot:counted:'

/** For ids that start again from 1. Every message gets one of ours, and keeps it when it is numbered afresh. */
export class CountedLedger extends Ledger {
  find(id: number): Known | undefined {
    return this.issued(id, COUNTED)
  }

  meantBy(wireId: number): number | undefined {
    return this.current.get(wireId)?.id
  }

  /** Newest first. */
  latestIn(chat: Chat, count: number): Known[] {
    return this.under(`${COUNTED}${chatKey(chat)}:`, count)
  }

  sentAt(chat: Chat, time: number): Known[] {
    return this.under(`${COUNTED}${chatKey(chat)}:${time}:`)
  }

  /** Whether it has been seen already: under this id, or before the implementation last started. */
  isKnown(seen: Sighting): boolean {
    return this.#alike(seen).some((known) => known.wireId === seen.wireId || !this.isCurrent(known))
  }

  protected enter(seen: Sighting, isNew: boolean, mayBeMistaken: boolean): number {
    const alike = this.#alike(seen)
    const key = `${COUNTED}${spell(seen)}:${alike.length}`
    // After a restart, two that look alike may have exchanged their numbers.
    if (isNew || (mayBeMistaken && alike.length > 1)) return this.ids.idOf(this.selfId, key)
    const same = alike.find(({ wireId }) => wireId === seen.wireId)
    if (same) return same.id
    const renumbered = mayBeMistaken ? undefined : alike.find((known) => !this.isCurrent(known))
    if (!renumbered) return this.ids.idOf(this.selfId, key)
    this.ids.rekey(renumbered.id, key)
    return renumbered.id
  }

  /** The last to be entered comes first. */
  #alike(seen: Sighting): Known[] {
    const alike = this.sentAt(seen.chat, seen.time).filter((known) => isAlike(known, seen))
    return alike.sort((a, b) => b.id - a.id)
  }
}

const UNPROVEN = 'onebot:unproven:'

/** For ids that may well last. The first message under each keeps it, and only a later one gets one of ours. */
export class UnprovenLedger extends Ledger {
  find(id: number): Known | undefined {
    return this.issued(id, UNPROVEN) ?? this.#bearers(id)[0]
  }

  meantBy(wireId: number): number {
    return this.current.get(wireId)?.id ?? this.#bearers(wireId).at(-1)?.id ?? wireId
  }

  protected enter(seen: Sighting, isNew: boolean): number {
    const bearers = this.#bearers(seen.wireId)
    const same = !isNew && bearers.findLast((known) => isAlike(known, seen))
    if (same) return same.id
    const id = this.#add(seen, bearers.length)
    return bearers.length === 0 ? seen.wireId : id
  }

  /** The messages that have come under an id, in order. History may have one from before they were noted. */
  #bearers(wireId: number): Known[] {
    const [first, ...later] = this.under(`${UNPROVEN}${wireId}:`).sort((a, b) => a.id - b.id)
    if (first) return [{ ...first, id: wireId }, ...later]
    const stored = this.ids.findStored(wireId)
    if (!stored?.chat) return []
    const time = stored.sender.userId === this.selfId ? 0 : Math.floor(+stored.time / 1000)
    const seen = sightingOf(stored, stored.chat, time)
    this.#add(seen, 0)
    return [{ ...seen, id: wireId }]
  }

  #add(seen: Sighting, ordinal: number): number {
    return this.ids.idOf(this.selfId, `${UNPROVEN}${seen.wireId}:${spell(seen)}:${ordinal}`)
  }
}
