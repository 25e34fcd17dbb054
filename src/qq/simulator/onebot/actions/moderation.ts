import { DAY, SECOND } from '../../../../core/time.ts'
import { NO_DATA } from '../envelopes.ts'
import type { Params } from '../parameters.ts'
import type { Qq } from '../qq.ts'
import type { Actions } from './action.ts'
import { deny, groupOf, memberOf, uncheckedOn } from './lookups.ts'

const GO_CQHTTP_MUTE_LIMIT = (30 * DAY) / SECOND

function targetOf(params: Params, qq: Qq, command: string) {
  const group = groupOf(params, qq)
  const member = memberOf(params, qq, { snowluma: `OIDB error 9002 on ${command}: no such target` })
  return { group, member, seat: { groupId: group.id, userId: member.userId, operatorId: qq.selfId } }
}

export const moderationActions: Actions = {
  set_group_ban: uncheckedOn(['lagrange'], (params, qq) => {
    const { group, member, seat } = targetOf(params, qq, '0x1253_1')
    const seconds = params.number('duration')
    if (qq.is('go-cqhttp') && seconds >= GO_CQHTTP_MUTE_LIMIT) qq.refuse('DURATION_IS_NOT_IN_RANGE 非法的禁言时长')
    if (!qq.world.botOutranks(group, member.role)) {
      deny(qq, '0x1253_1', member.role === 'member' ? {} : { napcat: `cannot ban ${member.role}` })
    }
    qq.cause.mute({ ...seat, seconds })
  }),

  set_group_whole_ban: uncheckedOn(['lagrange', 'go-cqhttp'], (params, qq) => {
    const group = groupOf(params, qq)
    if (!qq.world.botOutranks(group)) deny(qq, '0x89a_0', { napcat: 'SetGroupWholeBan failed: permission denied 9001' })
    qq.cause.muteAll({ groupId: group.id, operatorId: qq.selfId, muted: params.flag('enable', true) })
  }),

  set_group_kick: uncheckedOn(['napcat', 'lagrange'], (params, qq) => {
    const { group, member, seat } = targetOf(params, qq, '0x8a0_1')
    if (!qq.world.botOutranks(group, member.role)) deny(qq, '0x8a0_1')
    qq.cause.leave(seat)
  }),

  set_group_admin: uncheckedOn(['napcat', 'lagrange', 'napuketto'], (params, qq) => {
    const { group, member, seat } = targetOf(params, qq, '0x1096_1')
    if (qq.world.botRole(group) !== 'owner' || member.role === 'owner') deny(qq, '0x1096_1')
    qq.cause.setAdmin({ ...seat, admin: params.flag('enable') })
  }),

  set_group_card: uncheckedOn(['lagrange', 'go-cqhttp', 'napuketto'], (params, qq) => {
    const { group, member, seat } = targetOf(params, qq, '0x8fc_3')
    if (member.userId !== qq.selfId && !qq.world.botOutranks(group)) deny(qq, '0x8fc_3', { napcat: '设置群名片未生效' })
    const isOwners = member.role === 'owner' && member.userId !== qq.selfId
    if (qq.is('go-cqhttp') && (isOwners || Buffer.byteLength(params.text('card')) > 60)) return
    qq.cause.setCard({ ...seat, card: params.text('card') })
  }),

  set_group_special_title: uncheckedOn(['napcat', 'go-cqhttp'], (params, qq) => {
    const { group, seat } = targetOf(params, qq, '0x8fc_2')
    if (qq.world.botRole(group) !== 'owner') deny(qq, '0x8fc_2')
    if (qq.is('go-cqhttp') && Buffer.byteLength(params.text('special_title')) > 18) return
    qq.cause.setTitle({ ...seat, title: params.text('special_title') })
    return NO_DATA
  }),

  set_group_name: uncheckedOn(['lagrange', 'go-cqhttp'], (params, qq) => {
    const group = groupOf(params, qq)
    if (!qq.world.botOutranks(group))
      deny(qq, '0x89a_15', { napcat: '设置群名称失败 ErrCode: 9001 ErrMsg: permission denied' })
    if (qq.is('go-cqhttp') && [...params.text('group_name')].length > 19) return
    qq.cause.rename({ groupId: group.id, operatorId: qq.selfId, name: params.text('group_name') })
  }),

  set_group_leave: uncheckedOn(['napcat', 'lagrange'], (params, qq) => {
    const group = groupOf(params, qq)
    if (qq.is('go-cqhttp') && qq.world.botRole(group) === 'owner') return
    qq.cause.leave({ groupId: group.id, userId: qq.selfId })
  }),
}
