import { Failure } from '../../../core/failure.ts'
import { HONORS, type Honor } from '../../operations/members.ts'
import { asDate, asFields, asNumber, asRows, asText } from '../../values.ts'
import type { OneBot } from '../calls.ts'

export async function getHonors(bot: OneBot, groupId: number, type: Honor | 'all') {
  const reply = await bot.readFields('get_group_honor_info', { group_id: groupId, type })
  const { label, quirks } = await bot.dialect()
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

export async function listSignIns(bot: OneBot, groupId: number) {
  return (await bot.readRows('get_group_signed_list', { group_id: groupId })).map((row) => ({
    user_id: asNumber(row.user_id),
    name: asText(row.nick ?? row.nickname),
    time: asDate(row.time),
  }))
}
