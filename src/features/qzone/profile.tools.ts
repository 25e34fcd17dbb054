import * as z from 'zod'
import { defineTool } from '../../runtime/tool.ts'

const count = z.int().min(1).max(100).default(20)
const IN_QQ = '在 QQ 的“收藏”里操作；只是要记住一件事就用 save_user_memory'

export const setSelfLongnick = defineTool({
  name: 'set_self_longnick',
  category: 'qzone',
  description: '改机器人的个性签名',
  effect: 'write',
  role: 'owner',
  needs: { qq: 'setSignature' },
  input: z.object({ content: z.string().max(200).describe('空串为清除') }),
  summary: '改我的个性签名',
  async run({ content }, { qq }) {
    await qq.api.setSignature(content)
    return { signature: content || '已清除' }
  },
})

export const getProfileLike = defineTool({
  name: 'get_profile_like',
  category: 'qzone',
  description: '查机器人的资料卡收到了多少赞、谁赞的',
  effect: 'read',
  role: 'owner',
  needs: { qq: 'getReceivedLikes' },
  input: z.object({ count }),
  run: ({ count }, { qq }) => qq.api.getReceivedLikes(count),
})

export const createCollection = defineTool({
  name: 'create_collection',
  category: 'qzone',
  description: '把一段文字存进机器人的 QQ 收藏',
  effect: 'write',
  role: 'owner',
  needs: { qq: 'addFavourite' },
  alternative: IN_QQ,
  input: z.object({ rawData: z.string().min(1).max(20_000).describe('正文'), brief: z.string().min(1).max(200) }),
  summary: '把一段文字存进我的 QQ 收藏',
  async run({ rawData, brief }, { qq }) {
    await qq.api.addFavourite(rawData, brief)
    return '已收藏'
  },
})

export const getCollectionList = defineTool({
  name: 'get_collection_list',
  category: 'qzone',
  description: '列出机器人的 QQ 收藏',
  effect: 'read',
  role: 'owner',
  needs: { qq: 'listFavourites' },
  alternative: IN_QQ,
  input: z.object({ category: z.int().min(0).default(0).describe('0 为全部'), count }),
  run: ({ category, count }, { qq }) => qq.api.listFavourites(category, count),
})
