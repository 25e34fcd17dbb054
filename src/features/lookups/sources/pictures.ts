import * as z from 'zod'
import { parseMarkup, select } from '../../../net/markup.ts'
import { optionalText } from '../../../net/optional-text.ts'
import { areRelated } from '../../web/search/relevance.ts'
import { asVisitorOf, type Lookup, openService } from './open.ts'

export interface Picture {
  url: string
  /** A smaller copy on the service's own servers, for when the original is gone or refuses us. */
  thumbnail?: string
  /** The page to credit. */
  source?: string
}

/** Matched words stand between private-use characters. */
const caption = optionalText.transform((text) => text.replace(/\p{Co}/gu, ''))
const bingTile = z.object({ murl: z.string(), turl: optionalText, purl: optionalText, t: caption, desc: caption })

/** With strict SafeSearch. */
export async function searchBingPictures(lookup: Lookup, q: string, { wallpaper = false } = {}): Promise<Picture[]> {
  const service = openService(lookup, 'bing_images', asVisitorOf('https://www.bing.com/images'))
  const page = await service.text('/images/async', {
    query: {
      q,
      async: 1,
      first: 1,
      count: 35,
      adlt: 'strict',
      qft: wallpaper ? ' filterui:imagesize-wallpaper' : undefined,
    },
    headers: { cookie: 'SRCHHPGUSR=ADLT=STRICT', 'accept-language': 'zh-CN,zh;q=0.9' },
  })
  const tiles = select(parseMarkup(page), 'a.iusc').flatMap(({ attribs: { m } }) =>
    m ? service.parse(m, bingTile) : [],
  )
  if (tiles.length === 0)
    throw service.failure('没有返回图片，可能是关键词被安全搜索过滤了，或请求被拦截', '换个关键词，或稍后再试')
  const titled = tiles.flatMap(({ t, desc, purl }) => (t ? { title: t, snippet: desc, url: purl, date: '' } : []))
  if (titled.length > 0 && !areRelated(q, titled)) throw service.failure('结果与搜索词无关', '换个关键词，或稍后再试')
  return tiles.map(({ murl, turl, purl }) => ({ url: murl, thumbnail: turl || undefined, source: purl }))
}

const duitangReply = z.object({
  status: z.literal(1),
  data: z.object({ object_list: z.array(z.object({ photo: z.object({ path: z.string() }) })) }),
})

export async function searchStickers(lookup: Lookup, keyword: string): Promise<Picture[]> {
  const service = openService(lookup, 'duitang', asVisitorOf('https://www.duitang.com/'))
  const query = { kw: keyword.includes('表情') ? keyword : `${keyword} 表情包`, start: 0, limit: 24 }
  const { data } = await service.json('/napi/blog/list/by_search/', duitangReply, { query })
  return data.object_list.map(({ photo }) => ({ url: photo.path }))
}

const postsReply = z.array(
  z.object({ id: z.number(), rating: z.string(), file_url: z.string(), sample_url: optionalText }),
)

/** Only posts with the mildest rating, whatever the tags ask for. */
export async function searchIllustrations(lookup: Lookup, tags: string[]): Promise<Picture[]> {
  const service = openService(lookup, 'safebooru')
  const wanted = [...tags.map((tag) => tag.toLowerCase().replace(/\s+/g, '_')), 'rating:general'].join(' ')
  const text = await service.text('/index.php', {
    query: { page: 'dapi', s: 'post', q: 'index', json: 1, limit: 100, tags: wanted },
  })
  // No match is an empty body, which cannot be the answer when nothing narrows the search.
  const posts = text.trim() === '' && tags.length > 0 ? [] : service.parse(text, postsReply)
  return posts
    .filter(({ rating }) => rating === 'general')
    .map(({ id, sample_url, file_url }) => ({
      url: sample_url || file_url,
      source: `https://safebooru.org/index.php?page=post&s=view&id=${id}`,
    }))
}
