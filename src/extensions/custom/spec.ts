import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { isRecord, type JsonSchema } from '../../core/json-schema.ts'
import { MINUTE } from '../../core/time.ts'
import { describeProblems, validate } from '../../core/validate.ts'
import type { ToolEntry } from '../../runtime/catalog.ts'
import { higherRole, ROLES, type Role } from '../../runtime/roles.ts'
import { foreignForm } from '../../runtime/schema-input.ts'
import { TOOL_NAME } from './folder.ts'
import { DECLARABLE_TRAITS } from './library.ts'

/** chatai-plugin's `admin` and `owner` are ranks in a QQ group, and its `master` is our owner. */
const PERMISSIONS = { member: 'member', admin: 'manager', owner: 'manager', master: 'owner' } as const
const CHAT_FIELDS = ['group_id', 'user_id']

const declaration = z
  .object({
    name: z.string().regex(TOOL_NAME, '只能含字母、数字、_、- 和 .，最长 64 位，不能以数字或 mcp__ 开头'),
    description: z.string().default(''),
    schema: z.unknown(),
    isTyped: z.boolean(),
    keywords: z.array(z.string()).default([]),
    effect: z.enum(['read', 'write', 'destructive']).default('write'),
    role: z.enum(ROLES).optional(),
    runAs: z.enum(['owner']).optional(),
    traits: z.array(z.enum(DECLARABLE_TRAITS)).default([]),
    needs: z.object({ chat: z.union([z.literal(true), z.literal('group')]).optional() }).default({}),
    timeoutMs: z
      .number()
      .positive()
      .max(10 * MINUTE)
      .optional(),
    dangerous: z.boolean().optional(),
    requireMaster: z.boolean().optional(),
    requiredPermission: z.enum(['member', 'admin', 'owner', 'master']).optional(),
  })
  .refine(({ runAs, role }) => !runAs || role, { path: ['role'], error: "写了 runAs: 'owner' 就必须写明谁可以调用" })
const described = z.toJSONSchema(declaration, { io: 'input' }) as JsonSchema

/** A tool as its file declares it. */
export type ToolSpec = z.output<typeof declaration> & {
  entry: ToolEntry
  /** Why it is the owner's, if it does not say so itself. */
  note: string | undefined
}

export function toSpec(declared: unknown, hostAccess?: string): ToolSpec {
  const result = validate(declaration, described, declared)
  const label = isRecord(declared) && typeof declared.name === 'string' ? `${declared.name} 的 ` : ''
  if (!result.ok) throw new Failure('config', label + describeProblems(result.problems))
  const statesRole = result.value.role ?? result.value.requiredPermission ?? result.value.requireMaster
  const ownerOnlyFor = statesRole ? undefined : hostAccess
  const {
    name,
    description,
    keywords,
    traits,
    needs,
    role = ownerOnlyFor ? 'owner' : 'member',
    ...flags
  } = result.value
  const roles: Role[] = [role, PERMISSIONS[flags.requiredPermission ?? 'member'], flags.requireMaster ? 'owner' : role]

  const form = foreignForm(
    { name, category: 'custom', description: description || name, chatDefaults: [] },
    flags.schema,
  )
  const { required = [] } = form.schema
  form.chatDefaults = required.filter((key) => CHAT_FIELDS.includes(key))
  if (form.chatDefaults.length > 0) form.schema.required = required.filter((key) => !CHAT_FIELDS.includes(key))
  const entry: ToolEntry = {
    ...{ name, keywords, traits, needs, source: 'custom', unsupportedOn: [], forms: [form] },
    effect: flags.dangerous ? 'destructive' : flags.effect,
    role: roles.reduce(higherRole),
  }
  const note =
    ownerOnlyFor && `${name} 用到了 ${ownerOnlyFor}，又没有写 role，所以只有主人能调用；要开放就写上 role: 'member'`
  return { ...result.value, entry, note }
}
