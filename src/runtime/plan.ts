import { Failure } from '../core/failure.ts'
import { PrivacyTracker } from '../core/privacy.ts'
import type { Scope } from '../core/scope.ts'
import { qqAccount } from '../qq/account.ts'
import type { Cancellation } from '../qq/backend.ts'
import { type Chat, isSameChat } from '../qq/chat.ts'
import { QQ } from '../qq/qq.ts'
import type { Caller } from './caller.ts'
import { hasTrait, isAccountWide, type NamedTool, type ToolEntry } from './catalog.ts'
import { beyondGroups, type Policy } from './policy.ts'
import { higherRole, isAtLeast, type Role } from './roles.ts'
import type { Effect, Needs } from './traits.ts'

/** What one call will do, gathered from its arguments before it runs. A demand that the caller cannot meet throws. */
export class CallPlan {
  readonly tool: NamedTool
  readonly caller: Caller
  readonly scope: Scope
  effect: Effect
  botRole: Needs['botRole']
  /** The highest role that anything in the call needed. */
  role: Role
  /** The privacy of what the call returns. The turn inherits it only if the call runs. */
  readonly result = new PrivacyTracker()
  /** The privacy of what was looked up to resolve the arguments. A refusal or a question may show that, too. */
  readonly lookups = new PrivacyTracker()
  /** It sends a URL or words of the caller's choice to the outside. */
  sendsOut: boolean
  mustConfirm: boolean
  /** The outcome depends on the caller's QQ rank, so that is read afresh even where a member may call the tool. */
  weighsRank = false
  /** It sets up something that will act later, so it needs the caller's own word whatever their role. */
  actsLater = false
  mentionsEveryone = false
  /** Its result may hold the caller's own memories. */
  showsMemories = false
  /** The tools that confirming this call approves in advance. */
  readonly approves: ToolEntry[] = []
  readonly chats: Chat[] = []
  /** The names of the members that it acts on, for the person asked to confirm. */
  readonly names = new Map<number, string>()
  /** What ids stand for, in words, for the person asked to confirm. */
  readonly details: string[] = []
  /** Quotas to draw on just before the call runs. Each throws `limit` if it is spent. */
  readonly charges: (() => void)[] = []
  readonly #policy: Policy
  readonly #cancellation: Cancellation | undefined
  #spansChats = false

  constructor(tool: NamedTool, caller: Caller, scope: Scope, policy: Policy, cancellation?: Cancellation) {
    const { entry } = tool
    const required = policy.requiredRole(tool, caller)
    this.tool = tool
    this.caller = caller
    this.scope = scope
    this.#policy = policy
    this.#cancellation = cancellation
    this.effect = entry.effect
    this.botRole = entry.needs.botRole
    // A group's rule may let more people call an account-wide tool, but the call is still confirmed and private.
    this.role = required === 'off' ? 'owner' : higherRole(required, isAccountWide(entry) ? entry.role : 'member')
    this.result.markPrivate(hasTrait(entry, 'private') || hasTrait(entry, 'locked') || hasTrait(entry, 'local files'))
    this.sendsOut = hasTrait(entry, 'fetches url') || hasTrait(entry, 'sends query')
    this.mustConfirm = hasTrait(entry, 'confirm')
  }

  get qq(): QQ {
    const { userId, name, via, message, turn, firing } = this.caller
    if (firing) {
      // What a rule says comes out of the share of whoever set it off, or they could use up its creator's.
      const askedBy = hasTrait(this.tool.entry, 'speaks') ? (firing.event?.user_id ?? userId) : undefined
      const origin = { purpose: 'reminder', askedBy, client: 'rule', answers: message } as const
      return new QQ(this.scope.use(qqAccount), this.#cancellation, origin)
    }
    return new QQ(this.scope.use(qqAccount), this.#cancellation, {
      purpose: turn ? 'turn' : 'call',
      askedBy: userId,
      client: name ?? via,
      isOwners: this.callerRole === 'owner',
      isManagers: userId !== undefined && this.callerRole !== 'member',
      answers: message,
      onSent: (sent) => (turn?.origin ?? turn)?.onSent?.(sent),
    })
  }

  get callerRole(): Role {
    return this.#policy.roleOf(this.caller)
  }

  /** The caller may reach every chat and is not a model in a turn, so an id's chat need not be looked up. */
  get isUnconfined(): boolean {
    return !this.caller.turn && !this.caller.groups && isAtLeast(this.callerRole, 'admin')
  }

  /** The chat that the arguments name, else the current one. */
  get target(): Chat | undefined {
    return this.chats[0] ?? this.caller.chat
  }

  /** The numbers of the members and chats that it is known to act on. */
  get targets(): number[] {
    return [...this.names.keys(), ...this.chats.map(({ id }) => id)]
  }

  get groupId(): number {
    const group = this.chats.find(({ type }) => type === 'group') ?? this.caller.chat
    if (group?.type !== 'group') throw new Failure('param', 'group_id：缺少这一必填项（现在不在群里，无法默认）')
    return group.id
  }

  get leavesCurrentChat(): boolean {
    return this.chats.some((chat) => !isSameChat(chat, this.caller.chat))
  }

  /** Adds a line for the person asked to confirm, with what was looked up in the target chat. */
  note(detail: string): void {
    this.details.push(detail)
    this.#showLookup()
  }

  /** Gives the person asked to confirm a name for a number. */
  name(userId: number, name: string): void {
    this.names.set(userId, name)
    this.#showLookup()
  }

  #showLookup(): void {
    this.lookups.markPrivate(this.leavesCurrentChat || this.result.isPrivate)
  }

  /** For a write whose result shows something of its target, such as a member's name. */
  showsTarget(): void {
    this.result.markPrivate(this.leavesCurrentChat)
  }

  /** For a read of the bot's own words. An admin's private chat is where private answers were delivered. */
  readsBack(): void {
    this.result.markPrivate(this.caller.chat?.type === 'private' && isAtLeast(this.callerRole, 'admin'))
  }

  /** Demands a role. `what` names the act, such as `@全体成员`. */
  require(role: Role | 'off', what: string): void {
    const refusal = this.#policy.lacksRole(this.caller, role, what)
    if (refusal) throw refusal
    if (role !== 'off') this.role = higherRole(this.role, role)
  }

  /** The same, for something that belongs to no one group, which a token confined to groups never reaches. */
  requireShared(role: Role, what: string): void {
    if (this.caller.groups) throw beyondGroups(what)
    this.require(role, what)
  }

  /** Declares a chat that the call reads or writes. A refusal does not name it, as it may have come from an id. */
  touch(chat: Chat): void {
    const { caller } = this
    if (this.chats.some((known) => isSameChat(known, chat))) return
    this.chats.push(chat)
    if (isSameChat(chat, caller.chat)) return
    if (!caller.groups) this.require('admin', '操作当前会话之外的群或私聊')
    else if (chat.type !== 'group' || !caller.groups.includes(chat.id)) throw beyondGroups('那个会话')
    // That group's own rules for the tool hold for outsiders too.
    if (chat.type === 'group') this.require(this.#policy.requiredRole(this.tool, caller, chat.id), this.tool.form.name)
  }

  /** For a read that names no chat: declares every chat that the caller may read. `reaches` then says which. */
  touchEvery(): void {
    const { chat, groups } = this.caller
    if (this.chats.length > 0 || (chat && !groups && !isAtLeast(this.callerRole, 'admin'))) return
    if (!groups) this.require('admin', '读所有会话')
    this.#spansChats = true
    this.result.markPrivate()
  }

  /** Whether the call may read this chat. */
  reaches(chat: Chat): boolean {
    const { caller } = this
    if (!this.#spansChats) return isSameChat(chat, this.target)
    if (chat.type !== 'group') return !caller.groups
    const required = this.#policy.requiredRole(this.tool, caller, chat.id)
    return caller.groups?.includes(chat.id) !== false && required !== 'off' && isAtLeast(this.callerRole, required)
  }

  /** Declares something that may belong to any chat. */
  touchUnknown(what: string): void {
    this.requireShared('admin', `使用不属于当前会话的${what}`)
    this.result.markPrivate()
  }

  /** Applies what follows from everything declared. */
  settle(): void {
    const { entry, form } = this.tool
    const isPrivileged = isAtLeast(this.role, 'admin')
    if (this.caller.groups && isPrivileged && this.chats.length === 0) throw beyondGroups(form.name)
    // An external service that was assigned to this group is not private here.
    if (this.effect === 'read' && isPrivileged && !entry.groups) this.result.markPrivate()
  }
}

export const noTarget = () => new Failure('param', '现在不在聊天里，需要用 group_id 或 user_id 指明对象')

/** Whether a call that would speak in the group goes to the caller instead, because the turn has read private data. */
export function speaksInPrivate(plan: CallPlan): boolean {
  const { turn, chat, userId } = plan.caller
  const isMeantForGroup = chat?.type === 'group' && plan.chats.length === 0 && hasTrait(plan.tool.entry, 'speaks')
  return isMeantForGroup && turn?.privacy.isPrivate === true && userId !== undefined
}
