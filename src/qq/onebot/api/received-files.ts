import type { Chat } from '../../chat.ts'
import type { QQ } from '../../qq.ts'
import type { Segment } from '../../segments.ts'
import { asNumber, asText, malformedReply } from '../../values.ts'
import { getImage, getRecord, type ReceivedMedia, readMedia } from './received-media.ts'

/** An image, voice clip, video or file in a message. Of a bare id the chat is unknown, and the type a guess. */
export interface Received {
  segment: Segment
  chat?: Chat
}

const linkOnly = (url: string): ReceivedMedia => ({ name: '', size: 0, url, path: '', bytes: undefined })

/** Asks the implementation where the content is now. */
export async function freshCopy(qq: QQ, { segment, chat }: Received): Promise<ReceivedMedia> {
  const { type, data } = segment
  const file = asText(data.file)
  const fileId = asText(data.file_id) || file
  if (type === 'file' && chat?.type === 'group') return linkOnly(await groupFileUrl(qq, chat.id, fileId, data.busid))
  const dialect = await qq.dialect()
  if (type === 'file' && chat && dialect.has('get_private_file_url')) {
    return linkOnly(await privateFileUrl(qq, fileId, { userId: chat.id, hash: asText(data.file_hash) }))
  }
  if (!dialect.quirks.hasMediaIds) return linkOnly(await withFreshKey(qq, asText(data.url)))
  if (type === 'record' && !dialect.has('get_record')) return linkOnly('')
  if (type === 'record') return getRecord(qq, { file }, dialect.quirks.linksRecords ? undefined : 'wav')
  if (type === 'image' || type === 'mface' || !dialect.has('get_file')) return getImage(qq, { file })
  return readMedia(qq, 'get_file', { file_id: fileId }, {})
}

export async function groupFileUrl(qq: QQ, groupId: number, fileId: string, busid?: unknown): Promise<string> {
  const bus = (await qq.quirks()).needsBusId.includes('get_group_file_url') && { busid: asNumber(busid) || 102 }
  return readUrl(qq, 'get_group_file_url', { group_id: groupId, file_id: fileId, ...bus })
}

export async function privateFileUrl(qq: QQ, fileId: string, from: { userId?: number; hash?: string }) {
  const sender = (await qq.quirks()).needsFileSender && { user_id: from.userId, file_hash: from.hash }
  return readUrl(qq, 'get_private_file_url', { file_id: fileId, ...sender })
}

async function readUrl(qq: QQ, action: string, params: object): Promise<string> {
  const url = asText((await qq.readFields(action, params)).url)
  // Of a file that QQ does not know, Lagrange makes a link with no host.
  if (!/^https?:\/\/[^/]/.test(url)) throw malformedReply(action)
  return url
}

async function withFreshKey(qq: QQ, link: string): Promise<string> {
  const url = URL.canParse(link) ? new URL(link) : undefined
  if (!url?.searchParams.has('rkey')) return ''
  const { rkeys } = await qq.readFields('get_rkey')
  const wanted = url.searchParams.get('appid') === '1406' ? 'private' : 'group'
  const key = Array.isArray(rkeys) ? asText(rkeys.find((entry) => entry?.type === wanted)?.rkey) : ''
  url.searchParams.set('rkey', key.replace(/^&rkey=/, ''))
  return url.href
}
