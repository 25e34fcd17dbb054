import { inSeconds } from '../../world.ts'
import { openSource } from '../attachments.ts'
import type { Params } from '../parameters.ts'
import type { Qq } from '../qq.ts'
import type { Action, Actions } from './action.ts'

const moodOf = (params: Params, qq: Qq) => qq.world.postings.moods.get(params.text('tid')) ?? qq.refuse('说说不存在')

/** Each friend has liked the account once. */
const likers = (qq: Qq) =>
  Array.from(qq.world.friends.values(), ({ userId, nickname }) => ({ uin: userId, nick: nickname, count: 1 }))

/** There is no QQ behind the simulator, so a packet is answered with its own body. */
const echoPacket: Action = (params, qq) => {
  const body = params.text('data', 'hex')
  return qq.pick<unknown>({ default: body, llonebot: { hex: body }, lagrange: { result: body } })
}

export const profileActions: Actions = {
  delete_friend(params, qq) {
    if (qq.world.friends.delete(params.number('user_id', 'friend_id'))) return null
    return qq.is('napcat') ? { valid: false, message: '不是好友' } : qq.refuse('friend not found')
  },

  set_qq_avatar(params, qq) {
    qq.world.postings.avatars.set(qq.selfId, openSource(qq, params.text('file'), '.jpg').name)
  },

  set_self_longnick(params, qq) {
    if (qq.is('snowluma') && !params.text('longNick') && params.isAbsent('long_nick'))
      qq.refuse('invalid longNick', 'param')
    qq.world.postings.signature = params.text('longNick', 'long_nick')
  },

  set_qq_profile(params, qq) {
    if (!params.isAbsent('personal_note')) qq.world.postings.signature = params.text('personal_note')
  },

  get_profile_like(_params, qq) {
    if (qq.is('llonebot')) return { users: [], nextStart: 0 }
    const userInfos = qq.is('napcat') ? likers(qq) : []
    return { favoriteInfo: { userInfos: [] }, voteInfo: { total_count: likers(qq).length, new_count: 0, userInfos } }
  },

  get_profile_like_me: (_params, qq) => ({ users: likers(qq), nextStart: 0 }),

  get_online_clients: (_params, qq) =>
    qq.is('go-cqhttp') ? { clients: [{ app_id: 1, device_name: '模拟器', device_kind: 'Linux' }] } : [],

  _get_model_show: () => ({ variants: [{ model_show: '模拟器', need_pay: false }] }),

  create_collection(params, qq) {
    const { postings } = qq.world
    const favourite = { ...postings.draft(qq.selfId, params.text('rawData')), brief: params.text('brief') }
    postings.favourites.set(favourite.id, favourite)
    return { result: 0, errMsg: '' }
  },

  get_collection_list: (_params, qq) => ({
    errCode: 0,
    collectionSearchList: {
      collectionItemList: qq.world.postings.favourites.values().map(({ id, time, brief }) => ({
        cid: id,
        author: { strId: qq.world.self.nickname },
        collectTime: String(time),
        summary: { textSummary: null, richMediaSummary: { title: '', brief } },
      })),
    },
  }),

  send_qzone_msg(params, qq) {
    const images = [params.raw('images') ?? []].flat().map((image) => openSource(qq, String(image), '.jpg').name)
    const mood = { ...qq.world.postings.draft(qq.selfId, params.text('content'), images), likes: 0 }
    return { tid: qq.world.postings.moods.set(mood.id, mood).id }
  },

  delete_qzone_msg: (params, qq) => void qq.world.postings.moods.delete(moodOf(params, qq).id),

  like_qzone: (params, qq) => void moodOf(params, qq).likes++,

  get_qzone_msg_list(params, qq) {
    const author = params.number('target_uin') || qq.selfId
    const moods = qq.world.postings.moods.values().filter(({ userId }) => userId === author)
    const shown = moods.toReversed().splice(params.number('pos'), params.number('num'))
    return {
      total: moods.length,
      msglist: shown.map(({ id, text, time, images }) => ({
        ...{ tid: id, content: text, time: inSeconds(time), images },
        ...{ comment_num: 0, is_private: false },
      })),
    }
  },

  send_packet: echoPacket,
  '.send_packet': echoPacket,
  send_pb: echoPacket,
}
