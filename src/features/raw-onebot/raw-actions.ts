import { Failure } from '../../core/failure.ts'
import { jsonIn } from '../../core/json.ts'
import { groupChat } from '../../qq/chat.ts'
import { plainAction } from '../../qq/onebot/actions.ts'
import { actionsBehind } from '../../qq/onebot/capabilities.ts'
import { parseCq } from '../../qq/segments.ts'
import { asNumber, type Fields } from '../../qq/values.ts'
import type { NamedTool } from '../../runtime/catalog.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { Policy } from '../../runtime/policy.ts'
import { registry } from '../../runtime/registry.ts'
import { PACKET_ACTION } from './packets.ts'

const SENDERS = ['send_group_message', 'send_private_message']

/** Actions that do a tool's job without being named in its `needs`. */
const SAME_JOB: [action: RegExp, tools: string[]][] = [
  [
    /credentials|clientkey|rkey|decrypt_key|^(get|set)_config$|llonebot_debug|scan_qrcode/,
    ['get_cookies', 'get_csrf_token'],
  ],
  [/^(get|set)_config$|llonebot_debug/, ['send_protocol_packet', 'execute_command']],
  [PACKET_ACTION, ['send_protocol_packet']],
  [/kick_members|batch_delete_group_member/, ['kick_member']],
  [/^send_msg$/, SENDERS],
  [/^send_forward_msg$|^forward_.*_msg$/, ['send_forward_msg']],
  [/^send_poke$/, ['poke_user']],
  [/^unset_msg_emoji_like$/, ['set_msg_emoji_like']],
  [/^set_doubt_friends_add_request$/, ['set_friend_add_request']],
  [/^delete_unidirectional_friend$/, ['delete_friend']],
  [/^get_(friends_with_category|unidirectional_friend_list|recent_contact)$/, ['get_friend_list']],
  [/^get_group_(detail_info|info_ex)$/, ['get_group_info']],
  [/^get_group_(requests|ignore)/, ['get_group_system_msg']],
  [/_msg_history$/, ['get_chat_history']],
  [/^rename_group_file_folder$/, ['rename_group_file']],
  [/^download_file_.*stream$/, ['get_file']],
  [/ptt_text$|^get_record_text$|^voice_msg_to_text$/, ['voice_to_text']],
  [/^mark_.*as_read$/, ['mark_msg_as_read']],
  [
    /handle_quick_operation/,
    [...SENDERS, 'recall_message', 'kick_member', 'mute_member', 'set_group_add_request', 'set_friend_add_request'],
  ],
]

/** The built-in tools whose job an action does, each under the name that is to be asked about. */
function toolsBehind(plan: CallPlan, action: string): NamedTool[] {
  const tools = plan.scope.use(registry)
  const wanted = plainAction(action)
  const declaring = tools.catalog.entries.filter(({ needs }) =>
    [needs.qq ?? []].flat().flatMap(actionsBehind).map(plainAction).includes(wanted),
  )
  const related = SAME_JOB.flatMap(([pattern, names]) => (pattern.test(wanted) ? names : []))
  return [wanted, ...declaring.map(({ name }) => name), ...related].flatMap((name) => tools.builtin(name) ?? [])
}

/** Holds a raw action to the locks, switches and group rules of every tool that does the same job. */
export function declareAction(plan: CallPlan, action: string, params: Fields): void {
  const policy = new Policy(plan.scope)
  const groupId = asNumber(params.group_id)
  if (groupId > 0) plan.touch(groupChat(groupId))
  for (const tool of toolsBehind(plan, action)) {
    const obstacle = policy.obstacle(tool, plan.caller)
    if (obstacle?.kind === 'denied') {
      throw new Failure('denied', `${action} 和 ${tool.form.name} 做同一件事，而 ${obstacle.message}`, obstacle)
    }
    if (groupId > 0) plan.require(policy.requiredRole(tool, plan.caller, groupId), tool.form.name)
  }
  refusePlaces(params)
}

const PLACE_KEYS = /^(files?|url|path|file_path|folder_path|images?|thumb|thumb_path|cover|audio)$/
const PLACE = /^\s*((?!base64:|data:)[a-z][\w+.-]*:|[\\/~.])|\.\.[\\/]/i
const MOST_DEPTH = 20

/** The implementation would open a path or a URL with its own rights, on its own host. */
function refusePlaces(value: unknown, key = '', depth = 0): void {
  if (depth > MOST_DEPTH) throw new Failure('limit', `params 超过了 ${MOST_DEPTH} 层`)
  if (typeof value === 'object' && value !== null) {
    for (const [name, item] of Object.entries(value)) refusePlaces(item, Array.isArray(value) ? key : name, depth + 1)
  } else if (typeof value === 'string' && PLACE_KEYS.test(key) && PLACE.test(value)) {
    throw new Failure('denied', `${key} 是路径或网址，不能交给协议端去打开`, {
      hint: '改用 base64://，或用 send_image、upload_group_file 等工具',
    })
  } else if (typeof value === 'string' && /^(messages?|content|reply)$/.test(key)) {
    // SnowLuma reads a message that is the JSON text of segments as those segments.
    refusePlaces([parseCq(value), jsonIn(value)], '', depth + 1)
  }
}
