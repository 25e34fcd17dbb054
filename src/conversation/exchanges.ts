import { settle, surplus } from '../agent/compaction.ts'
import { configuration } from '../core/config.ts'
import { Emitter } from '../core/emitter.ts'
import { messageSource, type Source } from '../core/provenance.ts'
import { accountService, type Scope } from '../core/scope.ts'
import { DAY, HOUR, MINUTE } from '../core/time.ts'
import { chatOfKey } from '../history/tables.ts'
import { historyWriter } from '../history/writer.ts'
import { estimateTokens, type Message } from '../llm/messages.ts'
import { accountId } from '../qq/account-id.ts'
import { type Chat, chatKey } from '../qq/chat.ts'
import { clock } from '../store/clock.ts'
import type { Database, SqlValue } from '../store/database.ts'
import { erasure } from '../store/erasure.ts'
import { conversationSettings } from './settings.ts'
import { conversationTables } from './tables.ts'

const IN_CHAT = 'self_id = ? AND chat = ?'
const CACHED_CHATS = 16

/** How far QQ's clock may be ahead of ours. */
const CLOCK_SKEW = MINUTE

/** Summarising starts at this share of the window, so that it is usually over before any turn has to leave. */
const NEARLY_FULL = 0.8

export interface Exchange<Messages = Message[]> {
  id: number
  kind: 'turn' | 'left' | 'summary'
  time: number
  tokens: number
  turn: Source | null
  messages: Messages
  for_others: Messages | null
  reader: number | null
}

export interface FinishedTurn {
  turn: Source
  /** What else it goes with: the earlier turns that it was shown, and the messages that it sent. */
  sources: readonly Source[]
  messages: readonly Message[]
  /** Present if only its caller may be shown it whole. */
  personal?: { userId: number | undefined; forOthers: readonly Message[] }
}

/** What the model remembers of each chat: one row for each finished turn, so a turn is kept or dropped whole. */
export class Exchanges {
  readonly cleared = new Emitter<Chat>()
  readonly #scope: Scope
  readonly #db: Database
  readonly #cache = new Map<string, Exchange[]>()

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(conversationTables)
    const forgetOld = () => {
      this.#db.run(
        'DELETE FROM exchanges WHERE time < ?',
        scope.use(clock).forRetention() - this.#settings.history_days * DAY,
      )
      this.#cache.clear()
    }
    forgetOld()
    scope.every(HOUR, forgetOld)
    scope.onClose(
      scope.use(erasure).erased.on((gone) => {
        if ([...gone].some((source) => source.startsWith('exchange:'))) this.#cache.clear()
      }),
    )
    scope.onClose(scope.use(historyWriter).recalled.on(({ chat, time }) => this.eraseUntraced(chat, time)))
  }

  /** The chat's history, as a turn of this person's may be shown it. */
  load(chat: Chat, userId?: number): Message[] {
    return this.#shown(chat).flatMap(
      ({ messages, for_others, reader }) => (reader !== userId && for_others) || messages,
    )
  }

  turns(chat: Chat): Source[] {
    return this.#shown(chat).flatMap(({ turn }) => turn ?? [])
  }

  append(chat: Chat, { turn, sources, personal, ...finished }: FinishedTurn): void {
    const kept = this.#all(chat)
    const messages = settle(finished.messages)
    const [time, tokens] = [Date.now(), estimateTokens(messages)]
    const [for_others, reader] = personal ? [settle(personal.forOthers), personal.userId ?? null] : [null, null]
    const id = this.#db.transaction(() => {
      const { id } = this.#db.run(
        `INSERT INTO exchanges (self_id, chat, time, tokens, messages, sent, turn, for_others, reader)
         VALUES (?, ?, ?, ?, ?, '', ?, ?, ?)`,
        ...[...this.#key(chat), time, tokens, JSON.stringify(messages)],
        ...[turn, for_others && JSON.stringify(for_others), reader],
      )
      this.#scope.use(erasure).derive(`exchange:${turn}`, [turn, ...sources])
      return id
    })
    kept.push({ id, kind: 'turn', time, tokens, turn, messages, for_others, reader })
    if (this.#settings.history_tokens === 0) return void this.drop(chat)
    const lastToLeave = this.#surplus(chat, 1).at(-1)
    if (!lastToLeave) return
    const sql = `UPDATE exchanges SET kind = 'left' WHERE ${IN_CHAT} AND kind = 'turn' AND id <= ?`
    this.#db.run(sql, ...this.#key(chat), lastToLeave.id)
    this.#cache.delete(this.#key(chat).join())
  }

  /**
   * The oldest turns, if they have left the window or soon will, after the summary that they continue. A summary is
   * continued for a day only, because it is deleted when its first turn would have been.
   */
  dueForSummary(chat: Chat): Exchange[] {
    const all = this.#all(chat)
    const waiting = [...all.filter(({ kind }) => kind === 'left'), ...this.#surplus(chat, NEARLY_FULL)]
    let room = this.#settings.history_tokens
    const due = waiting.filter(({ tokens }, index) => {
      room -= tokens
      return index === 0 || room >= 0
    })
    const previous = all.findLast(({ kind }) => kind === 'summary')
    return previous && due[0] && due[0].time - previous.time < DAY ? [previous, ...due] : due
  }

  /**
   * Puts a summary in the place of these, to be erased with whatever any of them would have been. Without one, the
   * turns among them just go. If any has gone meanwhile nothing changes, as the summary may repeat it.
   */
  replace(chat: Chat, covered: readonly Exchange[], summary?: Message[]): void {
    const isSame = (a: Exchange, b: Exchange) => a.id === b.id && a.turn === b.turn
    const [first] = covered
    this.#db.transaction(() => {
      this.#cache.delete(this.#key(chat).join())
      if (!first || !covered.every((one) => this.#all(chat).some((kept) => isSame(kept, one)))) return
      const sources = this.#scope.use(erasure).sourcesOf(covered.map(({ turn }): Source => `exchange:${turn}`))
      const gone = covered.filter(({ kind }) => summary || kind !== 'summary').map(({ id }) => id)
      this.#delete(chat, 'id IN (SELECT value FROM json_each(?))', JSON.stringify(gone))
      if (!summary) return
      const turn: Source = `summary:${crypto.randomUUID()}`
      this.#db.run(
        `INSERT INTO exchanges (id, self_id, chat, time, tokens, messages, sent, turn, kind)
         VALUES (?, ?, ?, ?, ?, ?, '', ?, 'summary')`,
        ...[first.id, ...this.#key(chat), first.time, estimateTokens(summary), JSON.stringify(summary), turn],
      )
      this.#scope.use(erasure).derive(`exchange:${turn}`, sources)
    })
  }

  summary(chat: Chat): { turns: number; tokens: number; since: Date | undefined } {
    const kept = this.#shown(chat)
    const tokens = kept.reduce((sum, exchange) => sum + exchange.tokens, 0)
    return {
      turns: kept.filter(({ kind }) => kind === 'turn').length,
      tokens,
      since: kept[0] && new Date(kept[0].time),
    }
  }

  /** The chats that last had a turn, the latest first. */
  latestChats(limit: number): Chat[] {
    const sql = 'SELECT chat FROM exchanges WHERE self_id = ? GROUP BY chat ORDER BY max(id) DESC LIMIT ?'
    const rows = this.#db.all<{ chat: string }>(sql, this.#scope.use(accountId).known, limit)
    return rows.map(({ chat }) => chatOfKey(chat))
  }

  /** Starts the chat afresh, and returns how many turns it had. A turn that is running is not kept either. */
  clear(chat: Chat): number {
    this.cleared.emit(chat)
    const { turns } = this.summary(chat)
    this.drop(chat)
    return turns
  }

  /** Forgets the chat's finished turns. */
  drop(chat: Chat): void {
    this.#delete(chat, 'true')
  }

  dropLatest(chat: Chat): void {
    this.#delete(chat, 'id = ?', this.#shown(chat).at(-1)?.id ?? 0)
  }

  /**
   * Turns stored by 0.1.0 do not say what they showed. So when something that has existed `since` then is erased, every
   * one that could have shown it goes, with its answers and the turns after it. Without a chat, in every chat.
   */
  eraseUntraced(chat: Chat | undefined, since: number): void {
    const selfId = this.#scope.use(accountId).known
    const untraced = this.#db.all<{ id: number; chat: string; sent: string }>(
      `SELECT id, chat, sent FROM exchanges INDEXED BY exchanges_by_turn
       WHERE turn IS NULL AND self_id = ? AND ? IN ('', chat) AND time >= ?`,
      ...[selfId, chat ? chatKey(chat) : '', since - CLOCK_SKEW],
    )
    if (untraced.length === 0) return
    this.#cache.clear()
    for (const { id, chat } of untraced)
      this.#db.run(`DELETE FROM exchanges WHERE ${IN_CHAT} AND id >= ?`, selfId, chat, id)
    const answers = untraced.flatMap(({ sent }) => sent.match(/-?\d+/g) ?? [])
    this.#scope.use(erasure).erase(answers.map((id) => messageSource(selfId, Number(id))))
  }

  /** The record of the last stored message that the model has been shown. */
  readUpTo(chat: Chat): number {
    const sql = `SELECT record FROM read_marks WHERE ${IN_CHAT}`
    return this.#db.get<{ record: number }>(sql, ...this.#key(chat))?.record ?? 0
  }

  markRead(chat: Chat, record: number): void {
    const sql =
      'INSERT INTO read_marks VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET record = max(record, excluded.record)'
    this.#db.run(sql, ...this.#key(chat), record)
  }

  #shown(chat: Chat): Exchange[] {
    return this.#all(chat).filter(({ kind }) => kind !== 'left')
  }

  /** The oldest turns that must go for the rest to fit this share of the window, less what summaries take of it. */
  #surplus(chat: Chat, share: number): Exchange[] {
    const turns = this.#all(chat).filter(({ kind }) => kind === 'turn')
    const summaries = this.#all(chat).filter(({ kind }) => kind === 'summary')
    const window = this.#settings.history_tokens
    const room = Math.max(
      window / 2,
      summaries.reduce((rest, { tokens }) => rest - tokens, window),
    )
    return turns.slice(
      0,
      surplus(
        turns.map(({ tokens }) => tokens),
        share * room,
      ),
    )
  }

  #all(chat: Chat): Exchange[] {
    const key = this.#key(chat)
    const cached = this.#cache.get(key.join())
    if (cached) return cached
    const kept = this.#db
      .all<Exchange<string>>(`SELECT * FROM exchanges WHERE ${IN_CHAT} ORDER BY id`, ...key)
      .map((row) => ({
        ...row,
        messages: JSON.parse(row.messages) as Message[],
        for_others: JSON.parse(row.for_others ?? 'null') as Message[] | null,
      }))
    if (this.#cache.size >= CACHED_CHATS) this.#cache.clear()
    this.#cache.set(key.join(), kept)
    return kept
  }

  #delete(chat: Chat, condition: string, ...values: SqlValue[]): void {
    const key = this.#key(chat)
    this.#cache.delete(key.join())
    this.#db.run(`DELETE FROM exchanges WHERE ${IN_CHAT} AND ${condition}`, ...key, ...values)
  }

  #key(chat: Chat): [number, string] {
    return [this.#scope.use(accountId).known, chatKey(chat)]
  }

  get #settings() {
    return this.#scope.use(configuration).read(conversationSettings).chat
  }
}

export const exchanges = accountService('exchanges', (scope) => new Exchanges(scope))
