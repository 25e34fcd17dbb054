import { asNumber, asText } from '../../values.ts'
import type { OneBot } from '../calls.ts'
import { writeAndCheck } from './verdict.ts'

export async function listFriends(bot: OneBot) {
  return (await bot.readRows('get_friend_list')).map((friend) => ({
    user_id: asNumber(friend.user_id),
    nickname: asText(friend.nickname),
    remark: asText(friend.remark),
  }))
}

export async function sendLike(bot: OneBot, userId: number, times: number): Promise<void> {
  await bot.write('send_like', { user_id: userId, times })
}

export async function deleteFriend(bot: OneBot, userId: number): Promise<void> {
  await writeAndCheck(bot, 'delete_friend', { user_id: userId })
}

export async function sendGift(bot: OneBot, groupId: number, userId: number, giftId: number): Promise<void> {
  await bot.write('send_group_gift', { group_id: groupId, user_id: userId, gift_id: giftId }, { slow: true })
}
