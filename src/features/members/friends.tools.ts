import * as z from 'zod'
import { privateChat } from '../../qq/chat.ts'
import { personId } from '../../runtime/fields/members.ts'
import { defineTool } from '../../runtime/tool.ts'
import { page, paging } from '../../runtime/values.ts'
import { keyword, matching } from './matching.ts'

export const getFriendList = defineTool({
  name: 'get_friend_list',
  category: 'user',
  description: '列出机器人的好友',
  effect: 'read',
  role: 'admin',
  traits: ['frequent'],
  needs: { qq: 'listFriends' },
  input: z.object(paging),
  run: async (args, { qq }) => page(await qq.api.listFriends(), args),
})

export const searchFriend = defineTool({
  name: 'search_friend',
  category: 'user',
  description: '按备注、昵称或 QQ 号的一部分找好友',
  effect: 'read',
  role: 'admin',
  needs: { qq: 'listFriends' },
  input: z.object({ keyword, ...paging }),
  run: async (args, { qq }) =>
    matching(await qq.api.listFriends(), args, ({ remark, nickname, user_id }) => [user_id, remark, nickname]),
})

export const checkIsFriend = defineTool({
  name: 'check_is_friend',
  category: 'user',
  description: '查某人是不是机器人的好友',
  effect: 'read',
  role: 'member',
  needs: { qq: 'listFriends' },
  input: z.object({ user_id: personId }),
  prepare({ user_id }, plan) {
    if (user_id !== plan.caller.userId) plan.touchUnknown('好友列表')
  },
  async run({ user_id }, { qq }) {
    return { user_id, is_friend: (await qq.api.listFriends()).some((friend) => friend.user_id === user_id) }
  },
})

const times = z.int().min(1).max(50).default(1)

export const sendLike = defineTool({
  name: 'send_like',
  category: 'user',
  description: '给资料卡点赞，改变对方的点赞数；每天有上限',
  effect: 'write',
  role: 'member',
  needs: { qq: 'sendLike' },
  input: z.object({ user_id: personId, times }),
  // A like notifies its receiver, so it reaches beyond this chat unless they are in it.
  async prepare({ user_id }, plan) {
    const { chat, userId } = plan.caller
    if (plan.isUnconfined || user_id === userId) return
    if (chat?.type !== 'group' || !(await plan.qq.api.findMember(chat.id, user_id))) plan.touch(privateChat(user_id))
  },
  summary: ({ user_id, times }, { people }) => `给${people(user_id)}点 ${times} 个赞`,
  async run({ user_id, times }, { qq }) {
    await qq.api.sendLike(user_id, times)
    return { user_id, liked: times }
  },
})
