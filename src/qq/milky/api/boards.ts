import { Failure } from '../../../core/failure.ts'
import type { Announcement, AnnouncementDraft, EssenceMessage } from '../../operations/moderation.ts'
import { asDate, asNumber, asRows, asText, malformedReply } from '../../values.ts'
import type { Milky } from '../calls.ts'
import { toSegments } from '../incoming.ts'

const ESSENCE_PAGE = 50
const MOST_ESSENCE_PAGES = 40

export async function listAnnouncements(bot: Milky, groupId: number): Promise<Announcement[]> {
  const rows = await bot.readRows('get_group_announcements', { group_id: groupId }, 'announcements')
  const entities = (await bot.dialect()).escapesAnnouncements && (await import('entities'))
  const readable = (text: string) => (entities ? entities.decodeHTML(text).replaceAll('\u00a0', ' ') : text)
  return rows.map((row, position) => ({
    index: position + 1,
    notice_id: asText(row.announcement_id),
    time: asDate(row.time),
    user_id: asNumber(row.user_id),
    images: row.image_url ? 1 : undefined,
    text: readable(asText(row.content)),
  }))
}

export async function postAnnouncement(bot: Milky, groupId: number, draft: AnnouncementDraft): Promise<void> {
  const { content, image, pinned = false, confirm_required = true } = draft
  if (pinned || !confirm_required) {
    throw new Failure('unsupported', 'Milky 发公告时不能设置置顶或免确认', { hint: '去掉 pinned 和 confirm_required' })
  }
  await bot.write('send_group_announcement', { group_id: groupId, content, image_uri: image }, image?.length ?? 0)
}

export async function deleteAnnouncement(bot: Milky, groupId: number, noticeId: string): Promise<void> {
  await bot.write('delete_group_announcement', { group_id: groupId, announcement_id: noticeId })
}

export async function listEssence(bot: Milky, groupId: number): Promise<EssenceMessage[]> {
  const ids = await bot.ids()
  const idOf = (message_seq: number) => ids.idOf({ message_scene: 'group', peer_id: groupId, message_seq })
  const found = new Map<number, EssenceMessage>()
  for (let page_index = 0; page_index < MOST_ESSENCE_PAGES; page_index++) {
    const page = await bot.read('get_group_essence_messages', {
      group_id: groupId,
      page_index,
      page_size: ESSENCE_PAGE,
    })
    if (!Array.isArray(page.messages)) throw malformedReply('get_group_essence_messages')
    for (const row of asRows(page.messages)) {
      const messageId = idOf(asNumber(row.message_seq))
      const author = { userId: asNumber(row.sender_id), name: asText(row.sender_name) }
      found.set(messageId, {
        messageId,
        time: asDate(row.message_time),
        ...author,
        segments: toSegments(row.segments, idOf),
      })
    }
    if (page.is_end !== false) break
  }
  return [...found.values()]
}

async function setEssence(bot: Milky, messageId: number, is_set: boolean): Promise<void> {
  const { message_scene, peer_id, message_seq } = await bot.locate(messageId)
  if (message_scene !== 'group') throw new Failure('param', '只有群消息能设为精华')
  await bot.write('set_group_essence_message', { group_id: peer_id, message_seq, is_set })
}

export const addEssence = (bot: Milky, messageId: number) => setEssence(bot, messageId, true)
export const removeEssence = (bot: Milky, messageId: number) => setEssence(bot, messageId, false)
