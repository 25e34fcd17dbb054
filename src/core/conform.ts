import { alternativesOf, isRecord, type JsonSchema, objectSchemaFor, schemaOfKey, typesOf } from './json-schema.ts'
import { nearestName } from './nearest.ts'
import { isOpenId, shortIdOf } from './open-id.ts'

export interface Problem {
  path: PropertyKey[]
  message: string
}

/**
 * Reads a value as its writer meant it: `"12"` for 12, 12 for `"12"`, `"true"`, a choice in any case, null for an
 * omitted field, JSON text for a structure, and an OpenID for its short id.
 * Keys that the schema does not know are added to `problems`. All else is
 * left for validation.
 */
export function conform(value: unknown, schema: JsonSchema, problems: Problem[], path: PropertyKey[] = []): unknown {
  const converted = convert(value, typesOf(schema))
  if (typeof converted === 'string' && schema.enum) return choose(converted, schema.enum)
  if (Array.isArray(converted)) {
    const items = alternativesOf(schema).find((alternative) => alternative.items)?.items
    return items ? converted.map((item, index) => conform(item, items, problems, [...path, index])) : converted
  }
  if (!isRecord(converted)) return converted
  const object = objectSchemaFor(schema, converted)
  return object ? conformObject(converted, object, problems, path) : converted
}

function choose(text: string, choices: unknown[]): unknown {
  if (choices.includes(text)) return text
  const folded = text.normalize('NFKC').trim().toLowerCase()
  return choices.find((choice) => String(choice).toLowerCase() === folded) ?? text
}

function convert(value: unknown, types: string[]): unknown {
  if (types.length === 0 || types.includes(typeof value)) return value
  if (typeof value === 'number') {
    // Past 2^53 a number has already lost digits, so it must not pass for an id.
    const exact = Math.abs(value) <= Number.MAX_SAFE_INTEGER
    return exact && types.includes('string') && !types.includes('integer') ? String(value) : value
  }
  if (typeof value !== 'string') return value
  const text = value.normalize('NFKC').trim()
  if (types.includes('integer') && isOpenId(text)) return shortIdOf(text)
  if ((types.includes('number') || types.includes('integer')) && /^[+-]?\d+(\.\d+)?$/.test(text)) return Number(text)
  if (types.includes('boolean') && /^(true|false)$/i.test(text)) return text.toLowerCase() === 'true'
  if ((types.includes('object') && text.startsWith('{')) || (types.includes('array') && text.startsWith('['))) {
    try {
      return JSON.parse(value)
    } catch {
      return value
    }
  }
  return value
}

function conformObject(value: Record<string, unknown>, schema: JsonSchema, problems: Problem[], path: PropertyKey[]) {
  const entries: [string, unknown][] = []
  for (const [written, item] of Object.entries(value)) {
    const key = conformKey(written, schema)
    if (key !== written && Object.hasOwn(value, key))
      problems.push({ path: [...path, written], message: `它就是 ${key}，两项只能留一项` })
    const itemSchema = schemaOfKey(schema, key)
    if (!itemSchema) {
      if (schema.properties && schema.additionalProperties !== true) {
        problems.push({ path: [...path, key], message: unknownKey(key, Object.keys(schema.properties)) })
      } else entries.push([key, item])
      continue
    }
    const types = typesOf(itemSchema)
    const isBlank = item === null && types.length > 0 && !types.includes('null')
    if (isBlank && schema.properties) continue
    // In a map the key itself carries meaning: a bare `300001:` lists that group.
    const given = isBlank && types.includes('object') ? {} : item
    entries.push([key, conform(given, itemSchema, problems, [...path, key])])
  }
  return Object.fromEntries(entries)
}

/** In a map whose keys are QQ or group numbers, an OpenID stands for its short id. */
function conformKey(key: string, { propertyNames }: JsonSchema): string {
  if (!isRecord(propertyNames) || typeof propertyNames.pattern !== 'string' || !isOpenId(key)) return key
  return key.match(propertyNames.pattern) ? key : String(shortIdOf(key))
}

function unknownKey(key: string, known: string[]): string {
  const guess = nearestName(key, known)
  if (guess) return `没有这一项，是不是想写 ${guess}？`
  return known.length > 0 ? `没有这一项，可用的有 ${known.join('、')}` : '没有这一项，这里不需要任何参数'
}
