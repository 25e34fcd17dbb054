import { alternativesOf, isRecord, type JsonSchema } from '../core/json-schema.ts'
import { portableSchema } from '../llm/portable-schema.ts'
import type { Chat } from '../qq/chat.ts'
import { schemaFor, type ToolForm } from './catalog.ts'

const SHORT_TYPES: Record<string, string> = { string: 'str', integer: 'int', number: 'num', boolean: 'bool' }
const MAX_DEPTH = 3
const MAX_DESCRIPTION_CHARS = 200

const brief = (text: string) => text.replace(/\s+/g, ' ').slice(0, MAX_DESCRIPTION_CHARS)

/** `mute_member(user_id: str QQ号或名字, duration?: int=1800 秒)` */
export function signatureOf(form: ToolForm, chat: Chat | undefined): string {
  const schema = schemaFor(form, chat?.type === 'group')
  // Schemas that others wrote may keep their parameters behind references and combinations.
  const isIndirect = !schema.properties || /"(\$ref|allOf)":/.test(JSON.stringify(schema))
  return `${form.name}(${parameters(isIndirect ? portableSchema(schema, 'common') : schema, 0)})`
}

/** All that a model needs in order to call the tool, on one line. */
export function describeSignature(form: ToolForm, chat: Chat | undefined): string {
  return `${signatureOf(form, chat)} ${brief(form.description)}`
}

function parameters({ properties = {}, required = [] }: JsonSchema, depth: number): string {
  return Object.entries(properties)
    .map(([name, schema]) => {
      const fallback = schema.default === undefined ? '' : `=${JSON.stringify(schema.default)}`
      const description = schema.description ? ` ${brief(schema.description)}` : ''
      return `${name}${required.includes(name) ? '' : '?'}: ${typeName(schema, depth)}${fallback}${description}`
    })
    .join(', ')
}

function typeName(schema: JsonSchema, depth: number): string {
  const names = alternativesOf(schema).map(({ type = 'any', items, properties, additionalProperties, ...rest }) => {
    if (rest.enum) return rest.enum.join('|')
    if (rest.const !== undefined) return String(rest.const)
    if (depth < MAX_DEPTH && items) return `[${typeName(items, depth + 1)}]`
    if (depth < MAX_DEPTH && properties) return `{${parameters({ properties, ...rest }, depth + 1)}}`
    if (isRecord(additionalProperties) && additionalProperties.type)
      return `{键: ${typeName(additionalProperties, depth + 1)}}`
    return [type]
      .flat()
      .map((name) => SHORT_TYPES[name] ?? name)
      .join('|')
  })
  return [...new Set(names)].join('|')
}
