import { Failure } from '../../../core/failure.ts'
import type { Chat } from '../../chat.ts'
import type { Message } from '../../events.ts'
import type { FetchedHistory, HistoryRequest } from '../../operations/messages.ts'
import { Refusal } from '../../refusal.ts'
import { asRows, malformedReply } from '../../values.ts'
import { addressOf } from '../actions.ts'
import type { OneBot } from '../calls.ts'
import { toMessage } from '../events.ts'
import { getGroup } from './groups.ts'

const PAGE = 100

/** A chat's latest messages as the implementation has them, over as many pages as it takes. */
export async function fetchHistory(bot: OneBot, chat: Chat, request: HistoryRequest): Promise<FetchedHistory> {
  const { count, before, keep = () => true } = request
  const dialect = await bot.dialect()
  const action = dialect.pick(chat.type === 'group' ? 'get_group_msg_history' : 'get_friend_msg_history')
  const selfId = chat.type === 'private' ? await bot.selfId() : 0
  const seen = new Set(before ? [before.id] : [])
  let oldest = before
  let messages: Message[] = []

  async function olderPage(anchor: object): Promise<Message[]> {
    // A page may include its anchor.
    const longest = chat.type === 'group' ? dialect.quirks.longestGroupPage(oldest?.id) : PAGE
    const wanted = Math.min(PAGE, longest, count - messages.length + (oldest ? 1 : 0))
    if (chat.type === 'private' && oldest?.sender.userId === selfId && !dialect.quirks.pagesFromOwnMessage) {
      throw new Failure('unsupported', `${dialect.label} 不能从机器人自己的消息往前翻私聊记录`)
    }
    const reply = await bot.readFields(action, { ...addressOf(chat), count: wanted, ...anchor }).catch(emptyIfMissing)
    if (!Array.isArray(reply.messages)) throw malformedReply(action)
    const rows = dialect.quirks.pagesNewestFirst ? asRows(reply.messages).reverse() : asRows(reply.messages)
    const page = inTimeOrder(rows.map((row) => ({ ...toMessage(row, selfId), chat })))
    const anchorAt = page.findIndex(({ id }) => id === oldest?.id)
    const older = anchorAt >= 0 ? page.slice(0, anchorAt) : page.filter((each) => !oldest || compare(each, oldest) <= 0)
    return older.filter(({ id }) => !seen.has(id) && seen.add(id))
  }

  /** NapCat refuses where the others return nothing. */
  function emptyIfMissing(error: unknown): { messages: unknown } {
    if (error instanceof Refusal && error.class === 'missing' && (oldest || /消息/.test(error.message)))
      return { messages: [] }
    throw error
  }

  try {
    for (let way = 0; messages.length < count; ) {
      // The next way is tried when one adds nothing.
      const anchor = oldest ? dialect.quirks.historyAnchors(oldest)[way] : {}
      if (!anchor) break
      const page = await olderPage(anchor)
      if (page.length === 0 && !oldest) break
      if (page.length === 0) way++
      oldest = page[0] ?? oldest
      messages = [...page.filter(keep), ...messages]
    }
    // An unknown group looks just like a silent one.
    if (!oldest && chat.type === 'group') await getGroup(bot, chat.id)
    return { messages: messages.slice(-count) }
  } catch (error) {
    if (messages.length === 0 || !(error instanceof Failure)) throw error
    return { messages, failure: error }
  }
}

/** Times are whole seconds. Ids have no order, and where a sequence number only copies the id it has none either. */
function compare(a: Message, b: Message): number {
  const isNumbered = [a, b].every(({ id, sequence }) => sequence > 0 && sequence !== id)
  return +a.time - +b.time || (isNumbered ? a.sequence - b.sequence : 0)
}

function inTimeOrder(page: Message[]): Message[] {
  const [first, last] = [page[0], page.at(-1)]
  return (first && last && compare(first, last) > 0 ? page.toReversed() : page).toSorted(compare)
}
