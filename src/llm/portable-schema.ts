import { isRecord, type JsonSchema } from '../core/json-schema.ts'

/** Gemini takes neither an object without properties nor a value without a type. */
export type SchemaDialect = 'common' | 'gemini'

const DEEPEST = 8

/**
 * A tool's schema in the subset that every provider takes: a plain object at the root, no references, `items` on every
 * array. It only guides the model; arguments are validated against the original.
 */
export function portableSchema(root: JsonSchema, dialect: SchemaDialect): JsonSchema {
  const rewrite = (given: unknown, depth: number, followed: string[]): JsonSchema => {
    if (!isRecord(given) || depth > DEEPEST) return anyValue({}, dialect)
    const schema: JsonSchema = given
    if (typeof schema.$ref === 'string') {
      const { $ref, ...beside } = schema
      const target = followed.includes($ref) ? { type: 'object' } : lookUp(root, $ref)
      return rewrite({ ...target, ...beside }, depth, [...followed, $ref])
    }
    const inner = (child: unknown) => rewrite(child, depth + 1, followed)
    const described = typeof schema.description === 'string' ? { description: schema.description } : {}
    const { anyOf, oneOf, allOf, ...plain } = schema
    if (Array.isArray(allOf)) {
      const parts = allOf.map(inner)
      const isObject = depth === 0 || parts.some((part) => part.properties)
      return { ...(isObject ? joinObjects([inner(plain), ...parts], 'all') : parts[0]), ...described }
    }
    const listed = anyOf ?? oneOf ?? (Array.isArray(plain.type) ? plain.type.map((type) => ({ type })) : undefined)
    if (Array.isArray(listed)) {
      const { description: _, ...shared } = plain
      const options = listed.filter((option) => option?.type !== 'null').map((one) => inner({ ...shared, ...one }))
      if (depth === 0) return joinObjects(options, 'any')
      return options.length > 1 ? { ...described, anyOf: options } : { ...(options[0] ?? inner({})), ...described }
    }
    if (depth === 0 || schema.type === 'object' || schema.properties) {
      const properties = Object.entries(schema.properties ?? {}).map(([key, child]) => [key, inner(child)] as const)
      if (depth > 0 && properties.length === 0) return anyObject(described, dialect)
      return { ...objectOf(Object.fromEntries(properties), schema.required), ...described }
    }
    if (schema.type === 'array') return { type: 'array', ...described, items: inner(schema.items) }
    return scalar(schema, described, dialect)
  }
  return rewrite(root, 0, [])
}

function lookUp(root: JsonSchema, reference: string): JsonSchema {
  const keys = reference.split('/').slice(1)
  const target = keys.reduce<unknown>((node, key) => (isRecord(node) ? node[key] : undefined), root)
  return isRecord(target) ? target : {}
}

function objectOf(properties: Record<string, JsonSchema>, wanted: unknown): JsonSchema {
  const required = Array.isArray(wanted) ? Object.keys(properties).filter((key) => wanted.includes(key)) : []
  return { type: 'object', properties, ...(required.length > 0 && { required }) }
}

function joinObjects(parts: JsonSchema[], mustMatch: 'all' | 'any'): JsonSchema {
  const properties: Record<string, JsonSchema> = {}
  for (const [key, property] of parts.flatMap((part) => Object.entries(part.properties ?? {}))) {
    const earlier = properties[key]?.enum
    properties[key] =
      earlier && property.enum ? { ...property, enum: [...new Set([...earlier, ...property.enum])] } : property
  }
  const required = parts
    .flatMap((part) => part.required ?? [])
    .filter((key) => mustMatch === 'all' || parts.every((part) => part.required?.includes(key)))
  return objectOf(properties, required)
}

function scalar(schema: JsonSchema, described: JsonSchema, dialect: SchemaDialect): JsonSchema {
  const values = schema.const === undefined ? schema.enum : [schema.const]
  if (Array.isArray(values) && values.length > 0 && values.every((value) => typeof value === 'string')) {
    return { type: 'string', ...described, enum: values }
  }
  const isKnown = ['string', 'number', 'integer', 'boolean'].includes(String(schema.type))
  return isKnown ? { type: schema.type, ...described } : anyValue(described, dialect)
}

function anyValue(described: JsonSchema, dialect: SchemaDialect): JsonSchema {
  return dialect === 'gemini' ? { type: 'string', ...described } : described
}

/** Validation reads JSON text where it expects an object, so text can stand in. */
function anyObject({ description }: JsonSchema, dialect: SchemaDialect): JsonSchema {
  if (dialect === 'gemini') return { type: 'string', description: `${description ?? ''}（写成 JSON 对象文本）` }
  // Said outright, because some servers compile a bare object into a grammar that admits only `{}`.
  return { type: 'object', additionalProperties: true, ...(description && { description }) }
}
