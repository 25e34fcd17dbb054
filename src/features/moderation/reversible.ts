import { SECOND } from '../../core/time.ts'
import type { QQ } from '../../qq/qq.ts'
import type { Aspect, Subject } from '../../qq/reported-states.ts'
import type { Changed, Reversible } from './undo.ts'

/** QQ's clock and ours differ a little. */
const MUTE_TOLERANCE = 30 * SECOND

const opposite = (state: boolean) => !state
const secondsLeft = (end: number) => Math.max(0, Math.round((end - Date.now()) / SECOND))
const memberAt = (qq: QQ, [groupId = 0, userId = 0]: Subject) => qq.api.findMember(groupId, userId)

function inGroup<A extends Aspect>(name: string, [first]: Changed<A>[], args: object) {
  return { name, arguments: { group_id: first?.subject[0], ...args } }
}

const earlier = <A extends Aspect>(changes: Changed<A>[]) =>
  Object.fromEntries(changes.map(({ id, before }) => [id, before]))

export const MUTE: Reversible<'mute'> = {
  aspect: 'mute',
  label: (people, end) => (end ? `禁言${people}` : `解除${people}的禁言`),
  read: (qq, [groupId = 0, userId = 0]) => qq.api.muteEndOf(groupId, userId),
  // Whoever is muted now was probably free; how long a lifted mute had left cannot be guessed.
  assume: (after) => (after > 0 ? 0 : undefined),
  isSame: (a, b) => Math.abs(secondsLeft(a) - secondsLeft(b)) * SECOND <= MUTE_TOLERANCE,
  revert: (changes) =>
    inGroup('mute_member', changes, {
      mutes: Object.fromEntries(changes.map(({ id, before }) => [id, secondsLeft(before)])),
    }),
}

export const CARD: Reversible<'card'> = {
  aspect: 'card',
  label: (people) => `改${people}的群名片`,
  read: async (qq, seat) => (await memberAt(qq, seat))?.card,
  revert: (changes) => inGroup('set_group_card', changes, { cards: earlier(changes) }),
}

export const TITLE: Reversible<'title'> = {
  aspect: 'title',
  label: (people) => `改${people}的头衔`,
  read: async (qq, seat) => (await memberAt(qq, seat))?.title,
  revert: (changes) => inGroup('set_group_special_title', changes, { titles: earlier(changes) }),
}

export const ADMIN: Reversible<'admin'> = {
  aspect: 'admin',
  label: (people, isAdmin) => (isAdmin ? `把${people}设为管理员` : `撤掉${people}的管理员`),
  read: async (qq, seat) => (await memberAt(qq, seat))?.role === 'admin',
  revert(changes) {
    const flipped = changes.filter(({ before, after }) => before !== after)
    const reverted = flipped.length > 0 ? flipped : changes
    return inGroup('set_group_admin', changes, { user_ids: reverted.map(({ id }) => id), enable: reverted[0]?.before })
  },
}

export const WHOLE_MUTE: Reversible<'whole mute'> = {
  aspect: 'whole mute',
  label: (_people, isMuted) => (isMuted ? '全员禁言' : '解除全员禁言'),
  read: (qq, [groupId = 0]) => qq.api.isEveryoneMuted(groupId),
  assume: opposite,
  revert: (changes) => inGroup('set_group_whole_ban', changes, { enable: changes[0]?.before }),
}

export const GROUP_NAME: Reversible<'name'> = {
  aspect: 'name',
  label: () => '改群名',
  read: async (qq, [groupId = 0]) => (await qq.api.getGroup(groupId, { no_cache: true })).group_name,
  revert: (changes) => inGroup('set_group_name', changes, { name: changes[0]?.before }),
}

export const ESSENCE: Reversible<'essence'> = {
  aspect: 'essence',
  label: (_people, isEssence) => (isEssence ? '设为精华' : '移出精华'),
  assume: opposite,
  revert: ([change]) => ({
    name: change?.before ? 'set_essence_msg' : 'delete_essence_msg',
    arguments: { message_id: change?.id },
  }),
}
