import { asNumber, asText, type Fields } from '../../values.ts'
import type { OneBot } from '../calls.ts'
import { writeAndCheck } from './verdict.ts'

/** SnowLuma 1.14 lists the account's computer, phone and tablet under numbers of its own choosing. */
const isOwnDevice = ({ user_id, nickname }: Fields) =>
  [0x7e000001, 0x7e000002, 0x7e000003].includes(asNumber(user_id)) && asText(nickname).startsWith('我的')

export async function listFriends(bot: OneBot) {
  const friends = await bot.readRows('get_friend_list')
  return friends
    .filter((friend) => !isOwnDevice(friend))
    .map((friend) => ({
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
