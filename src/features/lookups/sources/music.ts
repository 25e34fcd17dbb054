import * as z from 'zod'
import { withoutTags } from '../../../net/markup.ts'
import { asVisitorOf, type Lookup, openService } from './open.ts'

const song = z.object({
  id: z.number(),
  mid: z.string(),
  title: z.string(),
  singer: z.array(z.object({ name: z.string() })),
})
const outcome = z.object({ search: z.object({ code: z.number() }) })
const reply = z.object({ search: z.object({ data: z.object({ body: z.object({ item_song: z.array(song) }) }) }) })

const CHALLENGED = 2001

export async function searchSongs(lookup: Lookup, query: string) {
  const param = { query, search_type: 0, grp: 1, page_num: 1, num_per_page: 20, searchid: String(Date.now()) }
  const json = {
    comm: { uin: '0', ct: 29 },
    search: { module: 'music.search.SearchCgiService', method: 'DoSearchForQQMusicMobile', param },
  }
  const service = openService(lookup, 'qq_music', asVisitorOf('https://y.qq.com/'))
  const text = await service.text('/cgi-bin/musicu.fcg', { json })
  const { code } = service.parse(text, outcome).search
  if (code !== 0) throw service.failure(`${code === CHALLENGED ? '被风控拦截了' : '出错了'}（${code}）`)
  const { search } = service.parse(text, reply)
  return search.data.body.item_song.map(({ id, mid, title, singer }) => ({
    id,
    title: withoutTags(title),
    singer: withoutTags(singer.map(({ name }) => name).join('/')),
    url: `https://y.qq.com/n/ryqq/songDetail/${mid}`,
  }))
}
