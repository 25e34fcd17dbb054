import { configuration } from '../../core/config.ts'
import { Failure } from '../../core/failure.ts'
import { gaps } from '../../history/gaps.ts'
import { history } from '../../history/history.ts'
import type { StoredMessage } from '../../history/tables.ts'
import { historyWriter } from '../../history/writer.ts'
import { qqAccount } from '../../qq/account.ts'
import { type Chat, chatKey, describeChat, groupChat } from '../../qq/chat.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { tokenCallers } from '../../runtime/standing-rights.ts'
import { lastIssued, type Position } from './cursor.ts'
import { listening } from './listening.ts'
import { type Filter, findIncoming } from './queries.ts'

const PAGE = 100
const LATEST_FEW = 20

export interface Batch {
  /** By record. */
  messages: StoredMessage[]
  /** Nothing that the filter wants is left between the old cursor and this record. */
  upTo: number
  hasMore: boolean
}

/** The chats within the call's reach that have messages, or may have missed some. */
export function readableChats({ use, targetIfAny, reaches }: ToolContext): Chat[] {
  const known = [
    ...use(history).chats(),
    ...use(configuration).listedGroups.map(groupChat),
    ...[targetIfAny ?? []].flat(),
  ]
  return [...new Map(known.filter(reaches).map((chat) => [chatKey(chat), chat])).values()]
}

/**
 * Fetches what the readable chats missed during an outage, and returns what their reader must be told. A reader who
 * `waits` is not kept from a live message by that.
 */
export async function catchUp(context: ToolContext, position: Position | undefined, waits = false): Promise<string[]> {
  const { use, reaches, targetIfAny: target, caller } = context
  await use(listening).start()
  const chats = use(gaps).worthFilling(readableChats(context))
  await new Promise<unknown>((resolve) => {
    const stop = use(qqAccount).events.on('message', ({ chat }) => waits && reaches(chat) && resolve(undefined))
    void Promise.all(chats.map((chat) => use(gaps).fill(chat)))
      .then(stop)
      .then(resolve)
  })

  const { obstacle } = use(listening)
  const named = target ? [target] : (caller.groups ?? []).map(groupChat)
  const unheard = named.filter((chat) => !use(listening).records(chat))
  return [
    obstacle && `现在收不到新消息：${obstacle}`,
    unheard.length > 0 &&
      `${unheard.map(describeChat).join('、')} 没有启用（见 groups 和 private_chats），那里的消息不会保存；用 get_chat_history 读`,
    position?.isOvertaken && 'cursor 之后有些消息已过保留期，被清理了',
    position && use(gaps).describe(chats, { since: position.time }),
  ].filter((note) => typeof note === 'string')
}

/** What came after a record, or without one the latest few. While there is nothing, it waits until `deadline`. */
export async function nextBatch(context: ToolContext, filter: Filter, after: number | undefined, deadline: number) {
  const { use, reaches, signal } = context
  let batch = await read(context, filter, after)
  while (batch.messages.length === 0 && performance.now() < deadline) {
    // A long search yields, so something may have been stored since it began.
    if (lastIssued(context.scope) === batch.upTo)
      await use(listening).arrival(reaches, deadline - performance.now(), signal)
    signal.throwIfAborted()
    if (use(listening).isStopped) break
    await requireSameToken(context)
    batch = await read(context, filter, batch.upTo)
  }
  return batch
}

async function read(context: ToolContext, filter: Filter, after: number | undefined): Promise<Batch> {
  const { scope, use } = context
  use(historyWriter).flush()
  // Read before the chats are, since another process may be storing too.
  const upTo = lastIssued(scope)
  const chats = readableChats(context)
  if (after === undefined) {
    // What was fetched after an outage is stored late, so the last records need not be the latest messages.
    const last = await findIncoming(scope, chats, filter, { after: 0, upTo, from: 'end', limit: PAGE })
    return { messages: byTime(last.reverse()).slice(-LATEST_FEW), upTo, hasMore: false }
  }
  const found = await findIncoming(scope, chats, filter, { after, upTo, from: 'start', limit: PAGE + 1 })
  return firstOf({ messages: found, upTo, hasMore: false }, PAGE)
}

/** The batch cut short, so that the next one begins with the rest. */
export function firstOf(batch: Batch, count: number): Batch {
  if (batch.messages.length <= count) return batch
  const messages = batch.messages.slice(0, count)
  return { messages, upTo: messages.at(-1)?.record ?? batch.upTo, hasMore: true }
}

export const byTime = (messages: StoredMessage[]) => messages.toSorted((a, b) => +a.time - +b.time)

/** A wait can outlast the token that began it. */
async function requireSameToken({ use, caller }: ToolContext): Promise<void> {
  if (caller.via !== 'http' || caller.name === undefined) return
  const current = await use(tokenCallers)(caller.name)
  if (!current || current.role !== caller.role || String(current.groups) !== String(caller.groups))
    throw new Failure('denied', '等待期间，这个令牌被删除或修改了')
}
