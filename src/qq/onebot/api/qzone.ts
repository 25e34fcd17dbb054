import type { Mood } from '../../operations/account.ts'
import { inline } from '../../payload.ts'
import { asFields } from '../../values.ts'
import type { OneBot } from '../calls.ts'

const write = async (bot: OneBot, action: string, params: object) =>
  asFields(await bot.write(action, params, { slow: true }))

export const publishMood = (bot: OneBot, { content, images, audience }: Mood) =>
  write(bot, 'send_qzone_msg', {
    content,
    ugc_right: audience,
    images: images.length > 0 ? images.map(inline) : undefined,
  })

export const deleteMood = (bot: OneBot, tid: string) => write(bot, 'delete_qzone_msg', { tid })

export const likeMood = (bot: OneBot, author: number, tid: string) =>
  write(bot, 'like_qzone', { tid, target_uin: author })

export const listMoods = (bot: OneBot, author: number, pos: number, num: number) =>
  bot.readFields('get_qzone_msg_list', { target_uin: author, pos, num })
