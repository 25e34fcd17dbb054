import { configuration } from '../core/config.ts'
import { Failure } from '../core/failure.ts'
import { nearestName } from '../core/nearest.ts'
import type { Scope } from '../core/scope.ts'
import { describeProblems, validate } from '../core/validate.ts'
import { withoutBlanks } from './blank-arguments.ts'
import type { Caller } from './caller.ts'
import type { NamedTool } from './catalog.ts'
import { requireApproval } from './confirmation.ts'
import type { Deadline } from './deadline.ts'
import { CallPlan } from './plan.ts'
import type { Policy } from './policy.ts'
import { checkBotRank } from './ranks.ts'
import { resolveReferences } from './reference.ts'
import type { AdaptedTool, Registry, ToolCode } from './registry.ts'
import { signatureOf } from './signature.ts'

/** What a call is judged by. */
export interface Runtime {
  scope: Scope
  registry: Registry
  policy: Policy
}

/** A call that has passed every check, and has done nothing yet. */
export interface Prepared {
  plan: CallPlan
  definition: ToolCode
  args: unknown
  /** The arguments as written. */
  given: unknown
}

/** Authorises, validates and resolves. It has no effects, so it can be repeated after a confirmation. */
export async function prepare(
  { scope, registry, policy }: Runtime,
  tool: AdaptedTool,
  input: unknown,
  caller: Caller,
  deadline: Deadline,
): Promise<Prepared> {
  const { entry, form } = tool
  policy.authorise(tool, caller)
  const code = registry.loaded(entry) ?? (await registry.load(entry))
  const definition = tool.adapt?.(code) ?? code
  const check = (given: unknown) =>
    definition.validate?.(given, caller) ??
    validate(definition.aliases?.[form.name]?.input ?? definition.input, form.schema, given)
  const isRead = entry.effect === 'read'
  let parsed = await check(caller.turn ? withoutBlanks(input, form.schema, isRead) : input)
  if (!parsed.ok && caller.turn) parsed = await check(withoutBlanks(input, form.schema, isRead, parsed.problems))
  if (!parsed.ok) {
    const hint = `按 ${signatureOf(form, caller.chat)} 修改`
    throw new Failure('param', `${form.name} 的参数不对：\n${describeProblems(parsed.problems)}`, { hint })
  }

  const plan = new CallPlan(tool, caller, scope, policy, deadline)
  try {
    await resolveReferences(parsed.value, plan)
    await definition.prepare?.(parsed.value, plan)
    // It is imported late because it needs the database, which a home-less MCP server never loads.
    if (definition.quota) (await import('./quota.ts')).chargeDaily(plan, definition.quota(scope.use(configuration)))
    plan.settle()
    requireApproval(plan)
    if (entry.unsupportedOn.some((id) => id.startsWith(`${plan.qq.account.connection.protocol.key}/`))) {
      await plan.qq.implementation()
      policy.authorise(tool, caller)
    }
    if (plan.botRole) await checkBotRank(plan)
  } catch (error) {
    plan.lookups.inherit(plan.result)
    throw error
  } finally {
    // The names found in another chat show in a refusal or a question just as they would in a result.
    caller.turn?.privacy.inherit(plan.lookups)
  }
  return { plan, definition, args: parsed.value, given: parsed.conformed }
}

/** A name that is not known may belong to a service that nobody has needed yet. */
export async function summon({ registry, policy }: Runtime, name: string, caller: Caller): Promise<NamedTool> {
  const awaited = [...registry.awaited].find(({ prefix }) => name.startsWith(prefix))
  if (awaited) {
    policy.authorise(awaited.standIn(name), caller)
    await awaited.require(caller)
  }
  const tool = awaited && registry.find(name)
  if (!tool) throw unknownTool(registry, name, caller)
  return tool
}

function unknownTool(registry: Registry, name: string, caller: Caller): Failure {
  const known = caller.tools ? [...caller.tools.keys()] : registry.names
  const guess = nearestName(name, known)
  const hint = guess ? `是不是想用 ${guess}？` : `用 ${caller.tools ? 'tools/list' : 'tool_search'} 查找`
  return new Failure('param', `没有叫 ${name.slice(0, 100)} 的工具`, { hint })
}
