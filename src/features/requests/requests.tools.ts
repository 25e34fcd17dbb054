import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { qqNumber } from '../../core/settings.ts'
import { groupReference, namedGroupId } from '../../runtime/fields/chats.ts'
import { exactlyOne } from '../../runtime/fields/choice.ts'
import { friendId } from '../../runtime/fields/members.ts'
import { Reference } from '../../runtime/reference.ts'
import { isAtLeast } from '../../runtime/roles.ts'
import { defineTool } from '../../runtime/tool.ts'
import { page, paging } from '../../runtime/values.ts'
import { confirmed } from '../moderation/targets.ts'
import { friendRequest, groupRequest, openRequests, storedRequests } from './pending.ts'

const flag = z.string().min(1).max(500).describe('来自申请事件')
const approve = z.boolean().default(true)
const flagOrApplicant = { flag: flag.optional(), user_id: qqNumber.optional().describe('申请人；可代替 flag') }

/** Without a group: the current group's requests, which are its managers' to see. Outside one, an admin sees all. */
const groupOrAll = qqNumber.optional().transform(
  (id) =>
    new Reference('chat', (plan) => {
      const { chat, groups } = plan.caller
      if (id !== undefined || chat?.type === 'group' || groups || !isAtLeast(plan.callerRole, 'admin')) {
        return groupReference(id).resolve(plan)
      }
      plan.touchUnknown('申请')
      return undefined
    }),
)

export const getGroupSystemMsg = defineTool({
  name: 'get_group_system_msg',
  category: 'admin',
  description: '列出待处理的加群申请、入群邀请和好友申请；在群里只列本群的',
  effect: 'read',
  role: 'manager',
  needs: { qq: 'listGroupRequests', through: 'answerGroupRequest' },
  input: z.object({ group_id: groupOrAll, ...paging }),
  async run({ group_id, ...range }, { scope, qq }) {
    const requests = (await openRequests(scope, qq)).filter(({ groupId }) => groupId === (group_id ?? groupId))
    return page(requests, range).map(({ kind, groupId, userId, name, time, flag, comment, isAnswered }) => ({
      type: kind,
      group_id: groupId,
      user_id: userId,
      name,
      time,
      flag,
      comment,
      note: isAnswered === undefined ? '可能已处理过' : undefined,
    }))
  },
})

export const setFriendAddRequest = defineTool({
  name: 'set_friend_add_request',
  category: 'admin',
  description: '同意或拒绝好友申请，改变双方的好友关系',
  effect: 'write',
  role: 'owner',
  traits: ['confirm'],
  needs: { qq: 'answerFriendRequest' },
  input: z
    .object({ ...flagOrApplicant, approve, remark: z.string().max(60).optional().describe('备注') })
    .transform(({ flag, user_id, ...answer }, context) => ({
      request: friendRequest(exactlyOne<string | number>({ flag, user_id }, context)),
      ...answer,
    })),
  unused: ({ approve }) => ({ remark: approve === false }),
  summary: ({ approve, remark }, { quote }) =>
    `${approve ? '同意' : '拒绝'}这条好友申请${remark ? `，备注为${quote(remark)}` : ''}`,
  async run({ request, approve, remark }, { scope, qq }) {
    const dropsRemark = remark && approve && !(await qq.has('friend remark'))
    await qq.api.answerFriendRequest(request.flag, approve, dropsRemark ? undefined : remark)
    ;(await storedRequests(scope))?.markAnswered({ flag: request.flag })
    const note = dropsRemark ? '这个协议端不能同时设备注，备注没有生效' : undefined
    return { user_id: request.userId, approved: approve, note }
  },
})

const subType = z.enum(['add', 'invite']).optional()
const groupAnswer = { sub_type: subType, type: subType, approve, reason: z.string().max(200).optional() }

export const setGroupAddRequest = defineTool({
  name: 'set_group_add_request',
  category: 'admin',
  description: '同意或拒绝加群申请，改变群的成员',
  effect: 'write',
  role: 'manager',
  traits: ['confirm'],
  needs: { qq: 'answerGroupRequest' },
  input: z
    .object({
      ...flagOrApplicant,
      flag: flag.describe('见 get_group_system_msg').optional(),
      group_id: namedGroupId.optional(),
      ...groupAnswer,
    })
    .transform(({ flag, user_id, type, sub_type = type, ...rest }, context) => ({
      ...rest,
      sub_type,
      request: groupRequest(exactlyOne<string | number>({ flag, user_id }, context), sub_type),
    })),
  unused: ({ approve, sub_type, type }) => ({ reason: approve !== false, type: sub_type && sub_type !== type }),
  summary: ({ approve, reason }, { quote }) =>
    `${approve ? '同意' : '拒绝'}这条申请${reason ? `，理由是${quote(reason)}` : ''}`,
  async run({ request, sub_type, approve, reason }, { scope, qq, caller }) {
    const { kind, flag, groupId, userId } = request
    const isGone = !caller.verbatim && (await qq.api.isRequestClosed(flag))
    const knownType = kind && (kind === 'invite' ? 'invite' : 'add')
    if (!isGone) await qq.api.answerGroupRequest(flag, { approve, reason, sub_type: knownType ?? sub_type })
    ;(await storedRequests(scope))?.markAnswered({ flag })
    if (isGone) throw new Failure('onebot', '目标不存在：这条申请已被别人处理或已过期')
    return { group_id: groupId, user_id: userId, approved: approve }
  },
})

export const deleteFriend = defineTool({
  name: 'delete_friend',
  category: 'admin',
  description: '删除机器人的一个好友',
  effect: 'destructive',
  role: 'owner',
  needs: { qq: 'deleteFriend' },
  input: z.object({ user_id: friendId, confirm: confirmed }),
  summary: ({ user_id }, { people }) => `把${people(user_id)}从我的好友里删掉`,
  async run({ user_id }, { qq }) {
    await qq.api.deleteFriend(user_id)
    return { deleted: user_id }
  },
})
