import * as z from 'zod'
import { addressGuard } from '../../net/guard.ts'
import { parseHttpUrl } from '../../net/url.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { eitherChat } from '../../runtime/fields/chats.ts'
import { defineTool } from '../../runtime/tool.ts'
import { deliver } from './deliver.ts'

const link = z.string().trim().min(1).max(2000)
const line = z.string().trim().min(1).max(200)

/** A card holds links rather than bytes, and whoever builds or shows it may open them. */
async function refusePrivate({ use }: ToolContext, ...links: (string | undefined)[]): Promise<void> {
  for (const each of links) if (each) await use(addressGuard).refusePrivate(parseHttpUrl(each))
}

export const sendMusic = defineTool({
  name: 'send_music',
  category: 'media',
  description: '发音乐卡片：平台加歌曲 id，或 custom 加 url、audio、title',
  effect: 'write',
  role: 'member',
  traits: ['speaks', 'sends query'],
  needs: { qq: 'music segment' },
  input: z
    .object({
      type: z.enum(['qq', '163', 'xm', 'custom']),
      id: line.regex(/^\w+$/).optional(),
      url: link.optional(),
      audio: link.optional(),
      title: line.optional(),
      content: line.optional(),
      image: link.optional(),
      ...eitherChat,
    })
    .superRefine((song, context) => {
      for (const key of song.type === 'custom' ? (['url', 'audio', 'title'] as const) : (['id'] as const)) {
        if (!song[key]) context.addIssue({ code: 'custom', path: [key], message: `type 是 ${song.type} 时必填` })
      }
    }),
  unused: ({ type }) =>
    type === 'custom' ? { id: true } : { url: true, audio: true, title: true, content: true, image: true },
  summary: '发一张音乐卡片',
  async run({ type, id, url, audio, title, content, image }, context) {
    if (type !== 'custom') return deliver(context, { type: 'music', data: { type, id } })
    await refusePrivate(context, url, audio, image)
    return deliver(context, { type: 'music', data: { type, url, audio, title, content, image } })
  },
})

export const sendShare = defineTool({
  name: 'send_share',
  category: 'media',
  description: '发链接分享卡片',
  effect: 'write',
  role: 'member',
  traits: ['speaks', 'sends query'],
  needs: { qq: 'share segment' },
  alternative: '用 send_group_message 或 send_private_message 把链接当文字发',
  input: z.object({ url: link, title: line, content: line.optional(), image: link.optional(), ...eitherChat }),
  summary: '发一张链接卡片',
  async run({ url, title, content, image }, context) {
    await refusePrivate(context, url, image)
    return deliver(context, { type: 'share', data: { url, title, content, image } })
  },
})

export const sendLocation = defineTool({
  name: 'send_location',
  category: 'media',
  description: '发位置卡片',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  needs: { qq: 'location segment' },
  alternative: '用 send_group_message 或 send_private_message 把地址当文字发',
  input: z.object({
    lat: z.number().min(-90).max(90),
    lon: z.number().min(-180).max(180),
    title: line.optional(),
    content: line.optional(),
    ...eitherChat,
  }),
  summary: '发一个位置',
  run: ({ lat, lon, title, content }, context) =>
    deliver(context, { type: 'location', data: { lat: String(lat), lon: String(lon), title, content } }),
})
