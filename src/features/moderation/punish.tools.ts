import * as z from 'zod'
import { muteEnd } from '../../qq/roster.ts'
import {
  byMember,
  itemsOf,
  memberBatch,
  memberList,
  membersOf,
  runBatch,
  summariseBatch,
} from '../../runtime/fields/batch.ts'
import { groupId } from '../../runtime/fields/chats.ts'
import { numberOrName } from '../../runtime/fields/members.ts'
import { defineTool } from '../../runtime/tool.ts'
import { page, paging } from '../../runtime/values.ts'
import { asksForMute } from './orders.ts'
import { MUTE } from './reversible.ts'
import { listed, mapped, muteSeconds, THIRTY_DAYS } from './targets.ts'
import { undoably } from './undo.ts'

const USUAL_SECONDS = 1800
const duration = muteSeconds.optional().meta({ default: USUAL_SECONDS }).describe('秒，0 为解除')

// go-cqhttp refuses a full 30 days, and nobody misses the last second.
const toMutes = (entries: [string | number, number][]) =>
  memberBatch(
    entries.map(([member, seconds]) => [member, { seconds: Math.min(seconds, THIRTY_DAYS - 1) }]),
    'punishment',
  )

export const muteMember = defineTool({
  name: 'mute_member',
  category: 'admin',
  description: '禁言或解禁群成员，改变对方的状态',
  effect: 'write',
  role: 'manager',
  traits: ['frequent'],
  needs: { botRole: 'admin', qq: 'mute' },
  input: z
    .object({
      group_id: groupId,
      user_id: numberOrName.optional(),
      duration,
      mutes: byMember(muteSeconds).optional().describe('批量：{成员: 秒}'),
    })
    .transform(({ group_id, user_id, duration, mutes }, context) => ({
      group_id,
      members: toMutes(mapped(user_id, { duration }, { mutes }, context, USUAL_SECONDS)),
    })),
  aliases: { set_group_ban: {} },
  summary: ({ members }, { people, duration }) =>
    summariseBatch(members, people, (who, { seconds }) =>
      seconds === 0
        ? `解除${who}的禁言`
        : `把${who}禁言 ${duration(seconds === THIRTY_DAYS - 1 ? THIRTY_DAYS : seconds)}`,
    ),
  isRequested: ({ members }, words) => itemsOf(members).every((item) => asksForMute(words, item)),
  run: ({ group_id, members }, context) =>
    undoably(context, MUTE, (change) =>
      runBatch(members, async ({ user_id, seconds }) => {
        const write = () => context.qq.api.mute(group_id, user_id, seconds)
        await change([group_id, user_id], Number(muteEnd(seconds) ?? 0), write)
        return { user_id, muted_seconds: seconds }
      }),
    ),
})

export const getGroupMutedList = defineTool({
  name: 'get_group_muted_list',
  category: 'admin',
  description: '列出正被禁言的成员和解禁时间',
  effect: 'read',
  role: 'member',
  needs: { qq: 'listMuted' },
  input: z.object({ group_id: groupId, ...paging }),
  run: async (args, { qq }) => page(await qq.api.listMuted(args.group_id), args),
})

const rejectRejoin = z.boolean().optional().describe('拒绝再次加群')

const setGroupKickInput = z
  .object({ group_id: groupId, user_id: numberOrName, reject_add_request: rejectRejoin })
  .transform(({ group_id, user_id, reject_add_request }) => ({
    group_id,
    members: memberBatch([[user_id, {}]], 'punishment'),
    reject_add: reject_add_request,
  }))

export const kickMember = defineTool({
  name: 'kick_member',
  category: 'admin',
  description: '把成员踢出群，改变对方的状态，不可撤销',
  effect: 'destructive',
  role: 'manager',
  needs: { botRole: 'admin', qq: 'kick' },
  input: z
    .object({
      group_id: groupId,
      user_id: numberOrName.optional(),
      user_ids: memberList.optional(),
      reject_add: rejectRejoin,
    })
    .transform(({ group_id, reject_add, ...who }, context) => ({
      group_id,
      members: memberBatch(listed(who, context), 'punishment'),
      reject_add,
    })),
  aliases: { set_group_kick: { input: setGroupKickInput } },
  summary: ({ members, reject_add }, { people }) =>
    `把${people(...membersOf(members))}踢出群${reject_add ? '，并且不许再加' : ''}`,
  run: ({ group_id, members, reject_add }, { qq }) =>
    runBatch(members, async ({ user_id }) => {
      await qq.api.kick(group_id, user_id, reject_add)
      return { kicked: user_id }
    }),
})
