import type * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { type JsonSchema, typesOf } from '../../core/json-schema.ts'
import { describeProblems, validate } from '../../core/validate.ts'
import type { NamedTool, ToolForm } from '../../runtime/catalog.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { resolveReferences } from '../../runtime/reference.ts'
import { isAtLeast } from '../../runtime/roles.ts'

const isId = (key: string) => /(^|_)ids?$/.test(key)

/**
 * Holds a call of a replacement to what the built-in would have demanded: its rules in this group, and its checks on
 * the parameters that they share. A manager's `mute_member` thus still reaches one group, and nobody of equal rank.
 */
export async function checkAsBuiltin(builtin: NamedTool, args: Record<string, unknown>, plan: CallPlan): Promise<void> {
  const { entry, form } = builtin
  const { policy, registry } = plan.scope.use(pipeline)
  const { effect } = plan
  plan.require(policy.requiredRole(builtin, plan.caller), form.name)

  const definition = await registry.load(entry)
  const shared = Object.entries(args).filter(([key]) => Object.hasOwn(form.schema.properties ?? {}, key))
  const parsed = parseAs(definition.aliases?.[form.name]?.input ?? definition.input, form, Object.fromEntries(shared))
  if (parsed) {
    await resolveReferences(parsed.value, plan)
    await definition.prepare?.(parsed.value, plan)
  } else if (shared.some(([key, value]) => isId(key) || typeof value === 'object')) {
    plan.touchUnknown(`${form.name} 的参数（无法按内置工具检查）`)
  }

  for (const chat of plan.chats) {
    if (chat.type === 'group') plan.require(policy.requiredRole(builtin, plan.caller, chat.id), form.name)
  }
  if (entry.effect === 'read' && isAtLeast(plan.role, 'admin')) plan.result.markPrivate()
  // The built-in may lower its effect for these arguments, but that says nothing about the replacement.
  plan.effect = effect
}

/** The arguments as the built-in reads them. A plain value that it lacks or cannot read is made up; an id never is. */
function parseAs(input: z.ZodType, { name, schema }: ToolForm, given: Record<string, unknown>) {
  const first = validate(input, schema, given)
  if (first.ok) return first
  const keys = first.problems.flatMap(({ path }) => (path.length > 0 ? String(path[0]) : []))
  if (keys.some((key) => isId(key) && key in given)) {
    throw new Failure('param', `${name} 的参数不对：\n${describeProblems(first.problems)}`)
  }
  if (keys.some((key) => isId(key) || typeof given[key] === 'object')) return undefined
  const madeUp = keys.map((key) => [
    key,
    schema.required?.includes(key) ? plainValue(schema.properties?.[key]) : undefined,
  ])
  const second = validate(input, schema, { ...given, ...Object.fromEntries(madeUp) })
  return second.ok ? second : undefined
}

function plainValue(schema: JsonSchema = {}): unknown {
  const values: Record<string, unknown> = { string: '…', boolean: true, integer: 1, number: 1 }
  return schema.enum?.[0] ?? schema.minimum ?? values[typesOf(schema)[0] ?? '']
}
