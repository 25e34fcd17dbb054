import { Failure } from '../../../core/failure.ts'
import type { Chat } from '../../chat.ts'
import { asNumber, asRows, asText } from '../../values.ts'
import type { OneBot } from '../calls.ts'
import { getMessage } from './messages.ts'
import { writeAndCheck } from './verdict.ts'

const PEOPLE_A_PAGE = 50
/** No group has more members. */
const MOST_PEOPLE = 3000

/** Lagrange needs the message's group and does not tell it, so `heardIn` has to. */
export async function react(
  bot: OneBot,
  messageId: number,
  emojiId: string,
  isAdded: boolean,
  heardIn: () => Promise<Chat | undefined>,
): Promise<void> {
  const dialect = await bot.dialect()
  // LLOneBot 7.0 ignores `set`, and would add the reaction.
  if (!isAdded && dialect.has('unset_msg_emoji_like')) {
    await bot.write('unset_msg_emoji_like', { message_id: messageId, emoji_id: emojiId })
    return
  }
  if (dialect.pick('set_msg_emoji_like', 'set_group_reaction') === 'set_msg_emoji_like') {
    await writeAndCheck(bot, 'set_msg_emoji_like', {
      message_id: messageId,
      ...dialect.quirks.reactionParams(emojiId, isAdded),
    })
    return
  }
  const chat = (await heardIn()) ?? (await getMessage(bot, messageId)).chat
  if (chat?.type !== 'group') throw new Failure('unsupported', '这个协议端只能给 baibao 收到过的群消息贴表情')
  await bot.write('set_group_reaction', { group_id: chat.id, message_id: messageId, code: emojiId, is_add: isAdded })
}

/** How often each emoji was used on a message. Only NapCat says. */
export async function countReactions(bot: OneBot, messageId: number) {
  const { emoji_likes_list: likes } = await bot.readFields('get_msg', { message_id: messageId })
  if (!Array.isArray(likes)) return undefined
  return asRows(likes).map((like) => ({ emoji_id: asText(like.emoji_id), count: asNumber(like.likes_cnt) }))
}

export async function listReactors(bot: OneBot, messageId: number, emojiId: string): Promise<number[]> {
  // QQ's own faces have ids of up to three digits; longer ones are Unicode code points.
  const emojiType = emojiId.length > 3 ? '2' : '1'
  const emoji = (await bot.quirks()).emojiParams(emojiId, emojiType)
  const params = { message_id: messageId, ...emoji, count: PEOPLE_A_PAGE }
  const people = new Set<number>()
  let cookie: string | undefined
  do {
    const reply = await bot.readFields('fetch_emoji_like', { ...params, cookie })
    const known = people.size
    for (const { tinyId } of asRows(reply.emojiLikesList)) people.add(asNumber(tinyId))
    cookie = reply.isLastPage || people.size === known ? undefined : asText(reply.cookie)
  } while (cookie && people.size < MOST_PEOPLE)
  return [...people]
}

export async function poke(bot: OneBot, chat: Chat, userId: number): Promise<void> {
  const dialect = await bot.dialect()
  if (chat.type === 'private') await bot.write(dialect.pick('friend_poke'), { user_id: userId })
  else await bot.write(dialect.pick('group_poke'), { group_id: chat.id, user_id: userId })
}
