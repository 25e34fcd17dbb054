import * as z from 'zod'
import { sendsOnlyInChat } from '../../runtime/fields/chats.ts'
import { defineTool } from '../../runtime/tool.ts'
import { sharePictures, shuffled } from './share-pictures.ts'
import { searchBingPictures, searchStickers } from './sources/pictures.ts'

/** Asking twice should give another picture, but not one from the bottom of the results. */
const DRAWN_FROM = 15

const words = z.string().trim().min(1).max(100)
const count = (usual: number, most: number) => z.int().min(1).max(most).default(usual)

export const searchImageBing = defineTool({
  name: 'search_image_bing',
  category: 'bltools',
  description: '上网搜图片并发到当前会话',
  effect: 'write',
  role: 'member',
  traits: ['sends query', 'speaks'],
  input: z.object({ query: words, count: count(3, 10) }),
  prepare: sendsOnlyInChat,
  summary: '上网搜图片发出来',
  run: async ({ query, count }, context) => sharePictures(await searchBingPictures(context, query), count, context),
})

export const searchWallpaper = defineTool({
  name: 'search_wallpaper',
  category: 'bltools',
  description: '搜高清壁纸并发到当前会话',
  effect: 'write',
  role: 'member',
  traits: ['sends query', 'speaks'],
  input: z.object({ query: words, count: count(1, 5) }),
  prepare: sendsOnlyInChat,
  summary: '上网搜壁纸发出来',
  async run({ query, count }, context) {
    const found = await searchBingPictures(context, query, { wallpaper: true })
    const fullSize = found.slice(0, DRAWN_FROM).map(({ url, source }) => ({ url, source }))
    return sharePictures(shuffled(fullSize), count, context)
  },
})

export const searchEmoji = defineTool({
  name: 'search_emoji',
  category: 'bltools',
  description: '上网搜表情包并发到当前会话',
  effect: 'write',
  role: 'member',
  traits: ['sends query', 'speaks'],
  input: z.object({ keyword: words, count: count(1, 10) }),
  prepare: sendsOnlyInChat,
  summary: '上网搜表情包发出来',
  async run({ keyword, count }, context) {
    const found = await searchStickers(context, keyword)
    return sharePictures(shuffled(found.slice(0, DRAWN_FROM)), count, context, { asStickers: true })
  },
})
