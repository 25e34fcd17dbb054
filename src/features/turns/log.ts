import type { TurnEnded, TurnSkip } from '../../conversation/turn-events.ts'
import { SKIP_REASONS } from '../../conversation/wake.ts'
import { configuration } from '../../core/config.ts'
import type { Source } from '../../core/provenance.ts'
import { accountService, type Scope } from '../../core/scope.ts'
import { maskSecrets, maskStrings } from '../../core/secrets.ts'
import { DAY } from '../../core/time.ts'
import type { TokenCount } from '../../llm/messages.ts'
import { accountId } from '../../qq/account-id.ts'
import { type Chat, chatKey } from '../../qq/chat.ts'
import type { MessageEvent } from '../../qq/events.ts'
import { Backlog } from '../../store/backlog.ts'
import { clock } from '../../store/clock.ts'
import type { Database, SqlValue } from '../../store/database.ts'
import { erasure } from '../../store/erasure.ts'
import { Parts, type StoredRequest } from './parts.ts'
import { excerpt, headingOf, type RunningTurn, sourcesOf } from './running.ts'
import { turnSettings } from './settings.ts'
import { promptsIn, type Step, stepsOf } from './steps.ts'
import { turnTables } from './tables.ts'
import { verdictOf } from './verdict.ts'

/** Strangers could otherwise fill the disk with messages that get no answer. */
const MOST_SKIPS = 100_000
const PRUNED_AT_ONCE = 200
const CUT_OFF = '这一轮还没结束，baibao 就退出了，可能是被强行结束、内存不足或断电。已经办了的事见调用记录'
export const NEVER_REACHED = '这条消息还在排队，baibao 就退出了，或者这个账号的连接重启了'

export interface StoredDetail {
  steps: Step[]
  tokens: TokenCount
  requests: StoredRequest[]
  /** For a replay: the caller's messages, and all that the first request was made from. */
  asked: number[]
  opening: Source[]
}

/** What accounts that share a database have in common. */
interface Shared {
  parts: Parts
  running: Map<string, RunningTurn>
  waiting: Map<string, number>
}

const byDatabase = new WeakMap<Database, Shared>()

/** Stores an account's turns, each after its answer has gone, and the messages that got none. */
export class TurnLog {
  readonly db: Database
  readonly parts: Parts
  /** By their keys, those of every account in this database. */
  readonly running: Shared['running']
  /** Since when each message has been waiting for a turn, by its account and its id, likewise. */
  readonly waiting: Shared['waiting']
  readonly #scope: Scope
  readonly #backlog: Backlog

  constructor(scope: Scope) {
    this.#scope = scope
    this.db = scope.use(turnTables)
    const shared = byDatabase.get(this.db) ?? { parts: new Parts(this.db), running: new Map(), waiting: new Map() }
    byDatabase.set(this.db, shared)
    this.parts = shared.parts
    this.running = shared.running
    this.waiting = shared.waiting
    scope.onClose(() => {
      for (const key of this.waiting.keys()) if (key.startsWith(this.#waitKey(''))) this.waiting.delete(key)
    })
    scope.onClose(scope.use(erasure).erased.on(() => this.parts.forget()))
    this.#backlog = new Backlog(scope, '对话记录', (work) => {
      try {
        this.db.transaction(work)
      } catch (error) {
        this.parts.forget()
        throw error
      }
    })
  }

  /** Rows from before this are no longer shown. */
  get oldest(): number {
    const { keep_days } = this.#scope.use(configuration).read(turnSettings).turns
    return this.#scope.use(clock).forRetention() - keep_days * DAY
  }

  flush(): void {
    this.#backlog.flush()
  }

  addSkip({ chat, userId, message, reason }: TurnSkip): void {
    const [time, messages] = [Date.now(), message ? [message] : []]
    this.#endWaits(messages)
    this.#backlog.add(() => this.#storeSkip(chat, userId, messages, { time, reason: SKIP_REASONS[reason] }))
  }

  /** Stores the row as it must read if the message's turn never comes. Until then it shows as waiting. */
  addWait(message: MessageEvent): void {
    const row = { time: Date.now(), reason: NEVER_REACHED }
    this.#endWaits([message])
    this.waiting.set(this.#waitKey(message.id), row.time)
    this.#backlog.add(() => this.#storeSkip(message.chat, message.sender.userId, [message], row))
  }

  /** Stores the row as it must read if the host is killed during the turn. It is hidden while the turn runs. */
  begin(turn: RunningTurn): void {
    this.#endWaits(turn.info.request)
    this.running.set(turn.key, turn)
    this.#backlog.add(() => this.#storeStart(turn))
  }

  addTurn(turn: RunningTurn, ended: TurnEnded): void {
    const [endedAt, milliseconds] = [Date.now(), turn.elapsed]
    this.#backlog.add(() => this.#storeTurn(turn, ended, endedAt, milliseconds))
    this.#endWaits(turn.info.request)
    this.running.delete(turn.key)
  }

  /** Deletes some of what is past its time. True if there may be more. */
  prune(): boolean {
    const { oldest, db } = this
    // A turn stays for as long as a later one quotes it, since erasing that one goes by its links.
    const { changes } = db.run(
      `DELETE FROM turns WHERE id IN (
         SELECT id FROM turns old WHERE time < ?1 AND (turn IS NULL OR NOT EXISTS (
           SELECT 1 FROM turns WHERE chat = old.chat AND self_id = old.self_id AND time >= ?1 AND history_since <= old.ended
         )) UNION ALL
         SELECT id FROM turns WHERE turn IS NULL AND id <= (SELECT max(id) FROM turns) - ?2 LIMIT ?3
       )`,
      ...[oldest, MOST_SKIPS, PRUNED_AT_ONCE],
    )
    db.run('DELETE FROM turn_parts WHERE turn_id IS NULL AND day < ?', Math.floor(oldest / DAY))
    if (changes > 0) this.parts.forget()
    return changes > 0
  }

  #storeSkip(chat: Chat, userId: number, messages: MessageEvent[], row: { time: number; reason: string }): void {
    const heading = headingOf(this.#scope, chat, userId, messages)
    this.#insert(chat, { ...heading, ...row, outcome: 'skipped' }, sourcesOf(messages))
  }

  #endWaits(messages: readonly MessageEvent[]): void {
    for (const { id } of messages) {
      const time = this.waiting.get(this.#waitKey(id))
      if (time === undefined) continue
      this.waiting.delete(this.#waitKey(id))
      const sql = 'DELETE FROM turns WHERE (time, message_id, reason) = (?, ?, ?)'
      this.#backlog.add(() => this.db.run(sql, time, id, NEVER_REACHED))
    }
  }

  #waitKey(messageId: number | ''): string {
    return `${this.#scope.use(accountId).known} ${messageId}`
  }

  #storeStart({ info, heading, time }: RunningTurn): number {
    return this.#insert(info.chat, { ...heading, time, outcome: 'failed', reason: CUT_OFF }, sourcesOf(info.request))
  }

  #storeTurn(turn: RunningTurn, ended: TurnEnded, endedAt: number, milliseconds: number): void {
    const { info, events, isErased } = turn
    const { source, sent, history } = info.sources
    const { outcome, reason } = verdictOf(info.reason, events, ended)
    const steps = isErased ? [] : stepsOf(events)
    const said = steps.flatMap((step) => (step.type === 'spoke' ? step.text : []))
    const id =
      this.db.get<{ id: number }>('SELECT id FROM turns WHERE turn = ?', turn.key)?.id ?? this.#storeStart(turn)
    this.db.run(
      `UPDATE turns SET (outcome, reason, answer, tokens, milliseconds, ended, history_since) = (?, ?, ?, ?, ?, ?, ?) WHERE id = ?`,
      outcome,
      isErased && outcome === 'failed' ? '这一轮没有完成' : maskSecrets(reason),
      said.length > 0 ? excerpt(said.join('\n')) : null,
      ...[ended.tokens.input + ended.tokens.output, milliseconds, endedAt, history.since ?? null, id],
    )
    // Messages may have joined the request since its start.
    if (info.request.length > 1) this.#storeWords(id, turn.heading.said, sourcesOf(info.request))
    if (!isErased) {
      const lineage = `${this.#scope.use(accountId).known} ${chatKey(info.chat)} ${history.since ?? source}`
      const detail: StoredDetail = {
        steps: maskStrings(steps),
        tokens: ended.tokens,
        // Nothing could say when a history from 0.1.0 must be erased.
        requests: history.isTraced ? this.parts.store(promptsIn(events), id, lineage) : [],
        asked: info.request.map((message) => message.id),
        opening: turn.opening ?? [],
      }
      this.db.run('INSERT INTO turn_details VALUES (?, ?)', id, JSON.stringify(detail))
    }
    this.#scope.use(erasure).derive(`turn record:${id}`, [source, ...sent])
  }

  #insert(chat: Chat, { said, ...row }: Record<string, SqlValue>, saidIn: Source[]): number {
    const columns = Object.keys(row)
    const sql = `INSERT INTO turns (chat, ${columns.join()}) VALUES (?${', ?'.repeat(columns.length)})`
    const { id } = this.db.run(sql, chatKey(chat), ...Object.values(row))
    this.#storeWords(id, said ?? null, saidIn)
    return id
  }

  #storeWords(id: number, said: SqlValue, saidIn: Source[]): void {
    if (!said) return
    this.db.run('INSERT INTO turn_words VALUES (?1, ?2) ON CONFLICT DO UPDATE SET said = ?2', id, said)
    this.#scope.use(erasure).derive(`turn words:${id}`, saidIn)
  }
}

export const turnLog = accountService('turn log', (scope) => new TurnLog(scope))
