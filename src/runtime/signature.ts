import { alternativesOf, isRecord, type JsonSchema } from '../core/json-schema.ts'
import { portableSchema } from '../llm/portable-schema.ts'
import type { Chat } from '../qq/chat.ts'
import { schemaFor, type ToolForm } from './catalog.ts'

const SHORT_TYPES: Record<string, string> = { string: 'str', integer: 'int', number: 'num', boolean: 'bool' }
const MAX_DEPTH = 3
const MAX_DESCRIPTION_CHARS = 200

const brief = (text: string) => text.replace(/\s+/g, ' ').slice(0, MAX_DESCRIPTION_CHARS)

/** `mute_member(user_id: str QQ号或名字, duration?: int≤2592000=1800 秒)` */
export function signatureOf(form: ToolForm, chat: Chat | undefined): string {
  const schema = schemaFor(form, chat?.type === 'group')
  // Schemas that others wrote may keep their parameters behind references and combinations.
  const isIndirect = !schema.properties || /"(\$ref|allOf)":/.test(JSON.stringify(schema))
  return `${form.name}(${parameters(isIndirect ? portableSchema(schema, 'common') : schema, 0, form.longest)})`
}

/** All that a model needs in order to call the tool, on one line. */
export function describeSignature(form: ToolForm, chat: Chat | undefined): string {
  return `${signatureOf(form, chat)} ${brief(form.description)}`
}

function parameters(
  { properties = {}, required = [] }: JsonSchema,
  depth: number,
  longest: ToolForm['longest'] = {},
): string {
  return Object.entries(properties)
    .map(([name, schema]) => {
      const fallback = schema.default === undefined ? '' : `=${JSON.stringify(schema.default)}`
      const description = schema.description ? ` ${brief(schema.description)}` : ''
      const limit = Object.hasOwn(longest, name) && {
        [schema.type === 'object' ? 'maxProperties' : 'maxLength']: longest[name],
      }
      return `${name}${required.includes(name) ? '' : '?'}: ${typeName({ ...schema, ...limit }, depth)}${fallback}${description}`
    })
    .join(', ')
}

function typeName(schema: JsonSchema, depth: number): string {
  const names = alternativesOf(schema).map((each) => bareTypeName(each, depth) + limitsOf(each))
  return [...new Set(names)].join('|')
}

function bareTypeName({ type = 'any', items, properties, additionalProperties, ...rest }: JsonSchema, depth: number) {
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
}

/** A least value of 0 or 1 goes without saying. */
function limitsOf({ minimum, maximum, maxLength, maxItems, maxProperties = maxItems }: JsonSchema): string {
  if (maxLength !== undefined) return `≤${maxLength}字`
  if (maxProperties !== undefined) return `≤${maxProperties}项`
  const hasFloor = minimum !== undefined && minimum !== 0 && minimum !== 1
  if (hasFloor) return maximum === undefined ? `≥${minimum}` : `(${minimum}..${maximum})`
  return maximum === undefined ? '' : `≤${maximum}`
}
