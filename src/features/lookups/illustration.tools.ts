import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { sendsOnlyInChat } from '../../runtime/fields/chats.ts'
import { defineTool } from '../../runtime/tool.ts'
import { sharePictures, shuffled } from './share-pictures.ts'
import { searchIllustrations } from './sources/pictures.ts'

export const getIllustration = defineTool({
  name: 'get_illustration',
  category: 'extra',
  description: '随机找全年龄的动漫插画并发到当前会话',
  effect: 'write',
  role: 'member',
  traits: ['sends query', 'speaks'],
  input: z.object({
    tags: z
      .array(z.string().trim().min(1).max(80))
      .max(6)
      .default([])
      .describe('英文的 Danbooru 标签，如 hatsune_miku'),
    num: z.int().min(1).max(5).default(1),
  }),
  prepare: sendsOnlyInChat,
  summary: '上网找插画发出来',
  async run({ tags, num }, context) {
    const found = await searchIllustrations(context, tags)
    if (found.length > 0) return sharePictures(shuffled(found), num, context)
    throw new Failure('param', '没有同时带这些标签的全年龄插画', {
      hint: '少用几个标签，并写成英文或罗马音，如 genshin_impact',
    })
  },
})
