import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { textSegment } from '../../qq/segments.ts'
import { sendsOnlyInChat } from '../../runtime/fields/chats.ts'
import { defineTool } from '../../runtime/tool.ts'
import { shuffled } from './share-pictures.ts'
import { searchSongs } from './sources/music.ts'

const SONGS_LISTED = 5

export const searchMusicQq = defineTool({
  name: 'search_music_qq',
  category: 'bltools',
  description: '按歌名或歌手在 QQ 音乐搜歌，并把音乐卡片发到当前会话',
  effect: 'write',
  role: 'member',
  traits: ['sends query', 'speaks'],
  input: z.object({
    keyword: z.string().trim().min(1).max(100),
    random: z.boolean().optional().describe('随机挑一首，适合只给了歌手时'),
  }),
  prepare: sendsOnlyInChat,
  summary: '上网搜歌发出来',
  async run({ keyword, random }, context) {
    const found = await searchSongs(context, keyword)
    const songs = random ? shuffled(found) : found
    const [song] = songs
    if (!song) throw new Failure('param', `QQ 音乐里没有搜到“${keyword}”`, { hint: '换个关键词' })
    if (!context.caller.chat) return songs.slice(0, SONGS_LISTED)

    const { qq, target } = context
    const { id, title, singer, url } = song
    try {
      const message_id = await qq.send(target, [{ type: 'music', data: { type: 'qq', id: String(id) } }])
      return { sent: '音乐卡片', title, singer, message_id }
    } catch (error) {
      // Most implementations have cards signed by an outside service, which is often down.
      const isRefused =
        error instanceof Failure && ['onebot', 'unsupported'].includes(error.kind) && !error.outcomeUnknown
      if (!isRefused) throw error
      const message_id = await qq.send(target, [textSegment(`${title} - ${singer}\n${url}`)])
      return { sent: '链接（协议端发不了音乐卡片）', title, singer, message_id }
    }
  },
})
