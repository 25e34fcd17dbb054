import type { QQ } from '../../qq.ts'
import { asNumber, asText } from '../../values.ts'
import { writeAndCheck } from './verdict.ts'

export async function listFriends(qq: QQ) {
  return (await qq.readRows('get_friend_list')).map((friend) => ({
    user_id: asNumber(friend.user_id),
    nickname: asText(friend.nickname),
    remark: asText(friend.remark),
  }))
}

export async function sendLike(qq: QQ, userId: number, times: number): Promise<void> {
  await qq.write('send_like', { user_id: userId, times })
}

export async function deleteFriend(qq: QQ, userId: number): Promise<void> {
  await writeAndCheck(qq, 'delete_friend', { user_id: userId })
}
