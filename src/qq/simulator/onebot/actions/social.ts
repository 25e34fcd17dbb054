import { NO_DATA } from '../envelopes.ts'
import type { Params } from '../parameters.ts'
import type { Qq } from '../qq.ts'
import type { Action, Actions } from './action.ts'
import { groupOf, memberOf, messageOf, personOf } from './lookups.ts'

const EMOJIS_A_MESSAGE = 20

const checkIn: Action = (params, qq) => {
  qq.world.postings.signIns.set(groupOf(params, qq).id, Date.now())
  return qq.is('snowluma') ? {} : NO_DATA
}

const poke: Action = (params, qq) => {
  const groupId = params.number('group_id') || undefined
  const { userId } = groupId ? memberOf(params, qq) : personOf(params, qq)
  qq.cause.poke({ groupId, userId: qq.selfId, targetId: params.number('target_id') || userId })
  return NO_DATA
}

function react(params: Params, qq: Qq, added: boolean): unknown {
  const { id, chat, reactions } = messageOf(params, qq, { napcat: 'msg not found' })
  if (chat.type === 'private' && !qq.is('napcat')) qq.refuse('emoji reactions are not supported on private messages')
  const emojiId = params.text('emoji_id', 'code')
  if (!/^\d{1,10}$/.test(emojiId)) qq.refuse('invalid emoji id')
  if (added && reactions?.size === EMOJIS_A_MESSAGE && !reactions.has(emojiId)) qq.refuse('表情回应数已达上限')
  qq.cause.react({ messageId: id, userId: qq.selfId, emojiId, added })
  return qq.is('napcat') ? { result: 0, errMsg: '' } : null
}

export const socialActions: Actions = {
  send_like(params, qq) {
    const { userId } = personOf(params, qq)
    if (!qq.world.addLikes(userId, params.number('times'))) qq.refuse('点赞失败 今日同一好友点赞数已达上限')
    return NO_DATA
  },

  set_group_sign: checkIn,
  send_group_sign: checkIn,

  send_poke: poke,
  group_poke: poke,
  friend_poke: poke,

  set_msg_emoji_like: (params, qq) => react(params, qq, params.flag(qq.is('napuketto') ? 'like' : 'set', true)),
  unset_msg_emoji_like: (params, qq) => react(params, qq, false),
  set_group_reaction: (params, qq) => react(params, qq, params.flag(qq.is('lagrange') ? 'is_add' : 'is_set')),
}
