import { Failure } from '../../../core/failure.ts'
import type { AnnouncementDraft } from '../../operations/moderation.ts'
import { hadNoEffect } from '../../refusal.ts'
import { asDate, asFields, asNumber, asRows, asText } from '../../values.ts'
import type { OneBot } from '../calls.ts'
import { writeAndCheck } from './verdict.ts'

/** In QQ's own order. `index` counts from 1. */
export async function listAnnouncements(bot: OneBot, groupId: number) {
  const { decodeHTML } = await import('entities')
  return (await bot.readRows('_get_group_notice', { group_id: groupId })).map((notice, position) => {
    const { text, images, image } = asFields(notice.message)
    return {
      index: position + 1,
      notice_id: asText(notice.notice_id),
      time: asDate(notice.publish_time),
      user_id: asNumber(notice.sender_id),
      images: asRows(images ?? image).length || undefined,
      // It comes from a web page, line breaks and spaces escaped.
      text: decodeHTML(asText(text)).replaceAll('\u00a0', ' '),
    }
  })
}

export async function postAnnouncement(bot: OneBot, groupId: number, draft: AnnouncementDraft): Promise<void> {
  const { pinned = false, confirm_required = true, ...body } = draft
  const { label, quirks } = await bot.dialect()
  if (!quirks.noticeOptions && (pinned || !confirm_required)) {
    throw new Failure('unsupported', `${label} 发公告时不能设置置顶或免确认`, {
      hint: '去掉 pinned 和 confirm_required',
    })
  }
  if (draft.image && !quirks.takesNoticeImage) {
    throw new Failure('unsupported', `${label} 发公告时不能带图片`, { hint: '去掉 image' })
  }
  const flag = (value: boolean) => (quirks.noticeOptions === 'boolean' ? value : Number(value))
  const options = quirks.noticeOptions && { pinned: flag(pinned), confirm_required: flag(confirm_required) }
  const reply = await bot.write('_send_group_notice', { group_id: groupId, ...body, ...options }, { slow: true })
  // Where the reply is the new notice's id, a blank one is all that shows of a refusal.
  if ((asFields(reply).notice_id ?? reply) === '') throw hadNoEffect('_send_group_notice')
}

export async function deleteAnnouncement(bot: OneBot, groupId: number, noticeId: string): Promise<void> {
  const action = (await bot.dialect()).pick('_del_group_notice', '_delete_group_notice')
  await writeAndCheck(bot, action, { group_id: groupId, notice_id: noticeId })
  if (!(await bot.quirks()).answersBlindly.includes(action)) return
  if ((await listAnnouncements(bot, groupId)).some(({ notice_id }) => notice_id === noticeId)) throw hadNoEffect(action)
}
