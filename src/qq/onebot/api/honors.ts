import { Failure } from '../../../core/failure.ts'
import type { QQ } from '../../qq.ts'
import { asDate, asFields, asNumber, asRows, asText } from '../../values.ts'

const HONORS = {
  talkative: '龙王',
  performer: '群聊之火',
  legend: '群聊炽焰',
  strong_newbie: '冒尖小春笋',
  emotion: '快乐源泉',
} as const

export type Honor = keyof typeof HONORS

export async function getHonors(qq: QQ, groupId: number, type: Honor | 'all') {
  const reply = await qq.readFields('get_group_honor_info', { group_id: groupId, type })
  const { label, quirks } = await qq.dialect()
  if (type !== 'all' && quirks.missingHonors.includes(type) && asRows(reply[`${type}_list`]).length === 0) {
    throw new Failure('unsupported', `${label} 查不到${HONORS[type]}的得主`)
  }
  const { user_id, nickname, day_count } = asFields(reply.current_talkative)
  const wanted = Object.entries(HONORS).filter(([honor]) => type === 'all' || honor === type)
  return {
    dragonKing: asNumber(user_id)
      ? { user_id: asNumber(user_id), name: asText(nickname), days: asNumber(day_count) || undefined }
      : undefined,
    holders: wanted.flatMap(([key, honor]) =>
      asRows(reply[`${key}_list`]).map((holder) => ({
        honor,
        user_id: asNumber(holder.user_id),
        name: asText(holder.nickname),
        description: asText(holder.description),
      })),
    ),
  }
}

export async function listSignIns(qq: QQ, groupId: number) {
  return (await qq.readRows('get_group_signed_list', { group_id: groupId })).map((row) => ({
    user_id: asNumber(row.user_id),
    name: asText(row.nick ?? row.nickname),
    time: asDate(row.time),
  }))
}
