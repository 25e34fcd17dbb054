import * as z from 'zod'
import { qqNumber } from '../../../core/settings.ts'
import { paging } from '../../../runtime/values.ts'

/** Its tools that take the same parameters as the built-in tool of the same name. */
export const SAME_PARAMETERS = [
  ...['get_login_info', 'get_status', 'get_version_info', 'get_cookies', 'get_csrf_token', 'get_friend_list'],
  ...['get_group_list', 'get_group_info', 'get_group_member_list', 'get_image'],
  ...['delete_msg', 'set_group_whole_ban', 'set_group_sign'],
]

/** Its tools that take fewer. What each shape puts out is valid input for the built-in tool of that name. */
export function narrowerParameters(): Record<string, z.ZodRawShape> {
  const group_id = qqNumber.optional().meta({ chatDefault: true })
  // The built-in tools also take names. The prefix keeps a short number from being read as one.
  const user_id = qqNumber.transform((id) => `onebot:${id}`)
  const id = z.string().min(1).max(2000).optional()
  const label = z.string().max(60).describe('空串为清除').default('')
  const flag = z.string().min(1).max(500).describe('来自申请事件')
  const yes = z.boolean().default(true)
  const subType = z.enum(['add', 'invite']).optional()
  const audioFormat = z.enum(['mp3', 'amr', 'wma', 'm4a', 'spx', 'ogg', 'wav', 'flac'])
  return {
    get_group_member_info: { group_id, user_id, no_cache: z.boolean().optional() },
    get_msg: { message_id: z.int() },
    get_forward_msg: { id, message_id: id, ...paging },
    get_record: { file: id, file_id: id, out_format: audioFormat.optional() },
    set_group_kick: { group_id, user_id, reject_add_request: z.boolean().optional().describe('拒绝再次加群') },
    set_group_ban: {
      group_id,
      user_id,
      duration: z.int().min(0).max(2_592_000).default(1800).describe('秒，0 为解除'),
    },
    set_group_admin: { group_id, user_id, enable: yes },
    set_group_card: { group_id, user_id, card: label },
    set_group_special_title: { group_id, user_id, special_title: label },
    set_group_name: { group_id, group_name: z.string().trim().min(1).max(60) },
    set_group_leave: { group_id },
    set_friend_add_request: { flag, approve: yes },
    set_group_add_request: {
      flag,
      sub_type: subType,
      type: subType,
      approve: yes,
      reason: z.string().max(200).optional(),
    },
    send_like: { user_id, times: z.int().min(1).max(50).default(1) },
  }
}
