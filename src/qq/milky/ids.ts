import QuickLRU from 'quick-lru'
import type { Scope } from '../../core/scope.ts'
import { type Chat, groupChat, privateChat } from '../chat.ts'
import { type MessageIds, messageIds } from '../message-ids.ts'
import type { Place, Scene } from './apis.ts'

/**
 * A group's numbers never repeat, so one stored key stands for this many in a row, and hearing a message seldom writes.
 * The id is the key's id followed by the number's last three digits, which puts it above every other id.
 */
const BLOCK = 1000
const SMALLEST_GROUP_ID = 1e12
const KEY = /^milky:(group|friend|temp):(\d+):(\d+):$/

const keyOf = ({ message_scene, peer_id }: Place, number: number) => `milky:${message_scene}:${peer_id}:${number}:`

export const chatOf = ({ message_scene, peer_id }: Omit<Place, 'message_seq'>): Chat =>
  (message_scene === 'group' ? groupChat : privateChat)(peer_id)

/** Who wrote a message and when, in Unix seconds. */
export interface Stamp {
  senderId: number
  time: number
}

/** Between Milky's three-part names for messages and baibao's ids, for one account. */
export class Ids {
  readonly selfId: number
  readonly #scope: Scope
  readonly #blocks = new QuickLRU<string, number>({ maxSize: 2000 })

  constructor(scope: Scope, selfId: number) {
    this.#scope = scope
    this.selfId = selfId
  }

  idOf(place: Place): number {
    const { message_scene, message_seq } = place
    if (message_scene !== 'group') return this.#stored.idOf(this.selfId, keyOf(place, message_seq))
    const key = keyOf(place, Math.floor(message_seq / BLOCK))
    const block = this.#blocks.get(key) ?? this.#stored.idOf(this.selfId, key)
    this.#blocks.set(key, block)
    return block * BLOCK + (message_seq % BLOCK)
  }

  /**
   * For a message that has just been heard or sent. A private chat's number can come round again, and then the new
   * message gets a new id and the old id names nothing.
   */
  idOfNew(place: Place, stamp: Stamp): number {
    if (place.message_scene === 'group') return this.idOf(place)
    const key = keyOf(place, place.message_seq)
    if (!this.isSameMessage(place, stamp)) this.#stored.retire(this.selfId, key)
    for (const mark of ['taken', this.#markOf(stamp)]) this.#stored.idOf(this.selfId, key + mark)
    return this.idOf(place)
  }

  /** False when the number was heard or sent as another message than this one. */
  isSameMessage(place: Place, stamp: Stamp): boolean {
    const isMarked = (mark: string) => this.#stored.find(this.selfId, keyOf(place, place.message_seq) + mark)
    return !isMarked('taken') || Boolean(isMarked(this.#markOf(stamp)))
  }

  /** Undefined for an id that was not issued to this account on Milky. */
  placeOf(id: number): Place | undefined {
    const isGroups = id >= SMALLEST_GROUP_ID
    const key = this.#stored.keyOf(this.selfId, isGroups ? Math.floor(id / BLOCK) : id)
    const [, scene, peer, number] = KEY.exec(key ?? '') ?? []
    if (!scene || isGroups !== (scene === 'group')) return undefined
    const message_seq = isGroups ? Number(number) * BLOCK + (id % BLOCK) : Number(number)
    return { message_scene: scene as Scene, peer_id: Number(peer), message_seq }
  }

  /** The reply to a send and the event for it need not agree on the time. */
  #markOf({ senderId, time }: Stamp): string {
    return senderId === this.selfId ? 'own' : String(time)
  }

  get #stored(): MessageIds {
    return this.#scope.use(messageIds)
  }
}
