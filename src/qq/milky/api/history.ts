import { Failure } from '../../../core/failure.ts'
import { type Chat, isSameChat } from '../../chat.ts'
import type { Message } from '../../events.ts'
import type { FetchedHistory, HistoryRequest } from '../../operations/messages.ts'
import { asNumber, asRows, malformedReply } from '../../values.ts'
import type { Milky } from '../calls.ts'
import { chatOf } from '../ids.ts'
import { placeIn, toMessage } from '../incoming.ts'
import { Crash } from '../replies.ts'
import { getGroup } from './members.ts'
import { sceneOf } from './scene.ts'

/** The most that the protocol allows. */
const PAGE = 30
/** More in a row are taken for the end of what QQ keeps, rather than for recalls. */
const MOST_EMPTY_PAGES = 4

export async function fetchHistory(bot: Milky, chat: Chat, request: HistoryRequest): Promise<FetchedHistory> {
  const { count, before, keep = () => true } = request
  const [ids, dialect] = [await bot.ids(), await bot.dialect()]
  if (chat.type === 'private' && dialect.confusesPrivateNumbers) {
    throw new Failure('unsupported', `${dialect.label} 不能翻私聊记录`)
  }
  const located = before && ids.placeOf(before.id)
  const anchor = located && isSameChat(chatOf(located), chat) ? located : undefined
  const where = { message_scene: anchor?.message_scene ?? (await sceneOf(bot, chat)), peer_id: chat.id }
  // A message from before the account used Milky has only its time to go by.
  const isWanted = (message: Message) =>
    (!before || anchor !== undefined || message.time < before.time) && keep(message)

  /** From the number `start` back, oldest first, and where the next page starts. 0 is the end. */
  async function pageFrom(start: number | undefined): Promise<{ page: Message[]; next: number }> {
    const reply = await bot
      .read('get_history_messages', { ...where, start_message_seq: start, limit: PAGE })
      .catch((error: unknown) => {
        if (error instanceof Crash && dialect.crashesOnEmptyHistory)
          return { messages: [], next_message_seq: undefined }
        throw error
      })
    if (!Array.isArray(reply.messages)) throw malformedReply('get_history_messages')
    const page = asRows(reply.messages)
      .flatMap((row) => {
        const sequence = placeIn(row)?.message_seq ?? Number.NaN
        return sequence <= (start ?? Infinity) ? toMessage(row, { ...where, message_seq: sequence }, ids) : []
      })
      .sort((a, b) => a.sequence - b.sequence)
    // A page of nothing but recalled messages comes with no cursor, though older ones exist.
    const cursor = asNumber(reply.next_message_seq ?? (page.length === 0 && start ? start - PAGE : 0))
    // Some give the page's own oldest message as the cursor.
    return { page, next: Math.min(cursor, (page[0]?.sequence ?? start ?? Infinity) - 1) }
  }

  let messages: Message[] = []
  try {
    let start = anchor && anchor.message_seq - 1
    // LLBot takes a start of 0 for the newest.
    for (let emptyPages = 0; messages.length < count && emptyPages < MOST_EMPTY_PAGES && (start ?? 1) > 0; ) {
      const { page, next } = await pageFrom(start)
      emptyPages = page.length === 0 ? emptyPages + 1 : 0
      messages = [...page.filter((message) => message.segments.length > 0 && isWanted(message)), ...messages]
      start = next
    }
    // An unknown group looks just like a silent one.
    if (messages.length === 0 && !before && chat.type === 'group') await getGroup(bot, chat.id)
    return { messages: messages.slice(-count) }
  } catch (error) {
    if (messages.length === 0 || !(error instanceof Failure)) throw error
    return { messages, failure: error }
  }
}
