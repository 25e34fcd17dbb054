import * as z from 'zod'
import { configuration } from '../../../core/config.ts'
import { Failure } from '../../../core/failure.ts'
import type { Scope } from '../../../core/scope.ts'
import { qqNumber } from '../../../core/settings.ts'
import { personaRestriction } from '../../../features/personas/restriction.ts'
import { modelUsage } from '../../../llm/usage.ts'
import { qqAccount } from '../../../qq/account.ts'
import { groupChat } from '../../../qq/chat.ts'
import { QQ } from '../../../qq/qq.ts'
import { isBlocked } from '../../../runtime/admission.ts'
import type { Caller } from '../../../runtime/caller.ts'
import { categoriesOf, type NamedTool, namesOf } from '../../../runtime/catalog.ts'
import { pipeline } from '../../../runtime/pipeline.ts'
import { CallPlan } from '../../../runtime/plan.ts'
import type { Policy } from '../../../runtime/policy.ts'
import { requireQuota } from '../../../runtime/quota.ts'
import { foreseeRanks } from '../../../runtime/ranks.ts'
import { ROLE_LABELS } from '../../../runtime/roles.ts'
import { route } from '../route.ts'

const person = { group: qqNumber, user: qqNumber, rank: z.enum(['member', 'admin', 'owner']).optional() }

/** Undefined when the person is not in the group, or QQ cannot be asked. */
async function lookUp(account: Scope, group: number, user: number) {
  const client = account.use(qqAccount)
  return client.online ? new QQ(client).api.findMember(group, user).catch(() => undefined) : undefined
}

async function refusalOf(check: () => unknown): Promise<string | undefined> {
  try {
    await check()
    return undefined
  } catch (error) {
    if (error instanceof Failure) return error.message
    throw error
  }
}

/** What the pipeline would refuse whatever the arguments, in its order. */
async function foresee(plan: CallPlan, sameNeed: CallPlan | undefined): Promise<void> {
  const { scope, tool } = plan
  const { quota } = tool.entry.hasQuota ? await scope.use(pipeline).registry.load(tool.entry) : {}
  if (quota) requireQuota(plan, quota(scope.use(configuration)))
  await foreseeRanks(plan, sameNeed)
}

function whyAllowed(policy: Policy, tool: NamedTool, caller: Caller): string {
  const forAnyone = policy.requiredRole(tool, { ...caller, userId: undefined })
  if (forAnyone === 'off' || forAnyone !== policy.requiredRole(tool, caller)) return '在本群被单独准许'
  const source = forAnyone === tool.entry.role ? '默认' : '按本群的规则'
  return forAnyone === 'member' ? `${source}人人可用` : `${source}需要${ROLE_LABELS[forAnyone]}，身份足够`
}

export const permissionRoutes = {
  /** The role that each tool asks for in a group, once its rules are applied. */
  'GET /permissions/roles': route({ group: qqNumber }, ({ group }, { account }) => {
    const { registry, policy } = account.use(pipeline)
    const anyone: Caller = { via: 'chat', chat: groupChat(group) }
    return Object.fromEntries(
      registry.entries.map((entry) => [entry.name, policy.requiredRole({ entry, form: entry.forms[0] }, anyone)]),
    )
  }),

  /** What one person can do in a group, as the policy, QQ's ranks and the quotas answer. */
  'GET /permissions/person': route(person, async ({ group, user, rank }, { account }) => {
    const { registry, policy } = account.use(pipeline)
    const member = await lookUp(account, group, user)
    const chat = groupChat(group)
    const groupRole = rank ?? member?.role ?? 'member'
    const caller: Caller = {
      via: 'chat',
      chat,
      userId: user,
      groupRole,
      restrictions: [personaRestriction(account, chat)],
    }
    const usage = account.use(modelUsage)
    const overQuota = await refusalOf(() => usage.admit({ groupId: group, userId: user }, true))
    const plans = registry.entries.flatMap((entry) => {
      const names = registry.namedTools(entry)
      const tool = names.find((named) => !policy.obstacle(named, caller)) ?? names[0]
      return tool ? new CallPlan(tool, caller, account, policy) : []
    })
    const tools = await Promise.all(
      plans.map(async (plan) => {
        const { tool, botRole } = plan
        const { entry, form } = tool
        const sameNeed = plans.find((each) => each.botRole === botRole)
        const obstacle =
          policy.obstacle(tool, caller)?.message ?? (await refusalOf(() => foresee(plan, sameNeed))) ?? overQuota
        return {
          name: entry.name,
          /** What a rule or a grant may call it. */
          keys: [...namesOf(entry), ...categoriesOf(tool)],
          description: form.description,
          isAllowed: !obstacle,
          why: obstacle ?? whyAllowed(policy, tool, caller),
        }
      }),
    )
    return {
      name: member && (member.card || member.nickname),
      groupRole,
      role: policy.roleOf(caller),
      isServed: account.use(configuration).isListed(group),
      isBlocked: isBlocked(account, user),
      overQuota,
      today: usage.today('user_id', user),
      limits: usage.limits(group, user),
      tools,
    }
  }),
}
