import { Failure } from '../../../core/failure.ts'
import type { RequestEvent } from '../../events.ts'
import type { GroupAnswer, ListedRequest } from '../../operations/requests.ts'
import { Refusal } from '../../refusal.ts'
import { asFields, asNumber, asRows, asText } from '../../values.ts'
import type { OneBot } from '../calls.ts'
import { answerableFlag, isExact, KINDS, typeIn } from '../flags.ts'

export async function answerFriendRequest(bot: OneBot, flag: string, approve: boolean, remark?: string): Promise<void> {
  await bot.write('set_friend_add_request', { flag, approve, remark })
}

export async function answerGroupRequest(bot: OneBot, flag: string, answer: GroupAnswer): Promise<void> {
  // With a flag from its own list, SnowLuma answers the group's first request, whoever made it.
  if (/^\d+:\d+:/.test(flag) && (await bot.quirks()).answersNearestRequest) {
    throw new Failure('param', '这个 flag 来自协议端的申请列表，用它可能批错人', {
      hint: '改用加群申请事件里的 flag',
    })
  }
  await bot.write('set_group_add_request', { flag, ...answer })
}

export async function isInvitationFlag(_bot: OneBot, flag: string): Promise<boolean> {
  return flag.startsWith('invite:') || KINDS[typeIn(flag) ?? ''] === 'invite'
}

/** Join requests and invitations as the implementation lists them. Lagrange's list does not say which are open. */
export async function listGroupRequests(bot: OneBot): Promise<ListedRequest[]> {
  const dialect = await bot.dialect()
  if (!dialect.has('get_group_system_msg')) return []
  const reply = await bot.read('get_group_system_msg').catch((error: unknown) => {
    if (error instanceof Refusal && error.class === 'unsupported') return []
    throw error
  })
  const { requestKey, inviterKey } = dialect.quirks
  const toRequests = (rows: unknown, listedAs: RequestEvent['kind']) =>
    asRows(rows).flatMap((row): ListedRequest | [] => {
      const type = typeIn(asText(row.flag))
      const kind = type ? KINDS[type] : listedAs
      if (!kind) return []
      // NapCat's other fields are then about whoever was invited.
      const actor = kind === 'invite' && inviterKey === 'actor' ? asNumber(row.actor) : 0
      return {
        kind,
        groupId: asNumber(row.group_id),
        userId: actor || asNumber(row.requester_uin) || asNumber(row.invitor_uin) || undefined,
        name: actor ? '' : asText(row.requester_nick ?? row.invitor_nick),
        comment: asText(row.message),
        flag: requestKey === 'request_id' ? asText(row.request_id) : answerableFlag(asText(row.flag)),
        isAnswered: typeof row.checked === 'boolean' ? row.checked : undefined,
      }
    })
  const { join_requests = reply, invited_requests } = asFields(reply)
  return [...toRequests(join_requests, 'join'), ...toRequests(invited_requests, 'invite')]
}

/** Whether a request is no longer open, where answering it would still say `ok`, or would answer another. */
export async function isRequestClosed(bot: OneBot, flag: string): Promise<boolean> {
  const { answersNearestRequest, answersBlindly } = await bot.quirks()
  if (answersBlindly.includes('set_group_add_request') || isExact(flag)) {
    return (await listGroupRequests(bot)).some((request) => request.flag === flag && request.isAnswered)
  }
  const [, group] = /^add:(\d+):/.exec(flag) ?? []
  if (!answersNearestRequest || !group) return false
  const listed = (await listGroupRequests(bot)).filter(({ groupId }) => groupId === Number(group))
  return listed.length > 0 && !listed.some((request) => request.flag === flag || isExact(request.flag))
}
