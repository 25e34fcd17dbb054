import { Failure } from '../../../core/failure.ts'
import type { GroupAnswer, ListedRequest } from '../../operations/requests.ts'
import { Refusal } from '../../refusal.ts'
import { asNumber, asRows, asText, type Fields } from '../../values.ts'
import type { Milky } from '../calls.ts'
import { readFriendFlag, readGroupFlag, toRequest, withoutFilter } from '../flags.ts'

const PAGE = 50
const MOST_PAGES = 4

function toListed(type: string, row: Fields, isFiltered: boolean): ListedRequest[] {
  const request = toRequest(type, row, isFiltered || row.is_filtered === true)
  return request ? [{ ...request, name: '', isAnswered: row.state !== 'pending' }] : []
}

/** Of every group at once, among notices of other kinds. Invitations for the bot are never among them. */
async function notifications(bot: Milky, is_filtered: boolean): Promise<ListedRequest[]> {
  const listed: ListedRequest[] = []
  let start: number | undefined
  for (let pages = 0; pages < MOST_PAGES && start !== 0; pages++) {
    const page = await bot.read('get_group_notifications', { start_notification_seq: start, is_filtered, limit: PAGE })
    listed.push(...asRows(page.notifications).flatMap((row) => toListed(asText(row.type), row, is_filtered)))
    const next = asNumber(page.next_notification_seq)
    start = next === start ? 0 : next
  }
  return listed
}

/** The list also has the requests that the bot made. */
async function friendRequests(bot: Milky, is_filtered: boolean): Promise<ListedRequest[]> {
  if ((await bot.dialect()).missing.includes('get_friend_requests')) return []
  const selfId = await bot.account.selfId()
  const rows = await bot.readRows('get_friend_requests', { limit: PAGE, is_filtered }, 'requests')
  return rows.flatMap((row) => (row.initiator_id === selfId ? [] : toListed('friend_request', row, is_filtered)))
}

/** A lesser list that the implementation refuses must not hide the others. */
function emptyIfRefused(error: unknown): ListedRequest[] {
  if (error instanceof Refusal) return []
  throw error
}

async function joinRequests(bot: Milky): Promise<ListedRequest[]> {
  return (await Promise.all([notifications(bot, false), notifications(bot, true).catch(emptyIfRefused)])).flat()
}

export async function listGroupRequests(bot: Milky): Promise<ListedRequest[]> {
  const friends = [false, true].map((isFiltered) => friendRequests(bot, isFiltered).catch(emptyIfRefused))
  const listed = (await Promise.all([joinRequests(bot), ...friends])).flat()
  const flags = listed.map(({ flag }) => withoutFilter(flag))
  return listed.filter(({ flag }, index) => flags.indexOf(withoutFilter(flag)) === index)
}

async function findListed(bot: Milky, flag: string): Promise<ListedRequest | undefined> {
  const listed = await joinRequests(bot).catch(emptyIfRefused)
  return listed.find((request) => withoutFilter(request.flag) === withoutFilter(flag))
}

export async function isRequestClosed(bot: Milky, flag: string): Promise<boolean> {
  return readGroupFlag(flag).type !== 'invite' && (await findListed(bot, flag))?.isAnswered === true
}

export async function answerGroupRequest(bot: Milky, flag: string, { approve, reason }: GroupAnswer): Promise<void> {
  const { type, group_id, number } = readGroupFlag(flag)
  if (type === 'invite') {
    await bot.write(approve ? 'accept_group_invitation' : 'reject_group_invitation', {
      group_id,
      invitation_seq: number,
    })
    return
  }
  // The event for a member's guest does not say whether QQ filtered it.
  const { is_filtered } = readGroupFlag((type === 'guest' && (await findListed(bot, flag))?.flag) || flag)
  const notification_type = type === 'guest' ? 'invited_join_request' : 'join_request'
  const request = { group_id, notification_seq: number, notification_type, is_filtered } as const
  if (approve) await bot.write('accept_group_request', request)
  else await bot.write('reject_group_request', { ...request, reason })
}

export async function answerFriendRequest(bot: Milky, flag: string, approve: boolean): Promise<void> {
  const request = readFriendFlag(flag)
  const { label, ignoresFilteredRejection } = await bot.dialect()
  if (!approve && request.is_filtered && ignoresFilteredRejection) {
    throw new Failure('unsupported', `${label} 不能拒绝被 QQ 过滤的好友申请`, { hint: '不用理会，或在 QQ 里处理' })
  }
  await bot.write(approve ? 'accept_friend_request' : 'reject_friend_request', request)
}
