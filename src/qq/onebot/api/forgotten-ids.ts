import { MINUTE } from '../../../core/time.ts'
import type { OperationsOn } from '../../backend.ts'
import type { Chat } from '../../chat.ts'
import type { Message } from '../../events.ts'
import { findHeard } from '../../heard.ts'
import type { HistoryRequest } from '../../operations/messages.ts'
import { Refusal } from '../../refusal.ts'
import type { Segment } from '../../segments.ts'
import type { OneBot } from '../calls.ts'
import { fetchHistory } from './history.ts'
import { getMessage } from './messages.ts'

type Operations = Required<OperationsOn<OneBot>>

/** NapCat keeps 5,000 ids, so reading further back would push out those of the present. */
const MOST_PAGES = 30
const PAGE = 100
/** An answer to a newer message does not wait for a check of the id that it quotes. */
const SURELY_KNOWN_FOR = 5 * MINUTE

const isMissing = (error: unknown) => error instanceof Refusal && error.class === 'missing'
const heard = (bot: OneBot, id: number) => bot.account.scope.find(findHeard)?.(id)

/** Lists the chat's history back to the message, if the implementation has forgotten its id. */
async function restore(bot: OneBot, message: Message | undefined, chat = message?.chat) {
  if (!message || !chat || !(await bot.quirks()).forgetsIds) return 'needless'
  if (!(await getMessage(bot, message.id).then(() => false, isMissing))) return 'needless'
  let before: Message | undefined
  for (let page = 0; page < MOST_PAGES; page++) {
    const { messages } = await fetchHistory(bot, chat, { count: PAGE, before })
    if (messages.some(({ id }) => id === message.id)) return 'restored'
    before = messages[0]
    if (!before || before.time < message.time) break
  }
  return 'lost'
}

/** A refusal for a missing message means that nothing was done, so even a write may be sent again. */
function retrying<Rest extends unknown[], Result>(
  operation: (bot: OneBot, id: number, ...rest: Rest) => Promise<Result>,
) {
  return (bot: OneBot, id: number, ...rest: Rest) =>
    operation(bot, id, ...rest).catch(async (error: unknown) => {
      if (!isMissing(error) || (await restore(bot, await heard(bot, id))) !== 'restored') throw error
      return operation(bot, id, ...rest)
    })
}

/** A quote or a forwarded item whose id is forgotten would be dropped in silence. */
async function restoreCited(bot: OneBot, segments: readonly Segment[]): Promise<void> {
  for (const { type, data } of segments) {
    if ((type !== 'reply' && type !== 'node') || !('id' in data)) continue
    const message = await heard(bot, Number(data.id))
    if (type === 'node' && (await restore(bot, message)) === 'lost') throw lost(Number(data.id))
    // An answer without its quote is better than none.
    if (type === 'reply' && Date.now() - Number(message?.time) > SURELY_KNOWN_FOR)
      await restore(bot, message).catch(() => {})
  }
}

const lost = (id: number) =>
  new Refusal('onebot', `协议端已经不记得消息 ${id}，在最近的历史里也没有找回`, { hint: '用 recall_chat 查保存的记录' })

async function historyBefore(bot: OneBot, chat: Chat, request: HistoryRequest) {
  const fetched = await fetchHistory(bot, chat, request)
  if (fetched.messages.length > 0 || !request.before) return fetched
  const outcome = await restore(bot, request.before, chat)
  if (outcome === 'lost') throw lost(request.before.id)
  return outcome === 'restored' ? fetchHistory(bot, chat, request) : fetched
}

/** The operations, each of those that take a message's id first making the implementation remember it. */
export function restoringIds(plain: Operations): Operations {
  return {
    ...plain,
    getMessage: retrying(plain.getMessage),
    recallMessage: retrying(plain.recallMessage),
    markAsRead: retrying(plain.markAsRead),
    react: retrying(plain.react),
    countReactions: retrying(plain.countReactions),
    listReactors: retrying(plain.listReactors),
    addEssence: retrying(plain.addEssence),
    removeEssence: retrying(plain.removeEssence),
    fetchHistory: historyBefore,
    prepareMessage: (bot, chat, segments, ...rest) =>
      restoreCited(bot, segments).then(() => plain.prepareMessage(bot, chat, segments, ...rest)),
    prepareForward: (bot, chat, nodes, ...rest) =>
      restoreCited(bot, nodes).then(() => plain.prepareForward(bot, chat, nodes, ...rest)),
  }
}
