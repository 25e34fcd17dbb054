import { isRecord } from '../../../core/json-schema.ts'
import { nearestName } from '../../../core/nearest.ts'
import { DECLARABLE_TRAITS } from '../library.ts'

/** Fields that restrict a tool, so that misspelling one is unsafe, with the values that identify each. */
const GUARDS: Record<string, readonly unknown[]> = {
  role: ['manager', 'admin', 'owner', 'master'],
  requiredPermission: ['manager', 'admin', 'owner', 'master'],
  effect: ['read', 'destructive'],
  traits: DECLARABLE_TRAITS,
  requireMaster: [true],
  dangerous: [true],
  inputSchema: ['object'],
}
const SCHEMA_KEYWORDS = ['properties', 'additionalProperties', 'propertyNames']

const typeOf = (value: unknown) => (isRecord(value) ? value.type : undefined)

/** A typo that would leave a tool less guarded than its author meant. Other unknown keys are the tool's own state. */
export function unsafeTypoIn(tool: Record<string, unknown>, input: unknown): string | undefined {
  for (const [key, value] of Object.entries(tool)) {
    const meant = value === input ? undefined : nearestName(key, Object.keys(GUARDS))
    const sample = typeOf(value) ?? (Array.isArray(value) ? value[0] : value)
    if (meant && tool[meant] === undefined && GUARDS[meant]?.includes(sample)) {
      return `${key}：没有这一项，是不是想写 ${meant}？`
    }
  }
  if (!isRecord(input) || input.type) return undefined
  const [loose] = Object.keys(input).filter(
    (key) => !SCHEMA_KEYWORDS.includes(key) && typeof typeOf(input[key]) === 'string',
  )
  return loose && `${loose}：参数要写在 z.object({…}) 或 { type: 'object', properties: {…} } 里面`
}
