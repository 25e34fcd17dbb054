import { Failure } from '../../../core/failure.ts'
import type { BackendAccount } from '../../backend.ts'
import { type Chat, chatKey } from '../../chat.ts'
import { messageIds } from '../../message-ids.ts'
import { Refusal } from '../../refusal.ts'
import { type RawSegment, toSegments } from '../../segments.ts'
import { asFields, asNumber, asRows, type Fields } from '../../values.ts'
import { addressOf, plainAction, postsTo, readsHistoryOf } from '../actions.ts'
import { toMessage } from '../events.ts'
import { CountedLedger, type Ledger, UnprovenLedger } from './ledger.ts'
import { isAlike, type Known, type Sighting, sightingOf } from './sighting.ts'

/** How far back a message is looked for after it was numbered afresh. */
const SEARCHED_MESSAGES = 100

export type Call = (action: string, params: object) => Promise<unknown>

const isMissing = (error: unknown) => error instanceof Refusal && error.class === 'missing'

function lost(id: unknown): Refusal {
  const message = `目标不存在：协议端已经找不到消息 ${id}，什么都没做`
  return new Refusal('onebot', message, {
    class: 'missing',
    hint: '它已被撤回，或协议端重启后换了编号；可以在 QQ 里操作',
  })
}

/**
 * Stands between baibao and an implementation whose ids may pass to other messages. What comes in gets ids that last.
 * An id goes out only once the implementation has shown that it still means the same message by it.
 */
export class IdGuard {
  readonly ledger: Ledger
  /** Its ids are the implementation's own. */
  readonly read: Call
  readonly #selfId: number
  /** Unix seconds. The implementation may have started again at any time before. */
  readonly #since: number

  constructor(account: BackendAccount, kind: 'counted' | 'unproven', read: Call, since: number) {
    const selfId = account.knownSelfId ?? 0
    this.#since = Math.floor(since / 1000)
    this.ledger = new (kind === 'counted' ? CountedLedger : UnprovenLedger)(account.scope.use(messageIds), selfId)
    this.read = read
    this.#selfId = selfId
  }

  async call(action: string, params: Fields, send: Call): Promise<unknown> {
    const name = plainAction(action)
    if (name === 'get_msg' && this.#isOurs(params.message_id)) return this.#fetch(asNumber(params.message_id))
    const reply = await send(action, await this.#outgoing(name, params))
    const fields = asFields(reply)
    const sentTo = postsTo(action, params)
    if (sentTo && asNumber(fields.message_id)) {
      return { ...fields, message_id: await this.#nameSent(asNumber(fields.message_id), sentTo, params.message) }
    }
    if (name === 'get_msg') return this.#withQuote(this.#name({ message_id: params.message_id, ...fields }))
    if (name === 'delete_msg') this.ledger.current.delete(this.ledger.find(asNumber(params.message_id))?.wireId ?? 0)
    if (name === 'get_essence_msg_list' && Array.isArray(reply)) return asRows(reply).map((row) => this.about(row))
    if (!Array.isArray(fields.messages)) return reply
    const chat = readsHistoryOf(action, params)
    // The items of a forward are in no chat, and cannot be acted on.
    if (!chat) return { ...fields, messages: asRows(fields.messages).map((row) => ({ ...row, message_id: 0 })) }
    const rows = this.#namePage(asRows(fields.messages), chat)
    return { ...fields, messages: await Promise.all(rows.map((row) => this.#withQuote(row))) }
  }

  /** A message event under our ids. Undefined for an old one that is reported again at login. */
  async heard(event: Fields): Promise<Fields | undefined> {
    const seen = this.sight(event)
    if (!seen) return event
    const isNew = seen.time >= this.#since
    if (!isNew && this.ledger instanceof CountedLedger && this.ledger.isKnown(seen)) return undefined
    return this.#withQuote({ ...event, message_id: this.ledger.idOf(seen, { isNew, mayBeMistaken: true }) })
  }

  /** A notice or a row that names a message, under our id. */
  about(fields: Fields): Fields {
    const wireId = asNumber(fields.message_id)
    return wireId ? { ...fields, message_id: this.ledger.meantBy(wireId) ?? 0 } : fields
  }

  /** `chat` is for a record that does not name its own. */
  sight(record: Fields, chat?: Chat): Sighting | undefined {
    const message = toMessage(record, this.#selfId)
    const where = message.chat ?? chat
    return where && message.id ? sightingOf(message, where, asNumber(record.time)) : undefined
  }

  #name(record: Fields, chat?: Chat, { isNew = false, isUnique = false } = {}): Fields {
    const seen = this.sight(record, chat)
    if (!seen) return this.about(record)
    const mayBeMistaken = !isUnique && toSegments(record.message).some(({ data }) => 'file' in data)
    const place = seen.chat.type === 'group' ? addressOf(seen.chat) : { target_id: seen.chat.id }
    return { ...record, ...place, message_id: this.ledger.idOf(seen, { isNew, mayBeMistaken }) }
  }

  #namePage(rows: Fields[], chat: Chat): Fields[] {
    const sightings = rows.map((row) => this.sight(row, chat))
    return rows.map((row, at) => {
      const seen = sightings[at]
      const alike = sightings.filter((other) => seen && other && isAlike(seen, other))
      return this.#name(row, chat, { isUnique: alike.length === 1 })
    })
  }

  async #getMessage(wireId: number): Promise<Fields> {
    return { ...asFields(await this.read('get_msg', { message_id: wireId })), message_id: wireId }
  }

  /** The message has left, so a failure to read it back must not fail the send. */
  async #nameSent(wireId: number, chat: Chat, message: unknown): Promise<unknown> {
    const record = await this.#getMessage(wireId).catch(() => ({}))
    const isOwn = this.sight(record, chat)?.senderId === this.#selfId
    return this.#name(isOwn ? record : { message_id: wireId, user_id: this.#selfId, message }, chat, { isNew: true })
      .message_id
  }

  /** A quote whose message cannot be found is left out. */
  async #withQuote(record: Fields): Promise<Fields> {
    const segments: RawSegment[] = toSegments(record.message)
    const at = segments.findIndex(({ type }) => type === 'reply')
    const wireId = asNumber(segments[at]?.data.id)
    if (!wireId) return record
    const id = this.ledger.meantBy(wireId) ?? (await this.#lookUp(wireId, this.sight(record)?.chat))
    const quote = id ? [{ type: 'reply', data: { id: String(id) } }] : []
    return { ...record, message: segments.toSpliced(at, 1, ...quote) }
  }

  /** Napuketto quotes a message that it has not seen by QQ's own id of 19 digits, which it does not take back. */
  async #lookUp(wireId: number, chat: Chat | undefined): Promise<unknown> {
    if (!Number.isSafeInteger(wireId)) return undefined
    const record = await this.#getMessage(wireId).catch(() => undefined)
    return record && this.#name(record, chat).message_id
  }

  /** An id that an unknown implementation gave to someone else, and we have never seen, is passed on as it is. */
  #isOurs(id: unknown): boolean {
    return this.ledger instanceof CountedLedger || this.ledger.find(asNumber(id)) !== undefined
  }

  /** The message's record, if the implementation still has it under the id that we know. */
  async #confirm(known: Known): Promise<Fields | undefined> {
    const record = await this.#getMessage(known.wireId).catch((error: unknown) => {
      if (!isMissing(error)) throw error
      this.ledger.current.delete(known.wireId)
    })
    const named = record && this.#name(record, known.chat)
    return named?.message_id === known.id ? named : undefined
  }

  async #locate(id: number): Promise<{ known: Known; record: Fields }> {
    const known = this.ledger.find(id)
    const record = known && (await this.#confirm(known))
    if (known && record) return { known, record }
    if (!known || !(this.ledger instanceof CountedLedger)) throw lost(id)

    // Reading a chat's history makes the implementation number it afresh.
    const action = known.chat.type === 'group' ? 'get_group_msg_history' : 'get_friend_msg_history'
    const page = await this.read(action, { ...addressOf(known.chat), count: SEARCHED_MESSAGES }).catch(() => undefined)
    const rows = this.#namePage(asRows(asFields(page).messages), known.chat)
    const found = rows.find((row) => row.message_id === id)
    if (!found) throw lost(id)
    return { known: this.ledger.find(id) ?? known, record: found }
  }

  async #fetch(id: number): Promise<Fields> {
    return this.#withQuote((await this.#locate(id)).record)
  }

  async #wireIdOf(id: unknown): Promise<unknown> {
    if (!this.#isOurs(id)) return id
    const { wireId } = await this.#locate(asNumber(id)).then(
      ({ known }) => known,
      (error: unknown) => {
        // Where messages cannot be read, an id is good for as long as the connection has held.
        const known = this.ledger.find(asNumber(id))
        const isUnreadable = error instanceof Refusal && error.class === 'unsupported'
        if (isUnreadable && known && this.ledger.isCurrent(known)) return known
        throw error
      },
    )
    return typeof id === 'string' ? String(wireId) : wireId
  }

  async #outgoing(action: string, params: Fields): Promise<Fields> {
    const isCounted = this.ledger instanceof CountedLedger
    const outgoing = { ...params }
    // Elsewhere these are a sequence number and a forward's own id.
    const others = isCounted ? ['message_seq', ...(action === 'get_forward_msg' ? ['id'] : [])] : []
    for (const key of ['message_id', ...others]) if (params[key]) outgoing[key] = await this.#wireIdOf(params[key])
    for (const key of ['message', 'messages']) {
      const segments = typeof params[key] === 'string' && params.auto_escape ? [] : toSegments(params[key])
      if (segments.some(({ type }) => type === 'reply' || type === 'node')) outgoing[key] = await this.#aimed(segments)
    }
    return outgoing
  }

  /** A message goes without its quote rather than not at all. A forward goes whole or not at all. */
  async #aimed(segments: RawSegment[]): Promise<RawSegment[]> {
    const aimed: RawSegment[] = []
    const sources = new Set<string>()
    for (const { type, data } of segments) {
      if (type === 'reply') {
        const id = await this.#wireIdOf(data.id).catch((error: unknown) => {
          if (!(error instanceof Refusal)) throw error
        })
        if (id) aimed.push({ type, data: { id } })
      } else if (type === 'node' && data.id) {
        aimed.push({ type, data: { ...data, id: await this.#wireIdOf(data.id) } })
        const source = this.ledger instanceof CountedLedger && this.ledger.find(asNumber(data.id))
        if (source) sources.add(chatKey(source.chat))
      } else if (type === 'node' && Array.isArray(data.content)) {
        aimed.push({ type, data: { ...data, content: await this.#aimed(toSegments(data.content)) } })
      } else aimed.push({ type, data })
    }
    // Napuketto looks for them all in the first one's chat.
    if (sources.size > 1) throw new Failure('unsupported', '这个协议端一次只能合并转发同一个会话里的消息')
    return aimed
  }
}
