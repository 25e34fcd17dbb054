import * as z from 'zod'
import { maskSecrets } from '../../core/secrets.ts'
import { forQQ } from '../../media/images.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { mediaSource } from '../../runtime/fields/media.ts'
import { numberOrName, personReference } from '../../runtime/fields/members.ts'
import { webOf } from '../../runtime/qq-web.ts'
import { defineTool } from '../../runtime/tool.ts'
import { Qzone } from './service.ts'

const qzoneOf = (context: ToolContext) => new Qzone(context.qq, () => webOf(context))

const tid = z
  .string()
  .regex(/^[\w.-]{1,100}$/, '应为说说的 tid')
  .describe('来自 get_qzone_feeds')
const author = numberOrName.transform(personReference)

export const publishQzoneMood = defineTool({
  name: 'publish_qzone_mood',
  category: 'qzone',
  description: '用机器人的账号发一条 QQ 空间说说',
  effect: 'write',
  role: 'owner',
  traits: ['adds'],
  needs: { qq: 'publishMood', through: 'getCookies' },
  input: z.object({
    content: z.string().trim().min(1).max(10_000),
    image_urls: z.array(mediaSource).max(9).optional(),
    audience: z.enum(['public', 'friends', 'self']).default('public'),
  }),
  summary: ({ content, image_urls, audience }, { quote }) =>
    `用我的账号发一条说说${quote([content, image_urls])}${audience === 'public' ? '，所有人可见' : ''}`,
  async run({ content, image_urls = [], audience }, context) {
    const images: Buffer[] = []
    for (const source of image_urls) images.push(await forQQ(await source.load(context, 'image')))
    return { tid: await qzoneOf(context).publish({ content: maskSecrets(content), images, audience }) }
  },
})

export const getQzoneFeeds = defineTool({
  name: 'get_qzone_feeds',
  category: 'qzone',
  description: '列出某人的 QQ 空间说说，默认机器人自己的',
  effect: 'read',
  role: 'owner',
  needs: { qq: 'listMoods', through: 'getCookies' },
  input: z.object({
    target_uin: author.optional(),
    count: z.int().min(1).max(40).default(10),
    pos: z.int().min(0).default(0).describe('跳过几条'),
  }),
  async run({ target_uin, count, pos }, context) {
    const { total, posts } = await qzoneOf(context).list(target_uin ?? (await context.qq.selfId()), pos, count)
    const end = pos + posts.length
    return { total, next_pos: posts.length > 0 && end < total ? end : undefined, posts }
  },
})

export const likeQzonePost = defineTool({
  name: 'like_qzone_post',
  category: 'qzone',
  description: '给一条说说点赞',
  effect: 'write',
  role: 'owner',
  needs: { qq: 'likeMood', through: 'getCookies' },
  input: z.object({ target_uin: author, tid }),
  summary: '给一条说说点赞',
  async run({ target_uin, tid }, context) {
    await qzoneOf(context).like(target_uin, tid)
    return { liked: tid }
  },
})

export const deleteQzoneMood = defineTool({
  name: 'delete_qzone_mood',
  category: 'qzone',
  description: '删除机器人自己的一条说说',
  effect: 'destructive',
  role: 'owner',
  needs: { qq: 'deleteMood', through: 'getCookies' },
  input: z.object({ tid }),
  summary: () => '删除我的一条说说',
  async run({ tid }, context) {
    await qzoneOf(context).delete(tid)
    return { deleted: tid }
  },
})
