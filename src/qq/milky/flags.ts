import { Failure } from '../../core/failure.ts'
import type { RequestEvent } from '../events.ts'
import { asNumber, asText, type Fields } from '../values.ts'

// Milky has no flags. Ours spell out all that an answer needs: `join:group:number`, `guest:…` for someone whom a member
// invited, `invite:…` for the bot, and `friend:uid`. One that QQ filtered as a risk starts with `filtered-`.

const FILTERED = 'filtered-'

export type Asked = Pick<RequestEvent, 'kind' | 'groupId' | 'userId' | 'comment' | 'flag'>

/** From a request's event or its row in a list, which have the same fields. `type` is the row's. */
export function toRequest(type: string, fields: Fields, isFiltered = fields.is_filtered === true): Asked | undefined {
  const groupId = asNumber(fields.group_id)
  const asker = { userId: asNumber(fields.initiator_id), comment: asText(fields.comment) }
  const flagOf = (...parts: unknown[]) => (isFiltered ? FILTERED : '') + parts.map(asText).join(':')
  switch (type) {
    case 'friend_request':
      return { kind: 'friend', groupId: undefined, ...asker, flag: flagOf('friend', fields.initiator_uid) }
    case 'join_request':
      return { kind: 'join', groupId, ...asker, flag: flagOf('join', groupId, fields.notification_seq) }
    case 'invited_join_request': {
      const guest = { userId: asNumber(fields.target_user_id), comment: `由群成员 ${asker.userId} 邀请` }
      return { kind: 'join', groupId, ...guest, flag: flagOf('guest', groupId, fields.notification_seq) }
    }
    case 'invitation':
      return { kind: 'invite', groupId, ...asker, flag: flagOf('invite', groupId, fields.invitation_seq) }
    default:
      return undefined
  }
}

export const withoutFilter = (flag: string): string => flag.replace(FILTERED, '')

function read(flag: string, pattern: RegExp, what: string) {
  const parts = pattern.exec(withoutFilter(flag))
  if (parts) return { parts: parts.slice(1), is_filtered: flag.startsWith(FILTERED) }
  throw new Failure('param', `这不是${what}的 flag`, { hint: '用 get_group_system_msg 查看待处理的申请' })
}

export function readFriendFlag(flag: string) {
  const { parts, is_filtered } = read(flag, /^friend:(.+)$/, '好友申请')
  return { initiator_uid: parts[0] ?? '', is_filtered }
}

export function readGroupFlag(flag: string) {
  const { parts, is_filtered } = read(flag, /^(join|guest|invite):(\d+):(\d+)$/, '加群申请或入群邀请')
  const [type, group, number] = parts
  return { type, group_id: Number(group), number: Number(number), is_filtered }
}
