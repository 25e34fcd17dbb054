import { type Config, configuration } from '../core/config.ts'
import { Failure } from '../core/failure.ts'
import { port, type Scope, sharedService } from '../core/scope.ts'
import { coreSettings } from '../core/settings.ts'
import { qqAccount } from '../qq/account.ts'
import type { Caller } from './caller.ts'
import { categoriesOf, hasTrait, isAccountWide, type NamedTool, namesOf, type ToolEntry } from './catalog.ts'
import { higherRole, isAtLeast, ROLE_LABELS, type Role } from './roles.ts'
import { policySettings } from './settings.ts'
import { isServedBy } from './traits.ts'

/** Where an account's tools are running. */
export const deployment = port<{ host: boolean; simulated: boolean }>('deployment')

interface FeatureCapability {
  /** Why it is missing, as far as is known without waiting. */
  readonly absence: string | undefined
  /** Finds out for certain. Never rejects. */
  probe(): Promise<unknown>
}

/** What `needs.capability` may name. Each is created only when it is asked about. */
export const featureCapabilities = sharedService(
  'feature capabilities',
  () => new Map<string, () => FeatureCapability>(),
)

/**
 * Whether a caller may use a tool at all: the one answer behind list, search and call.
 * What depends on a call's arguments is added by `CallPlan`.
 */
export class Policy {
  readonly #scope: Scope
  readonly #config: Config

  constructor(scope: Scope) {
    this.#scope = scope
    this.#config = scope.use(configuration)
  }

  /** Why the caller cannot use the tool, or undefined if they can. */
  obstacle(tool: NamedTool, caller: Caller): Failure | undefined {
    return (
      this.#restricted(tool, caller) ??
      this.#switchedOff(tool) ??
      this.#outranked(tool, caller) ??
      this.#misplaced(tool, caller) ??
      this.#unavailable(tool, caller)
    )
  }

  /** Throws that reason, if there is one. */
  authorise(tool: NamedTool, caller: Caller): void {
    const obstacle = this.obstacle(tool, caller)
    if (obstacle) throw obstacle
  }

  roleOf(caller: Caller): Role {
    if (caller.role) return caller.role
    if (caller.userId === undefined) return 'member'
    const { owners, admins } = this.#config.read(coreSettings)
    if (owners.includes(caller.userId)) return 'owner'
    if (admins.includes(caller.userId)) return 'admin'
    const managesGroup = caller.chat?.type === 'group' && (caller.groupRole === 'admin' || caller.groupRole === 'owner')
    return managesGroup ? 'manager' : 'member'
  }

  /** The role that a tool asks of this caller in a group, once that group's own rules are applied. */
  requiredRole({ entry, form }: NamedTool, caller: Caller, groupId = currentGroup(caller)): Role | 'off' {
    if (groupId === undefined || hasTrait(entry, 'core')) return entry.role
    const { tools, grants } = this.#config.readGroup(policySettings, groupId)
    const names = namesOf(entry).concat(entry.needs.rulesOf ?? [])
    // A rule for one of its names is more particular than a rule for its category.
    const keys = [...names, ...categoriesOf({ entry, form })]
    const ruleKey = keys.find((key) => Object.hasOwn(tools, key))
    const rule = ruleKey && tools[ruleKey]
    if (rule === 'off') return rule
    if (hasTrait(entry, 'locked')) return 'owner'
    // A category rule such as `admin: manager` must not open an account-wide tool like `delete_friend`. Only its name does.
    const opening = isAccountWide(entry) ? names : keys
    if (grants[String(caller.userId)]?.some((key) => opening.includes(key))) return 'member'
    if (!rule) return entry.role
    return opening.includes(ruleKey) ? rule : higherRole(rule, entry.role)
  }

  /** Refuses unless the caller has the role. `what` completes "…需要…身份". */
  lacksRole(caller: Caller, role: Role | 'off', what: string): Failure | undefined {
    if (role === 'off')
      return new Failure('denied', `${what} 在这个群里已停用`, { hint: '由主人在该群的 tools 设置里开启' })
    const actual = this.roleOf(caller)
    if (isAtLeast(actual, role)) return undefined
    return new Failure(
      'denied',
      `调用者身份不够：${what} 需要${ROLE_LABELS[role]}（${role}），调用者是${ROLE_LABELS[actual]}`,
    )
  }

  skipsConfirmation(entry: ToolEntry): boolean {
    return namesAny(this.#config.read(policySettings).skip_confirmation, entry)
  }

  #restricted(tool: NamedTool, caller: Caller): Failure | undefined {
    if (caller.userId !== undefined && this.#config.read(coreSettings).blocked.includes(caller.userId)) {
      return new Failure('denied', '调用者已被屏蔽')
    }
    for (const restriction of [...(caller.restrictions ?? []), ...(caller.narrowings?.values() ?? [])]) {
      const excluded = restriction(tool)
      if (excluded) return new Failure('denied', excluded.reason, { hint: excluded.hint })
    }
    return undefined
  }

  #switchedOff({ entry, form }: NamedTool): Failure | undefined {
    if (hasTrait(entry, 'core')) return undefined
    const switches = this.#config.read(policySettings).builtinTools
    const off = (key: string) =>
      new Failure('denied', `${form.name} 已被开关停用`, { hint: `修改 builtinTools.${key}` })
    if (namesAny(switches.disabledTools, entry)) return off('disabledTools')
    if (entry.source === 'builtin') {
      const categories = categoriesOf({ entry, form })
      const isEnabled = (category: string) => switches.enabledCategories?.some((each) => each === category) ?? true
      if (!switches.enabled) return off('enabled')
      if (switches.disabledCategories.some((each) => categories.includes(each))) return off('disabledCategories')
      if (!categories.every(isEnabled)) return off('enabledCategories')
      if (switches.allowedTools.length > 0 && !namesAny(switches.allowedTools, entry)) return off('allowedTools')
    }
    if (!hasTrait(entry, 'locked')) return undefined
    if (namesAny(switches.unlock, entry) || switches.unlock.includes(form.category)) return undefined
    return new Failure('denied', `${form.name} 默认锁定`, { hint: '确实需要时，由主人把它写进 builtinTools.unlock' })
  }

  #outranked(tool: NamedTool, caller: Caller): Failure | undefined {
    const { entry, form } = tool
    if (caller.groups && isAtLeast(entry.role, 'admin') && !form.schema.properties?.group_id)
      return beyondGroups(form.name)
    return this.lacksRole(caller, this.requiredRole(tool, caller), form.name)
  }

  #misplaced({ entry, form }: NamedTool, caller: Caller): Failure | undefined {
    const groupId = currentGroup(caller)
    if (groupId !== undefined && hasTrait(entry, 'credential')) {
      return new Failure('denied', `${form.name} 会返回登录凭据，不能在群里使用`, { hint: '改在私聊里使用' })
    }
    if (entry.groups && caller.groups?.some((id) => entry.groups?.includes(id)) === false)
      return beyondGroups(form.name)
    if (entry.groups && caller.chat) {
      const isAssigned = groupId === undefined ? this.roleOf(caller) === 'owner' : entry.groups.includes(groupId)
      if (!isAssigned) return new Failure('denied', `${form.name} 没有分配给这个会话`)
    }
    if (entry.needs.chat === 'group' ? groupId === undefined : entry.needs.chat && !caller.chat) {
      const place = entry.needs.chat === 'group' ? '群聊' : '聊天'
      return new Failure('unsupported', `${form.name} 只能在${place}里使用`, { hint: entry.alternative })
    }
    return undefined
  }

  #unavailable({ entry, form }: NamedTool, caller: Caller): Failure | undefined {
    const missing = this.#missingNeed(entry, caller)
    return missing
      ? new Failure('unsupported', `${form.name} 不可用：${missing}`, { hint: entry.alternative })
      : undefined
  }

  #missingNeed({ needs }: ToolEntry, { via }: Caller): string | undefined {
    const { host, simulated } = this.#scope.use(deployment)
    if (needs.host && !host && !(needs.host === 'eventually' && via === 'cli')) return '它需要 baibao start 正在运行'
    if (needs.realAccount && simulated) return '模拟器里的账号不能改设置或执行命令'
    if (needs.unlessNull && this.#config.written(needs.unlessNull) === null)
      return `配置里的 ${needs.unlessNull} 已关闭`
    if (needs.configured && [this.#config.written(needs.configured) ?? []].flat().length === 0) {
      return `还没有配置 ${needs.configured}`
    }
    const implementation = this.#scope.find(qqAccount)?.knownImplementation
    if (implementation && !implementation.isGuess && !isServedBy(implementation, needs))
      return `${implementation.label} 没有这个功能`
    if (!needs.capability) return undefined
    const check = this.#scope.use(featureCapabilities).get(needs.capability)
    return check ? check().absence : `这里没有 ${needs.capability}`
  }
}

export function beyondGroups(what: string): Failure {
  return new Failure('denied', `${what} 超出了这个令牌限定的群`, { hint: '换一个令牌，或修改它的 groups' })
}

const currentGroup = ({ chat }: Caller) => (chat?.type === 'group' ? chat.id : undefined)

const namesAny = (names: string[], entry: ToolEntry) =>
  names.length > 0 && entry.forms.some(({ name }) => names.includes(name))
