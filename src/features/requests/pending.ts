import { Failure } from '../../core/failure.ts'
import { hasHome } from '../../core/home.ts'
import type { Scope } from '../../core/scope.ts'
import { groupChat } from '../../qq/chat.ts'
import type { ListedRequest } from '../../qq/operations/requests.ts'
import type { QQ } from '../../qq/qq.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { Reference } from '../../runtime/reference.ts'

export type Request = Omit<ListedRequest, 'name'> & { name?: string; time?: Date }

/** A request that is about to be answered. Only its flag is known if neither an event nor the list showed it. */
export type Answerable = Pick<Request, 'flag'> & Partial<Pick<Request, 'kind' | 'groupId' | 'userId'>>

/** Loaded on demand: without a home there is no store. */
export async function storedRequests(scope: Scope) {
  return scope.use(hasHome) ? scope.use((await import('../../history/requests.ts')).requests) : undefined
}

/** A list may leave out the person's number, the flag, or both. */
function isSame(heard: Request, { kind, groupId, userId, flag }: Request): boolean {
  if (groupId !== heard.groupId) return false
  return flag === heard.flag || (userId ? userId === heard.userId : !flag && kind === heard.kind)
}

/** Requests heard as events, with their own flags, and then those that only the implementation's list knows. */
export async function openRequests(scope: Scope, qq: QQ): Promise<Request[]> {
  const listed = await qq.api.listGroupRequests()
  const store = await storedRequests(scope)
  const open = listed.filter(({ isAnswered, flag }) => !isAnswered && !store?.byFlag(flag)?.isAnswered)
  const pending = store?.pending() ?? []
  const ofOthers = await invitationsOfOthers(qq, pending)
  const heard = pending.flatMap((request) => {
    if (ofOthers.includes(request)) return []
    const twin = [...open, ...listed].find((other) => isSame(request, other))
    return twin?.isAnswered ? [] : { ...request, name: twin?.name }
  })
  return [...heard, ...open.filter((request) => !heard.some((other) => isSame(other, request)))]
}

function theOnly(candidates: Request[], userId: number): Request {
  const [request, ...others] = candidates
  const hint = '用 get_group_system_msg 查看待处理的申请；那里没有 QQ 号的，改用它的 flag'
  if (!request) throw new Failure('onebot', `目标不存在：${userId} 没有待处理的申请`, { hint })
  if (others.length > 0) {
    const groups = candidates.map(({ groupId }) => groupId).join('、')
    throw new Failure('param', `${userId} 在群 ${groups} 都有申请，什么都没做`, { hint: '用 group_id 指明' })
  }
  if (request.flag) return request
  throw new Failure('unsupported', `没有收到过 ${userId} 这条申请的事件，所以没有可靠的 flag`, {
    hint: '在 QQ 里处理，或在 baibao start 运行时请对方重新申请',
  })
}

async function findGroupRequest(plan: CallPlan, which: string | number): Promise<Request | undefined> {
  const store = await storedRequests(plan.scope)
  if (typeof which === 'string') {
    const heard = store?.byFlag(which)
    if (heard || (plan.callerRole === 'owner' && !plan.caller.turn)) return heard
    return (await plan.qq.api.listGroupRequests()).find(({ flag }) => flag === which)
  }
  const groupId = plan.target?.type === 'group' ? plan.target.id : undefined
  if (groupId === undefined) plan.touchUnknown('申请')
  const isWanted = (request: Request) =>
    request.kind !== 'friend' && request.userId === which && request.groupId === (groupId ?? request.groupId)
  return theOnly((await openRequests(plan.scope, plan.qq)).filter(isWanted), which)
}

function declare(plan: CallPlan, { kind, groupId, userId, name, flag, comment, isAnswered }: Request): Answerable {
  const who = userId ?? name
  if (isAnswered) throw new Failure('onebot', `目标不存在：${who} 的这条申请已经处理过了`)
  const asks = { friend: '申请加好友', join: `申请加入群 ${groupId}`, invite: `邀请机器人加入群 ${groupId}` }[kind]
  plan.note(`${who} ${asks}${comment ? `，附言：${comment.slice(0, 100)}` : ''}`)
  return { kind, groupId, userId, flag }
}

/** A join request or an invitation, by flag or by the applicant's number. Its own group decides who may answer. */
export function groupRequest(which: string | number, subType?: 'add' | 'invite'): Reference<Answerable> {
  return new Reference('content', async (plan) => {
    const named = plan.chats[0]?.id
    const request = await findGroupRequest(plan, which)
    const isInvitation = request
      ? request.kind === 'invite'
      : subType === 'invite' || (await plan.qq.api.isInvitationFlag(String(which)))
    if (request && !request.isAnswered && (await invitationsOfOthers(plan.qq, [request])).length > 0) {
      throw new Failure('param', '这是群成员邀请别人入群，这个 flag 分不清被邀请的是谁，什么都没做', {
        hint: '用 get_group_system_msg 找到被邀请的人，改用那一条的 flag',
      })
    }
    if (isInvitation) plan.require('owner', '答复入群邀请')
    if (!request?.groupId) {
      plan.touchUnknown('申请')
      return { flag: String(which) }
    }
    plan.touch(groupChat(request.groupId))
    if (named && named !== request.groupId) throw new Failure('param', `这条申请不是群 ${named} 的`)
    if (!isInvitation) plan.botRole = 'admin'
    return declare(plan, request)
  })
}

export function friendRequest(which: string | number): Reference<Answerable> {
  return new Reference('content', async (plan) => {
    const store = await storedRequests(plan.scope)
    const request =
      typeof which === 'string'
        ? store?.pending({ kind: 'friend', flag: which })[0]
        : theOnly(store?.pending({ kind: 'friend', userId: which }) ?? [], which)
    if (!request) return { flag: String(which) }
    plan.lookups.markPrivate()
    return declare(plan, request)
  })
}

/** Those of the heard invitations that are not for the bot, since it is in the group already. They name no guest. */
async function invitationsOfOthers<Heard extends Pick<ListedRequest, 'kind' | 'groupId'>>(
  qq: QQ,
  heard: Heard[],
): Promise<Heard[]> {
  const invitations = heard.filter(({ kind }) => kind === 'invite')
  if (invitations.length === 0 || (await qq.has('distinct invitations'))) return []
  const groups = await qq.api.listGroups()
  return invitations.filter(({ groupId }) => groups.some(({ group_id }) => group_id === groupId))
}
