import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { isShortId, withShortIds } from '../../core/open-id.ts'
import { qqNumber } from '../../core/settings.ts'
import { noCache } from '../../runtime/fields/chats.ts'
import { numberOrName, personId, personReference } from '../../runtime/fields/members.ts'
import { Reference } from '../../runtime/reference.ts'
import { isAtLeast } from '../../runtime/roles.ts'
import { defineTool } from '../../runtime/tool.ts'

export const getUserInfo = defineTool({
  name: 'get_user_info',
  category: 'user',
  description: '查某人的 QQ 资料：昵称、性别、年龄、等级、签名',
  effect: 'read',
  role: 'member',
  needs: { qq: 'getProfile' },
  input: z.object({ user_id: personId, no_cache: noCache }),
  aliases: { get_user_profile: {}, get_stranger_info: { category: 'bot' } },
  run: (args, { qq }) => qq.api.getProfile(args.user_id, args),
})

/** Every group's picture is public, so naming one touches no chat. */
const anyGroup = (given: string | undefined) =>
  new Reference('content', (plan) => {
    const id = given === undefined ? plan.groupId : qqNumber.safeParse(Number(withShortIds(String(given)))).data
    if (!id) throw new Failure('param', 'id：应为群号')
    return id
  })

export const getAvatar = defineTool({
  name: 'get_avatar',
  category: 'user',
  description: '取某人或某群的头像网址',
  effect: 'read',
  role: 'member',
  input: z
    .object({
      type: z.enum(['user', 'group']).default('user'),
      id: numberOrName.optional().describe('QQ号、名字或群号'),
      size: z.enum(['40', '100', '140', '640']).default('640'),
    })
    .transform(({ id, ...rest }) => ({ ...rest, id: rest.type === 'user' ? personReference(id) : anyGroup(id) })),
  run({ type, id, size }) {
    if (isShortId(id)) throw new Failure('unsupported', '头像要按 QQ 号或群号取，而 QQ 官方机器人不知道这些号码')
    return {
      url:
        type === 'user' ? `https://q1.qlogo.cn/g?b=qq&nk=${id}&s=${size}` : `https://p.qlogo.cn/gh/${id}/${id}/${size}`,
    }
  },
})

export const getSenderInfo = defineTool({
  name: 'get_sender_info',
  category: 'user',
  description: '查正在和你说话的人是谁、有什么身份',
  effect: 'read',
  role: 'member',
  needs: { chat: true },
  alternative: '用 get_user_info 按 QQ 号查',
  input: z.object({}),
  run(_args, { caller: { userId, message, chat, groupRole }, role }) {
    if (userId === undefined) throw new Failure('param', '这一轮不是由某个人发起的')
    const { nickname, card } = message?.sender ?? {}
    return { user_id: userId, nickname, card, group_role: chat?.type === 'group' ? groupRole : undefined, role }
  },
})

export const getBotInfo = defineTool({
  name: 'get_bot_info',
  category: 'user',
  description: '查机器人自己的账号、在线状态，以及好友和群的数量',
  effect: 'read',
  role: 'member',
  input: z.object({}),
  aliases: { get_self_info: { category: 'bot' } },
  async run(_args, { qq, role, caller }) {
    const seesLists = isAtLeast(role, 'admin') && !caller.groups
    const [login, { online }, friends, groups] = await Promise.all([
      qq.api.getLogin(),
      qq.api.getStatus(),
      seesLists ? qq.api.listFriends() : undefined,
      seesLists ? qq.api.listGroups() : undefined,
    ])
    return { ...login, online, friend_count: friends?.length, group_count: groups?.length }
  },
})
