import { configuration } from '../core/config.ts'
import { Failure } from '../core/failure.ts'
import type { Scope } from '../core/scope.ts'
import { coreSettings } from '../core/settings.ts'
import { noSuchMember, Refusal } from '../qq/refusal.ts'
import { displayName, type Member } from '../qq/roster.ts'
import type { CallPlan } from './plan.ts'
import { GROUP_RANKS, GROUP_ROLE_LABELS, isAtLeast } from './roles.ts'

// QQ's own ranks: the bot's, the target's and the caller's. They are asked of QQ afresh for each call.

export type Act = 'punishment' | 'edit'

const botsChecked = new WeakMap<CallPlan, Promise<Member | undefined>>()

/** A `verbatim` caller leaves the verdict to QQ, except where the implementation would answer `ok` regardless. */
async function checksAhead(plan: CallPlan): Promise<boolean> {
  if (!plan.caller.verbatim) return true
  const implementation = await plan.qq.implementation()
  return [plan.tool.entry.needs.qq ?? []].flat().some((capability) => implementation.answersBlindly(capability))
}

/** A member of the call's group as they are now, or undefined if they are not in it. */
export function memberNow(plan: CallPlan, userId: number): Promise<Member | undefined> {
  return plan.caller.firing?.members?.get(userId) ?? plan.qq.api.findMember(plan.groupId, userId)
}

/** Refuses if the bot's rank in the target group is too low. Returns the bot, if it was looked up. */
export function checkBotRank(plan: CallPlan): Promise<Member | undefined> {
  const checked = botsChecked.get(plan) ?? lookUpBot(plan)
  botsChecked.set(plan, checked)
  return checked
}

async function lookUpBot(plan: CallPlan): Promise<Member | undefined> {
  const { botRole, groupId, qq } = plan
  if (!botRole || !(await checksAhead(plan))) return undefined
  let bot: Member | undefined
  try {
    bot = await memberNow(plan, await qq.selfId())
  } catch (error) {
    // This check only gives a better error. If the rank cannot be read, QQ itself will refuse.
    if (error instanceof Refusal && error.class === 'unsupported') return undefined
    throw error
  }
  if (!bot)
    throw new Failure('onebot', `目标不存在：机器人不在群 ${groupId} 里`, { hint: '用 get_group_list 核对群号' })
  if (GROUP_RANKS[bot.role] >= GROUP_RANKS[botRole]) return bot
  throw new Failure(
    'denied',
    `机器人的权限不足：它在群 ${groupId} 里是${GROUP_ROLE_LABELS[bot.role]}，这个操作需要它是${GROUP_ROLE_LABELS[botRole]}`,
    { hint: botRole === 'admin' ? '请群主把机器人设为管理员' : '只能由群主在 QQ 里操作' },
  )
}

/**
 * Declares a member whom the call acts on. A `punishment` needs the bot to outrank them, and may not be the caller's
 * own; an `edit` of one's own card or title is fine.
 */
export async function actOn(plan: CallPlan, userId: number, act: Act): Promise<void> {
  const { caller, groupId } = plan
  const isConfinedByRank = !isAtLeast(plan.callerRole, 'admin') && !(act === 'edit' && userId === caller.userId)
  const bot = act === 'punishment' ? await checkBotRank(plan) : undefined
  if (!isConfinedByRank && !bot && !caller.turn && !caller.firing) return

  const member = await memberNow(plan, userId)
  if (!member) throw noSuchMember(groupId, userId)
  const who = `${displayName(member)}（${userId}）`
  plan.name(userId, displayName(member))
  // Someone who was granted the tool, or a manager's token, counts as a group admin.
  const callerRank = Math.max(GROUP_RANKS[caller.groupRole ?? 'member'], GROUP_RANKS.admin)
  plan.weighsRank ||= isConfinedByRank && member.role !== 'member'
  const tooHigh = (than: string) =>
    new Failure('denied', `对方的身份太高：${who}是${GROUP_ROLE_LABELS[member.role]}，不低于${than}`)
  if (caller.firing && act === 'punishment' && isBeyondRules(plan.scope, member))
    throw new Failure('denied', `规则不处理管理员和主人：${who}`)
  if (isConfinedByRank && GROUP_RANKS[member.role] >= callerRank) throw tooHigh('调用者')
  if (bot && GROUP_RANKS[member.role] >= GROUP_RANKS[bot.role]) throw tooHigh('机器人')
}

/** No standing rule acts against a group's managers, or against the bot's owners and admins. */
export function isBeyondRules(scope: Scope, { userId, role }: Pick<Member, 'userId' | 'role'>): boolean {
  const { owners, admins } = scope.use(configuration).read(coreSettings)
  return role !== 'member' || owners.includes(userId) || admins.includes(userId)
}

/** For what QQ reserves to a group's owner: its admins may not have the bot do it for them. */
export function requireGroupOwner(plan: CallPlan, what: string): void {
  // Where the operator opened the tool to members, or granted it, that decision stands.
  if (plan.callerRole === 'manager' && plan.caller.groupRole !== 'owner' && plan.role !== 'member') {
    throw new Failure('denied', `调用者身份不够：${what}需要群主，调用者只是群管理员`)
  }
}

/** What QQ's ranks would refuse whatever the arguments. `sameNeed` spares a look-up for each of many tools. */
export async function foreseeRanks(plan: CallPlan, sameNeed = plan): Promise<void> {
  if (plan.botRole === 'owner') requireGroupOwner(plan, `${plan.tool.form.name} `)
  if (plan.botRole && plan.qq.account.online) await checkBotRank(sameNeed)
}

/** For what the bot may do to itself whatever its rank. */
export async function waiveBotRoleForSelf(plan: CallPlan, userIds: number[]): Promise<void> {
  const isOnlyBot = userIds.length === 1 && (await checksAhead(plan)) && userIds[0] === (await plan.qq.selfId())
  if (isOnlyBot) plan.botRole = undefined
}
