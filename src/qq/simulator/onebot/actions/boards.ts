import { plainText } from '../../../segments.ts'
import type { Message } from '../../messages.ts'
import { asOnWebPage } from '../../postings.ts'
import { inSeconds } from '../../world.ts'
import { openSource } from '../attachments.ts'
import type { Params } from '../parameters.ts'
import type { Qq } from '../qq.ts'
import type { Action, Actions } from './action.ts'
import { deny, groupOf, messageOf, uncheckedOn } from './lookups.ts'

const AT_ALL_A_DAY = { group: 20, account: 10 }
const HONOR_LISTS = ['talkative', 'performer', 'legend', 'strong_newbie', 'emotion']

function managedGroup(params: Params, qq: Qq) {
  const group = groupOf(params, qq)
  return qq.world.botOutranks(group) ? group : deny(qq, 'web')
}

const deleteNotice = uncheckedOn(['lagrange', 'go-cqhttp'], (params, qq) => {
  const { notices } = qq.world.postings
  const id = params.text('notice_id', 'fid')
  if (managedGroup(params, qq).id !== notices.get(id)?.groupId) qq.refuse('notice not found')
  notices.delete(id)
})

const markEssence =
  (added: boolean): Action =>
  (params, qq) => {
    const { id: messageId, chat } = messageOf(params, qq)
    const { essence } = qq.world.postings
    const group = chat.type === 'group' ? qq.world.group(chat.id) : undefined
    const isRedundant = added === Boolean(essence.get(messageId))
    const problem = !group || !qq.world.botOutranks(group) ? '权限不足' : isRedundant ? '消息的精华状态没有变化' : ''
    if (!problem) qq.cause.markEssence({ messageId, operatorId: qq.selfId, added })
    // NapCat says ok either way, with QQ's verdict inside.
    if (qq.is('napcat')) return { errCode: 0, errMsg: '', result: { errorCode: problem ? 9004 : 0, errorMsg: problem } }
    return problem ? qq.refuse(problem) : null
  }

function essenceRecord(qq: Qq, { id, seq, userId, time, segments }: Message, operatorId: number, markedAt: number) {
  const sender_nick = qq.world.person(userId).nickname
  if (qq.is('snowluma')) {
    return {
      ...{ msg_seq: seq, sender_uin: String(userId), sender_nick, sender_time: inSeconds(time) },
      ...{ add_digest_uin: String(operatorId), add_digest_time: inSeconds(markedAt) },
      msg_content: [{ msg_type: 1, text: plainText(segments) }],
    }
  }
  return {
    ...{
      message_id: qq.is('napuketto') ? 0 : id,
      sender_id: userId,
      sender_nick,
      operator_id: operatorId,
      operator_time: inSeconds(markedAt),
    },
    ...(!qq.is('napcat') && { sender_time: inSeconds(time) }),
    ...(qq.is('napcat', 'lagrange', 'napuketto') && { content: segments }),
  }
}

/** Whoever has most of the messages that the simulator remembers. */
function mostTalkative(qq: Qq, groupId: number) {
  const counts = new Map<number, number>()
  for (const { userId } of qq.world.messages.inChat({ type: 'group', id: groupId })) {
    counts.set(userId, (counts.get(userId) ?? 0) + 1)
  }
  const [userId] = [...counts].sort(([, a], [, b]) => b - a)[0] ?? []
  return userId === undefined ? undefined : { user_id: userId, nickname: qq.world.person(userId).nickname, avatar: '' }
}

export const boardActions: Actions = {
  _send_group_notice(params, qq) {
    const { id: groupId } = managedGroup(params, qq)
    const images = params.text('image') ? [openSource(qq, params.text('image'), '.jpg').name] : []
    const notice = { ...qq.world.postings.draft(qq.selfId, params.text('content'), images), groupId }
    qq.world.postings.notices.set(notice.id, notice)
  },

  _get_group_notice(params, qq) {
    const group = groupOf(params, qq)
    const notices = qq.world.postings.notices.values().filter(({ groupId }) => groupId === group.id)
    return notices.reverse().map(({ id, userId, time, text, images }) => ({
      notice_id: id,
      sender_id: userId,
      publish_time: inSeconds(time),
      message: { text: asOnWebPage(text), images: images.map((name) => ({ id: name })) },
    }))
  },

  _del_group_notice: deleteNotice,
  _delete_group_notice: deleteNotice,

  set_essence_msg: markEssence(true),
  delete_essence_msg: markEssence(false),

  get_essence_msg_list(params, qq) {
    const group = groupOf(params, qq)
    return qq.world.postings.essence.values().flatMap(({ messageId, operatorId, time }) => {
      const message = qq.world.messages.get(messageId)
      return message?.chat.id === group.id ? essenceRecord(qq, message, operatorId, time) : []
    })
  },

  set_group_portrait(params, qq) {
    qq.world.postings.avatars.set(managedGroup(params, qq).id, openSource(qq, params.text('file'), '.jpg').name)
  },

  get_group_at_all_remain(params, qq) {
    const may = qq.world.botOutranks(groupOf(params, qq))
    return {
      can_at_all: may,
      remain_at_all_count_for_group: AT_ALL_A_DAY.group,
      remain_at_all_count_for_uin: may ? AT_ALL_A_DAY.account : 0,
    }
  },

  // Anonymous chat is gone from QQ, so the simulator only checks the bot's rank.
  set_group_anonymous: (params, qq) => void (qq.is('snowluma') || managedGroup(params, qq)),
  set_group_anonymous_ban: (params, qq) => void (qq.is('snowluma') || managedGroup(params, qq)),

  get_group_honor_info(params, qq) {
    const { id } = groupOf(params, qq)
    const king = mostTalkative(qq, id)
    return {
      group_id: id,
      current_talkative: king ? { ...king, day_count: 1 } : qq.pick({ default: null, napcat: {} }),
      ...Object.fromEntries(HONOR_LISTS.map((honor) => [`${honor}_list`, []])),
      talkative_list: king ? [{ ...king, description: '1天，最长蝉联1天' }] : [],
    }
  },

  get_group_signed_list(params, qq) {
    const time = qq.world.postings.signIns.get(groupOf(params, qq).id)
    return time ? [{ user_id: qq.selfId, nick: qq.world.self.nickname, time: inSeconds(time), rank: 1 }] : []
  },

  fetch_emoji_like(params, qq) {
    const people = messageOf(params, qq).reactions?.get(params.text('emojiId', 'emoji_id')) ?? []
    const rest = [...people].slice(params.number('cookie'))
    const shown = rest.splice(0, params.number('count') || rest.length)
    return {
      emojiLikesList: shown.map((userId) => ({ tinyId: String(userId), nickName: '', headUrl: '' })),
      cookie: rest.length > 0 ? String(params.number('cookie') + shown.length) : '',
      isFirstPage: !params.number('cookie'),
      isLastPage: rest.length === 0,
    }
  },

  mark_msg_as_read: (params, qq) => void (qq.is('napuketto') || messageOf(params, qq)),
}
