import { SKIP_REASONS } from '../../conversation/wake.ts'
import type { Scope } from '../../core/scope.ts'
import type { TokenCount } from '../../llm/messages.ts'
import { type Chat, chatKey, isSameChat } from '../../qq/chat.ts'
import type { SqlValue } from '../../store/database.ts'
import { NEVER_REACHED, type StoredDetail, turnLog } from './log.ts'
import { type ShownRequest, showRequest } from './parts.ts'
import type { RunningTurn } from './running.ts'
import { promptsIn, type Step, stepsOf } from './steps.ts'
import type { Verdict } from './verdict.ts'

export interface TurnRow {
  /** Unique among rows. For a turn it is the same while it runs and afterwards. */
  id: string
  /** ISO. */
  time: string
  self_id: number
  /** Null in a private chat. */
  group_id: number | null
  user_id: number | null
  name: string | null
  message_id: number | null
  said: string | null
  outcome: Verdict['outcome'] | 'running'
  reason: string
  /** Why it woke. Null, as is what follows, for a message that got no turn. */
  wake: string | null
  answer: string | null
  tokens: number | null
  /** Null too for a turn during which the host was killed. */
  milliseconds: number | null
  is_command?: true
}

export interface TurnFilter {
  chat?: Chat
  userId?: number
  outcome?: Verdict['outcome']
  /** Each must be the caller's number, or occur in their name, their words, the answer or the reason. */
  words?: string[]
  until?: number
}

export interface TurnDetail {
  steps: Step[]
  tokens: TokenCount
  isRunning: boolean
  canReplay: boolean
}

const ROWS = `SELECT ifnull(turn, 'skip ' || id) AS id, time, self_id, group_id, user_id, name, message_id, said, outcome,
  reason, wake, answer, tokens, milliseconds FROM turns LEFT JOIN turn_words USING (id)`
const SEARCHES = ['said', 'answer', 'name', 'reason'].map((column) => `${column} LIKE ? ESCAPE '!'`)

/** SQL and its values. It is left out if a value is undefined. */
type Condition = [string, ...(SqlValue | undefined)[]]

function rowsWhere(account: Scope, conditions: Condition[], offset = 0, limit = 1): TurnRow[] {
  const log = account.use(turnLog)
  log.flush()
  const given = conditions.filter((each): each is [string, ...SqlValue[]] => each[1] !== undefined)
  return log.db
    .all<Omit<TurnRow, 'time'> & { time: number }>(
      `${ROWS} WHERE ${['time >= ?', ...given.map(([sql]) => sql)].join(' AND ')}
       ORDER BY time DESC, turns.id DESC LIMIT ? OFFSET ?`,
      ...[log.oldest, ...given.flatMap(([, ...values]) => values), limit, offset],
    )
    .map((row) => ({
      ...row,
      time: new Date(row.time).toISOString(),
      ...(row.reason === SKIP_REASONS.command && { is_command: true }),
    }))
}

function conditionsOf({ chat, userId, outcome, words = [], until }: TurnFilter): Condition[] {
  const holds = (word: string): Condition => [
    `(${SEARCHES.join(' OR ')} OR user_id = ?)`,
    ...SEARCHES.map(() => `%${word.replace(/[!%_]/g, '!$&')}%`),
    Number(word) || null,
  ]
  return [
    ['chat = ?', chat && chatKey(chat)],
    ['user_id = ?', userId],
    ['outcome = ?', outcome],
    ['time < ?', until],
    // The longest is the likeliest to rule a row out.
    ...words.toSorted((a, b) => b.length - a.length).map(holds),
  ]
}

const AMONG = 'IN (SELECT value FROM json_each(?))'
const IS_WAITING = `(reason = '${NEVER_REACHED}' AND self_id || ' ' || message_id ${AMONG})`

/** Finished turns and skips of every account that shares this one's database, newest first. */
export function findTurns(account: Scope, filter: TurnFilter, offset: number, limit: number): TurnRow[] {
  const log = account.use(turnLog)
  const isSettled: Condition = [
    `(ended NOT NULL OR NOT iif(turn IS NULL, ${IS_WAITING}, turn ${AMONG}))`,
    JSON.stringify([...log.waiting.keys()]),
    JSON.stringify([...log.running.keys()]),
  ]
  return rowsWhere(account, [...conditionsOf(filter), isSettled], offset, limit)
}

/** Messages that are queued behind other turns. */
export function waitingMessages(account: Scope, filter: TurnFilter): TurnRow[] {
  const { waiting } = account.use(turnLog)
  if (filter.outcome || waiting.size === 0) return []
  const conditions: Condition[] = [
    ['time >= ?', Math.min(...waiting.values())],
    [IS_WAITING, JSON.stringify([...waiting.keys()])],
    ...conditionsOf(filter),
  ]
  return rowsWhere(account, conditions, 0, waiting.size).map((row) => ({
    ...row,
    outcome: 'running',
    reason: '正在排队，等前面的对话结束',
  }))
}

export const findTurn = (account: Scope, id: string): TurnRow | undefined => rowsWhere(account, [['turn = ?', id]])[0]

export function runningTurns(account: Scope, { chat, userId, outcome, words = [], until }: TurnFilter): TurnRow[] {
  if (outcome) return []
  return [...account.use(turnLog).running.values()]
    .filter(({ info, time }) => isSameChat(info.chat, chat ?? info.chat) && time < (until ?? Infinity))
    .map(runningRow)
    .filter((row) => row.user_id === (userId ?? row.user_id))
    .filter(({ name, user_id, said }) =>
      words.every((word) => [name, user_id, said].join(' ').toLowerCase().includes(word.toLowerCase())),
    )
    .reverse()
}

function runningRow({ heading: { turn, ...heading }, events, time, elapsed }: RunningTurn): TurnRow {
  const doing = { request: '正在等模型', question: '正在等对方确认' }[events.at(-1)?.type as string]
  const progress = { outcome: 'running', reason: doing ?? '正在办', answer: null, tokens: null } as const
  return { id: turn, time: new Date(time).toISOString(), ...heading, ...progress, milliseconds: elapsed }
}

/** Undefined once the turn has been erased or has expired. */
export function storedDetail(account: Scope, id: string): StoredDetail | undefined {
  const log = account.use(turnLog)
  log.flush()
  const sql = 'SELECT detail FROM turns JOIN turn_details USING (id) WHERE turn = ? AND time >= ?'
  const row = log.db.get<{ detail: string }>(sql, id, log.oldest)
  return row && JSON.parse(row.detail)
}

export function detailOf(account: Scope, id: string): TurnDetail | undefined {
  const running = account.use(turnLog).running.get(id)
  if (running) {
    if (running.isErased) return undefined
    const steps = stepsOf(running.events)
    const sum = (kind: keyof TokenCount) =>
      steps.reduce((total, step) => total + (step.type === 'reply' ? step.tokens[kind] : 0), 0)
    return {
      steps,
      tokens: { input: sum('input'), cached: sum('cached'), output: sum('output') },
      isRunning: true,
      canReplay: false,
    }
  }
  const stored = storedDetail(account, id)
  return stored && { steps: stored.steps, tokens: stored.tokens, isRunning: false, canReplay: stored.asked.length > 0 }
}

/** What went to the model in one of a turn's requests. */
export function requestOf(account: Scope, id: string, index: number): ShownRequest | undefined {
  const { running, parts } = account.use(turnLog)
  const turn = running.get(id)
  if (!turn) return parts.load(storedDetail(account, id)?.requests ?? [], index)
  const prompt = turn.isErased ? undefined : promptsIn(turn.events)[index]
  return prompt && showRequest(prompt)
}
