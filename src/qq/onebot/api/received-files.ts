import type { ReceivedMedia } from '../../operations/media.ts'
import { linkOnly, type Received } from '../../operations/media.ts'
import { asNumber, asText, malformedReply } from '../../values.ts'
import type { OneBot } from '../calls.ts'
import { getImage, getRecord, readMedia } from './received-media.ts'

/** Asks the implementation where the content is now. */
export async function freshCopy(bot: OneBot, { segment, chat }: Received): Promise<ReceivedMedia> {
  const { type, data } = segment
  const file = asText(data.file)
  const fileId = asText(data.file_id) || file
  if (type === 'file' && chat?.type === 'group') return linkOnly(await groupFileUrl(bot, chat.id, fileId, data.busid))
  const dialect = await bot.dialect()
  if (type === 'file' && chat && dialect.has('get_private_file_url')) {
    return linkOnly(await privateFileUrl(bot, fileId, { userId: chat.id, hash: asText(data.file_hash) }))
  }
  if (!dialect.quirks.hasMediaIds) return linkOnly(await withFreshKey(bot, asText(data.url)))
  if (type === 'record' && !dialect.has('get_record')) return linkOnly('')
  if (type === 'record') return getRecord(bot, { file }, dialect.quirks.linksRecords ? undefined : 'wav')
  if (type === 'image' || type === 'mface' || !dialect.has('get_file')) return getImage(bot, { file })
  return readMedia(bot, 'get_file', { file_id: fileId }, {})
}

export async function groupFileUrl(bot: OneBot, groupId: number, fileId: string, busid?: unknown): Promise<string> {
  const bus = (await bot.quirks()).needsBusId.includes('get_group_file_url') && { busid: asNumber(busid) || 102 }
  return readUrl(bot, 'get_group_file_url', { group_id: groupId, file_id: fileId, ...bus })
}

export async function privateFileUrl(bot: OneBot, fileId: string, from: { userId?: number; hash?: string }) {
  const sender = (await bot.quirks()).needsFileSender && { user_id: from.userId, file_hash: from.hash }
  return readUrl(bot, 'get_private_file_url', { file_id: fileId, ...sender })
}

async function readUrl(bot: OneBot, action: string, params: object): Promise<string> {
  const url = asText((await bot.readFields(action, params)).url)
  // Of a file that QQ does not know, Lagrange makes a link with no host.
  if (!/^https?:\/\/[^/]/.test(url)) throw malformedReply(action)
  return url
}

async function withFreshKey(bot: OneBot, link: string): Promise<string> {
  const url = URL.canParse(link) ? new URL(link) : undefined
  if (!url?.searchParams.has('rkey') || !(await bot.dialect()).has('get_rkey')) return ''
  const { rkeys } = await bot.readFields('get_rkey')
  const wanted = url.searchParams.get('appid') === '1406' ? 'private' : 'group'
  const key = Array.isArray(rkeys) ? asText(rkeys.find((entry) => entry?.type === wanted)?.rkey) : ''
  url.searchParams.set('rkey', key.replace(/^&rkey=/, ''))
  return url.href
}
