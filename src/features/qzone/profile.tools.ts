import * as z from 'zod'
import { addFavourite, getReceivedLikes, listFavourites, setSignature } from '../../qq/onebot/api/profiles.ts'
import { defineTool } from '../../runtime/tool.ts'

const count = z.int().min(1).max(100).default(20)
const IN_QQ = '在 QQ 的“收藏”里操作；只是要记住一件事就用 save_user_memory'

export const setSelfLongnick = defineTool({
  name: 'set_self_longnick',
  category: 'qzone',
  description: '改机器人的个性签名',
  effect: 'write',
  role: 'owner',
  needs: { action: ['set_self_longnick', 'set_qq_profile'] },
  input: z.object({ content: z.string().max(200).describe('空串为清除') }),
  async run({ content }, { qq }) {
    await setSignature(qq, content)
    return { signature: content || '已清除' }
  },
})

export const getProfileLike = defineTool({
  name: 'get_profile_like',
  category: 'qzone',
  description: '查机器人的资料卡收到了多少赞、谁赞的',
  effect: 'read',
  role: 'owner',
  needs: { action: ['get_profile_like', 'get_profile_like_me'] },
  input: z.object({ count }),
  run: ({ count }, { qq }) => getReceivedLikes(qq, count),
})

export const createCollection = defineTool({
  name: 'create_collection',
  category: 'qzone',
  description: '把一段文字存进机器人的 QQ 收藏',
  effect: 'write',
  role: 'owner',
  needs: { action: 'create_collection' },
  alternative: IN_QQ,
  input: z.object({ rawData: z.string().min(1).max(20_000).describe('正文'), brief: z.string().min(1).max(200) }),
  async run({ rawData, brief }, { qq }) {
    await addFavourite(qq, rawData, brief)
    return '已收藏'
  },
})

export const getCollectionList = defineTool({
  name: 'get_collection_list',
  category: 'qzone',
  description: '列出机器人的 QQ 收藏',
  effect: 'read',
  role: 'owner',
  needs: { action: 'get_collection_list' },
  alternative: IN_QQ,
  input: z.object({ category: z.int().min(0).default(0).describe('0 为全部'), count }),
  run: ({ category, count }, { qq }) => listFavourites(qq, category, count),
})
