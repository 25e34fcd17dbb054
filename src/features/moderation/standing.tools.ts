import * as z from 'zod'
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
import { requireGroupOwner, waiveBotRoleForSelf } from '../../runtime/ranks.ts'
import { defineTool } from '../../runtime/tool.ts'
import { asksForLabel, CARD_WORDS, TITLE_WORDS } from './orders.ts'
import { ADMIN, CARD, TITLE } from './reversible.ts'
import { listed, mapped } from './targets.ts'
import { undoably } from './undo.ts'

const enable = z.boolean().default(true)
const text = z.string().max(60)
const label = text.describe('空串为清除')

const toTexts = (entries: [string | number, string][]) =>
  memberBatch(
    entries.map(([member, text]) => [member, { text }]),
    'edit',
  )

export const setGroupAdmin = defineTool({
  name: 'set_group_admin',
  category: 'admin',
  description: '设置或撤销群管理员，改变对方的权限；机器人须是群主',
  effect: 'write',
  role: 'manager',
  traits: ['confirm'],
  needs: { botRole: 'owner', qq: 'setAdmin' },
  input: z
    .object({ group_id: groupId, user_id: numberOrName.optional(), user_ids: memberList.optional(), enable })
    .transform(({ group_id, enable, ...who }, context) => ({
      group_id,
      members: memberBatch(listed(who, context), 'edit'),
      enable,
    })),
  prepare: (_args, plan) => requireGroupOwner(plan, '任免管理员'),
  summary: ({ members, enable }, { people }) =>
    enable ? `把${people(...membersOf(members))}设为管理员` : `撤掉${people(...membersOf(members))}的管理员`,
  run: ({ group_id, members, enable }, context) =>
    undoably(context, ADMIN, (change) =>
      runBatch(members, async ({ user_id }) => {
        await change([group_id, user_id], enable, () => context.qq.api.setAdmin(group_id, user_id, enable))
        return { user_id, role: enable ? 'admin' : 'member' }
      }),
    ),
})

export const setGroupCard = defineTool({
  name: 'set_group_card',
  category: 'admin',
  description: '改群名片，改变对方在群里的显示',
  effect: 'write',
  role: 'manager',
  needs: { botRole: 'admin', qq: 'setCard' },
  input: z
    .object({
      group_id: groupId,
      user_id: numberOrName.optional(),
      card: label.optional(),
      cards: byMember(text).optional().describe('批量：{成员: 名片}'),
    })
    .transform(({ group_id, user_id, card, cards }, context) => ({
      group_id,
      members: toTexts(mapped(user_id, { card }, { cards }, context)),
    })),
  // Any member may change their own card, the bot included.
  prepare: ({ members }, plan) => waiveBotRoleForSelf(plan, membersOf(members)),
  summary: ({ members }, { people, quote }) =>
    summariseBatch(members, people, (who, { text }) =>
      text ? `把${who}的群名片改成${quote(text)}` : `清除${who}的群名片`,
    ),
  isRequested: ({ members }, words) => itemsOf(members).every((item) => asksForLabel(words, CARD_WORDS, item)),
  run: ({ group_id, members }, context) =>
    undoably(context, CARD, (change) =>
      runBatch(members, async ({ user_id, text }) => {
        await change([group_id, user_id], text, () => context.qq.api.setCard(group_id, user_id, text))
        return { user_id, card: text || '已清除' }
      }),
    ),
})

export const setGroupSpecialTitle = defineTool({
  name: 'set_group_special_title',
  category: 'admin',
  description: '设置专属头衔，改变对方的称谓；机器人须是群主',
  effect: 'write',
  role: 'manager',
  needs: { botRole: 'owner', qq: 'setTitle' },
  input: z
    .object({
      group_id: groupId,
      user_id: numberOrName.optional(),
      title: label.optional(),
      special_title: text.optional().describe('同 title'),
      titles: byMember(text).optional().describe('批量：{成员: 头衔}'),
      duration: z.int().min(-1).optional().describe('有效秒数，默认永久'),
    })
    .transform(({ group_id, user_id, title, special_title, titles, duration }, context) => ({
      group_id,
      members: toTexts(mapped(user_id, { title, special_title }, { titles }, context)),
      duration,
    })),
  prepare: (_args, plan) => requireGroupOwner(plan, '设置头衔'),
  summary: ({ members }, { people, quote }) =>
    summariseBatch(members, people, (who, { text }) =>
      text ? `把${who}的头衔设为${quote(text)}` : `去掉${who}的头衔`,
    ),
  isRequested: ({ members }, words) => itemsOf(members).every((item) => asksForLabel(words, TITLE_WORDS, item)),
  run: ({ group_id, members, duration }, context) =>
    undoably(context, TITLE, (change) =>
      runBatch(members, async ({ user_id, text }) => {
        const write = () => context.qq.api.setTitle(group_id, user_id, text, duration)
        await change([group_id, user_id], text, write)
        return { user_id, title: text || '已清除' }
      }),
    ),
})
