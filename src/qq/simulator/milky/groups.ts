import { DAY, SECOND } from '../../../core/time.ts'
import { asOnWebPage } from '../postings.ts'
import { inSeconds } from '../world.ts'
import type { Account, Handlers } from './account.ts'
import { open } from './sending.ts'

const LONGEST_MUTE = (30 * DAY) / SECOND

function targetOf(qq: Account, { group_id, user_id }: { group_id: number; user_id: number }) {
  const [group, member] = [qq.group(group_id), qq.member(group_id, user_id)]
  return {
    member,
    seat: { groupId: group_id, userId: user_id, operatorId: qq.selfId },
    isOutranked: qq.world.botOutranks(group, member.role),
    botRole: qq.world.botRole(group),
  }
}

export const groupHandlers: Handlers = {
  set_group_member_mute(params, qq) {
    const { seat, isOutranked } = targetOf(qq, params)
    if (!isOutranked) qq.deny()
    if (params.duration > LONGEST_MUTE) qq.refuse('invalid duration')
    qq.cause.mute({ ...seat, seconds: params.duration })
  },

  set_group_whole_mute({ group_id, is_mute }, qq) {
    qq.cause.muteAll({ groupId: qq.managedGroup(group_id).id, operatorId: qq.selfId, muted: is_mute })
  },

  kick_group_member(params, qq) {
    const { seat, isOutranked } = targetOf(qq, params)
    if (isOutranked) qq.cause.leave(seat)
    if (qq.dialect.reversesKick && isOutranked) qq.refuse('unknown error')
    if (!qq.dialect.reversesKick && !isOutranked) qq.deny()
  },

  set_group_member_admin(params, qq) {
    const { member, seat, botRole } = targetOf(qq, params)
    if (botRole === 'owner' && member.role !== 'owner') qq.cause.setAdmin({ ...seat, admin: params.is_set })
    else if (!qq.is('napuketto')) qq.deny()
  },

  set_group_member_card(params, qq) {
    const { member, seat, botRole } = targetOf(qq, params)
    if (botRole !== 'member' || member.userId === qq.selfId) qq.cause.setCard({ ...seat, card: params.card })
    else if (!qq.is('napuketto')) qq.deny()
  },

  set_group_member_special_title(params, qq) {
    const { seat, botRole } = targetOf(qq, params)
    if (botRole !== 'owner') qq.deny()
    qq.cause.setTitle({ ...seat, title: params.special_title })
  },

  send_group_nudge(params, qq) {
    qq.cause.poke({ groupId: params.group_id, userId: qq.selfId, targetId: targetOf(qq, params).member.userId })
  },

  set_group_name({ group_id, new_group_name }, qq) {
    qq.cause.rename({ groupId: qq.managedGroup(group_id).id, operatorId: qq.selfId, name: new_group_name })
  },

  set_group_avatar({ group_id, image_uri }, qq) {
    qq.world.postings.avatars.set(qq.managedGroup(group_id).id, open(qq, image_uri, '.jpg').name)
  },

  quit_group: ({ group_id }, qq) => qq.cause.leave({ groupId: qq.group(group_id).id, userId: qq.selfId }),

  get_group_announcements({ group_id }, qq) {
    const group = qq.group(group_id)
    const notices = qq.world.postings.notices.values().filter(({ groupId }) => groupId === group.id)
    return {
      announcements: notices.reverse().map(({ id, userId, time, text, images: [image] }) => ({
        ...{ group_id, announcement_id: id, user_id: userId, time: inSeconds(time) },
        content: qq.dialect.escapesAnnouncements ? asOnWebPage(text) : text,
        image_url: image && qq.world.media.link(image),
      })),
    }
  },

  send_group_announcement({ group_id, content, image_uri }, qq) {
    const { postings } = qq.world
    const groupId = qq.managedGroup(group_id).id
    const notice = postings.draft(qq.selfId, content, image_uri ? [open(qq, image_uri, '.jpg').name] : [])
    postings.notices.set(notice.id, { ...notice, groupId })
  },

  delete_group_announcement({ group_id, announcement_id }, qq) {
    const { notices } = qq.world.postings
    if (qq.managedGroup(group_id).id !== notices.get(announcement_id)?.groupId) qq.refuse('announcement not found')
    notices.delete(announcement_id)
  },
}
