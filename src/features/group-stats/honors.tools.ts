import * as z from 'zod'
import { directlyOrByWeb } from '../../qq-web/client.ts'
import { groupId } from '../../runtime/fields/chats.ts'
import { webOf } from '../../runtime/qq-web.ts'
import { defineTool } from '../../runtime/tool.ts'
import { page, paging } from '../../runtime/values.ts'
import * as stats from './service.ts'

export const getDragonKing = defineTool({
  name: 'get_dragon_king',
  category: 'groupStats',
  description: '查现在的龙王，即昨天发言最多的人',
  effect: 'read',
  role: 'member',
  needs: { qq: 'getHonors' },
  input: z.object({ group_id: groupId }),
  run: async ({ group_id }, { qq }) =>
    (await qq.api.getHonors(group_id, 'talkative')).dragonKing ?? 'QQ 没有给出龙王；可以用 get_speak_rank 看发言榜',
})

export const getGroupHonor = defineTool({
  name: 'get_group_honor',
  category: 'groupStats',
  description: '查群荣誉的得主：龙王、群聊之火、群聊炽焰、冒尖小春笋、快乐源泉',
  effect: 'read',
  role: 'member',
  needs: { qq: 'getHonors' },
  input: z.object({
    group_id: groupId,
    type: z.enum(['talkative', 'performer', 'legend', 'strong_newbie', 'emotion', 'all']).default('all'),
    ...paging,
  }),
  async run({ group_id, type, ...range }, { qq }) {
    const { dragonKing, holders } = await qq.api.getHonors(group_id, type)
    return { dragon_king: dragonKing, holders: page(holders, range) }
  },
})

export const getSignInToday = defineTool({
  name: 'get_sign_in_today',
  category: 'groupStats',
  description: '列出今天在群里打过卡的人',
  effect: 'read',
  role: 'member',
  needs: { qq: 'listSignIns', through: 'getCookies' },
  input: z.object({ group_id: groupId, ...paging }),
  async run({ group_id, ...range }, context) {
    const byAction = () => context.qq.api.listSignIns(group_id)
    const byWeb = () => stats.listSignInsOnWeb(webOf(context), group_id)
    return page(await directlyOrByWeb(context.qq, 'listSignIns', byAction, byWeb), range)
  },
})

export const getGroupLevel = defineTool({
  name: 'get_group_level',
  category: 'groupStats',
  description: '查群的信用星级',
  effect: 'read',
  role: 'member',
  needs: { through: 'getCookies' },
  input: z.object({ group_id: groupId }),
  run: ({ group_id }, context) => stats.getGroupLevel(webOf(context), group_id),
})
