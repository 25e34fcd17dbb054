import { Failure } from '../core/failure.ts'
import { logger } from '../core/log.ts'
import { port, type Scope } from '../core/scope.ts'
import { qqAccount } from '../qq/account.ts'
import type { Chat, GroupRole } from '../qq/chat.ts'
import { QQ } from '../qq/qq.ts'
import { isServed } from './admission.ts'
import type { Caller } from './caller.ts'
import { CallPlan } from './plan.ts'
import { Policy } from './policy.ts'
import { registry } from './registry.ts'

/** Who set something up: a person in chat, a named MCP token or, with neither, the operator. */
export interface Creator {
  userId?: number
  token?: string
}

export const creatorOf = ({ userId, name }: Caller): Creator => ({ userId, token: name })

/** What someone has asked to be done later. It stands for as long as they could still ask for it. */
export interface Mandate {
  creator: Creator
  /** The built-in tool that set it up, by the name that was called. */
  tool: string
  /** The chat in which it was asked for, if its rights come from there. */
  askedIn?: Chat
  /** States what its arguments demand, as the tool's `prepare` did. A demand that is not met throws. */
  demand?(plan: CallPlan): void
  /** For what only speaks: it goes ahead even when QQ cannot say what rank its creator has. */
  trustsUnknownRank?: boolean
}

/** The caller that an MCP token of that name would be today, if there still is one. The MCP door provides it. */
export const tokenCallers = port<(name: string) => Promise<Caller | undefined>>('token callers')

/** Why a mandate no longer stands, or undefined if it does. Whatever acts later for someone asks this first. */
export async function lapseOf(scope: Scope, mandate: Mandate): Promise<string | undefined> {
  return (await standingOf(scope, mandate)).lapse
}

export interface Standing {
  lapse?: string
  /** Its creator as they are now. */
  caller?: Caller
  isRankUnknown?: boolean
}

/** The same, for what goes on to call tools as the creator. */
export async function standingOf(scope: Scope, mandate: Mandate): Promise<Standing> {
  const { creator, askedIn: chat } = mandate
  const { userId, token } = creator
  if (token !== undefined) {
    const caller = await scope.use(tokenCallers)(token)
    const reason = caller ? refusalOf(scope, mandate, caller) : '它已被删除'
    return { caller, lapse: reason && `创建它的令牌已经失效（${token}）：${reason}` }
  }
  let groupRole: GroupRole | undefined
  let isRankUnknown = false
  if (chat?.type === 'group' && userId !== undefined) {
    if (!isServed(scope, chat)) return { lapse: '这个群已经停用' }
    const rank = await rankIn(new QQ(scope.use(qqAccount)), chat.id, userId)
    if (rank === 'absent') return { lapse: '创建者已不在这个群里' }
    isRankUnknown = rank === 'unknown'
    groupRole = rank !== 'unknown' ? rank : mandate.trustsUnknownRank ? 'admin' : 'member'
  }
  const role = userId === undefined ? 'owner' : undefined
  const caller: Caller = { via: 'schedule', role, userId, chat, groupRole }
  const reason = refusalOf(scope, mandate, caller)
  if (!reason) return { caller, isRankUnknown }
  // A lapse may be announced in the chat, so the reason, which names tools and settings, goes to the log.
  scope.use(logger).info(`${userId ?? '主人'} 已不能使用 ${mandate.tool}：${reason}`)
  const isOffForAll = refusalOf(scope, mandate, { via: 'schedule', role: 'owner', chat })
  return { caller, isRankUnknown, lapse: isOffForAll ? '这个功能已经停用' : '创建者已经没有这个权限' }
}

/**
 * For a `prepare`: declares the tools that a mandate may use when nobody is there to ask. Its creator must be able to
 * use them, and confirms them once. Returns their own names, to be stored and later passed as `Caller.approved`.
 * With `isDescribed`, the call's own summary says what they will do.
 */
export function approveInAdvance(plan: CallPlan, names: readonly string[], { isDescribed = false } = {}): string[] {
  const { scope, caller, target } = plan
  const policy = new Policy(scope)
  for (const name of names) {
    const tool = scope.use(registry).find(name)
    if (!tool)
      throw new Failure('param', `没有叫 ${name.slice(0, 100)} 的工具`, { hint: '用 tool_search 查到准确的名字' })
    const obstacle = policy.obstacle(tool, { ...caller, chat: target })
    if (obstacle?.kind === 'denied') throw obstacle
    if (caller.approved?.includes(tool.entry.name) === false) {
      throw new Failure('denied', `${name} 没有得到创建者的批准，也就不能转给新的任务`)
    }
    if (!plan.approves.includes(tool.entry)) plan.approves.push(tool.entry)
  }
  const abilities = plan.approves.map(({ forms: [{ description }] }) => description.split(/[，。；：\n]/)[0])
  if (abilities.length > 0 && !isDescribed) plan.details.push(`到时我可以：${abilities.join('；')}。不会再问你。`)
  return plan.approves.map(({ name }) => name)
}

/** Only rights count. A tool that merely cannot work at the moment reports that itself. */
function refusalOf(scope: Scope, { tool: name, demand }: Mandate, caller: Caller): string | undefined {
  const tool = scope.use(registry).builtin(name)
  if (!tool || caller.tools?.has(name) === false) return `已经没有 ${name} 这个工具`
  const policy = new Policy(scope)
  const obstacle = policy.obstacle(tool, caller)
  if (obstacle?.kind === 'denied') return obstacle.message
  try {
    const plan = new CallPlan(tool, caller, scope, policy)
    demand?.(plan)
    plan.settle()
    return undefined
  } catch (error) {
    if (error instanceof Failure && error.kind === 'denied') return error.message
    throw error
  }
}

/** Someone's rank in a group now. It is `unknown` when QQ could not be asked. */
export async function rankIn(qq: QQ, groupId: number, userId: number): Promise<GroupRole | 'absent' | 'unknown'> {
  try {
    return (await qq.api.findMember(groupId, userId))?.role ?? 'absent'
  } catch (error) {
    if (error instanceof Failure) return 'unknown'
    throw error
  }
}
