import { activity } from '../activity/activity.ts'
import { Emitter } from '../core/emitter.ts'
import { messageSource, type Source } from '../core/provenance.ts'
import { accountService, type Scope } from '../core/scope.ts'
import { DAY, MINUTE } from '../core/time.ts'
import { accountId } from '../qq/account-id.ts'
import { type Chat, chatKey } from '../qq/chat.ts'
import type { MessageEvent } from '../qq/events.ts'
import { resourceIdsOf } from '../qq/resources.ts'
import { Backlog } from '../store/backlog.ts'
import type { Database } from '../store/database.ts'
import { erasure } from '../store/erasure.ts'
import { hasUnindexed, indexNewMessages, noteNewTime } from './indexing.ts'
import { historyTables } from './tables.ts'

/** How far our clock may be from QQ's when we match a message that we sent with its report. */
const CLOCK_SKEW = 10 * MINUTE
const INDEXED_AT_ONCE = 100

/** Writes what one account hears. All that arrives in one turn of the event loop shares a transaction. */
export class HistoryWriter {
  /** Fires as a recall is stored. `time` is the message's own, or 0 if it is unknown. */
  readonly recalled = new Emitter<{ chat: Chat; time: number }>()
  /** Fires after a message is stored, or found to be stored already. */
  readonly stored = new Emitter<Chat>()
  readonly #scope: Scope
  readonly #db: Database
  readonly #backlog: Backlog

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(historyTables)
    this.#backlog = new Backlog(scope, '聊天记录', scope.use(activity).transaction)
    scope.onClose(() => this.index())
  }

  /** `reported` is false when we record a message as we send it, and true when QQ reports it. */
  add(message: MessageEvent, { reported = true, madeFrom = [] as readonly Source[] } = {}): void {
    this.#queue(
      (selfId) => {
        this.#insert(selfId, message, reported)
        if (message.id) this.#scope.use(erasure).derive(messageSource(selfId, message.id), madeFrom)
      },
      () => this.stored.emit(message.chat),
    )
  }

  /** Erases a message's words, and all that was made from them. Who sent it and when is kept. */
  recall(chat: Chat, messageId: number): void {
    this.#queue((selfId) => {
      const key = [selfId, chatKey(chat), messageId]
      const row = this.#db.get<{ record: number; time: number }>(
        `SELECT record, time FROM messages INDEXED BY messages_by_id
         WHERE self_id = ? AND chat = ? AND message_id = ? ORDER BY record DESC`,
        ...key,
      )
      if (row) this.#db.run(`UPDATE messages SET recalled = 1, segments = '[]' WHERE record = ?`, row.record)
      else this.#db.run('INSERT OR IGNORE INTO unmatched_recalls VALUES (?, ?, ?, ?)', ...key, Date.now())
      this.#scope.use(erasure).erase([messageSource(selfId, messageId)])
      this.recalled.emit({ chat, time: row?.time ?? 0 })
    })
    this.flush()
  }

  /** Notes ids that were seen in a chat, within the stored message `record` if there is one. */
  addResources(chat: Chat, ids: readonly string[], { record = 0, inForward = false } = {}): void {
    this.#queue((selfId) => this.#insertResources(selfId, chat, ids, record, inForward))
  }

  /** Every read calls this first, so whatever anyone has seen in the store is on disk. */
  flush(): void {
    this.#backlog.flush()
  }

  /** Every read of the search index, `message_days` or the daily totals calls this first. */
  index(): void {
    this.flush()
    if (!hasUnindexed(this.#db)) return
    this.#backlog.add(() => indexNewMessages(this.#scope))
    this.flush()
  }

  #queue(write: (selfId: number) => void, onStored?: () => void): void {
    const selfId = this.#scope.use(accountId).known
    this.#backlog.add(() => write(selfId), onStored)
  }

  #insert(selfId: number, message: MessageEvent, reported: boolean): void {
    const { id, chat, sender, sequence } = message
    const userId = reported ? sender.userId : selfId
    const segments = JSON.stringify(message.segments, withoutBytes)
    const time = +message.time <= Date.now() + DAY ? +message.time : Date.now()
    const copy = this.#db.get<{ record: number; reported: number; recalled: number }>(
      `SELECT record, reported, recalled FROM messages INDEXED BY messages_by_id
       WHERE message_id = ?1 AND ?1 != 0 AND self_id = ?2 AND chat = ?3 AND user_id = ?4
         AND iif(reported = ?5, reported AND time = ?6, abs(time - ?6) < ${CLOCK_SKEW})`,
      ...[id, selfId, chatKey(chat), userId, Number(reported), +message.time],
    )
    if (copy && (copy.reported || !reported)) return
    if (copy) {
      // The report has the ids of the attachments, which we could not know when sending.
      this.#db.run(
        'UPDATE messages SET reported = 1, sequence = ?, time = ?, segments = iif(recalled, segments, ?) WHERE record = ?',
        ...[sequence, time, segments, copy.record],
      )
      noteNewTime(this.#db, time, copy.record)
      if (!copy.recalled) this.#insertResources(selfId, chat, resourceIdsOf(message.segments), copy.record, false)
      return
    }

    // When events come over two connections, a recall can arrive before its message.
    const recalled = this.#db.get(
      'SELECT 1 FROM unmatched_recalls WHERE message_id = ? AND chat = ? AND self_id = ?',
      ...[id, chatKey(chat), selfId],
    )
    const { id: record } = this.#db.run(
      'INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...[selfId, chatKey(chat), id, sequence, time, userId, sender.nickname, sender.card, sender.role],
      ...[Number(reported), recalled ? 1 : 0, recalled ? '[]' : segments],
    )
    if (reported && !recalled) this.#insertResources(selfId, chat, resourceIdsOf(message.segments), record, false)
    if (record % INDEXED_AT_ONCE === 0) this.#backlog.add(() => indexNewMessages(this.#scope))
  }

  #insertResources(selfId: number, chat: Chat, ids: readonly string[], record: number, inForward: boolean): void {
    for (const id of ids) {
      this.#db.run(
        'INSERT OR REPLACE INTO message_resources VALUES (?, ?, ?, ?, ?, ?)',
        ...[id, selfId, chatKey(chat), record, Number(inForward), Date.now()],
      )
    }
  }
}

/** Media that we send is embedded in its segment. Those bytes are not stored. */
function withoutBytes(key: string, value: unknown): unknown {
  return key !== 'text' && typeof value === 'string' && /^(base64:\/\/|data:)/.test(value) ? undefined : value
}

export const historyWriter = accountService('history writer', (scope) => new HistoryWriter(scope))
