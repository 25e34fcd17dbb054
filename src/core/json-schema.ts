/** The part of JSON Schema that baibao reads. */
export interface JsonSchema {
  type?: string | string[]
  description?: string
  properties?: Record<string, JsonSchema>
  required?: string[]
  patternProperties?: Record<string, JsonSchema>
  additionalProperties?: JsonSchema | boolean
  items?: JsonSchema
  anyOf?: JsonSchema[]
  oneOf?: JsonSchema[]
  enum?: unknown[]
  const?: unknown
  default?: unknown
  minimum?: number
  maximum?: number
  [keyword: string]: unknown
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

const hasAlternatives = (schema: JsonSchema) => schema.anyOf !== undefined || schema.oneOf !== undefined

/** The schema itself, or each of its alternatives. */
export function alternativesOf(schema: JsonSchema): JsonSchema[] {
  return (schema.anyOf ?? schema.oneOf)?.flatMap(alternativesOf) ?? [schema]
}

/** Every type that the schema admits. Empty when it does not say. */
export function typesOf(schema: JsonSchema): string[] {
  if (typeof schema.type === 'string' && !hasAlternatives(schema)) return [schema.type]
  return alternativesOf(schema).flatMap(({ type }) => type ?? [])
}

/** The schema of one key of an object, or undefined if the object declares none for it. */
export function schemaOfKey(schema: JsonSchema, key: string): JsonSchema | undefined {
  if (schema.properties && Object.hasOwn(schema.properties, key)) return schema.properties[key]
  const [, patterned] = Object.entries(schema.patternProperties ?? {}).find(([pattern]) => key.match(pattern)) ?? []
  if (patterned) return patterned
  return isRecord(schema.additionalProperties) ? schema.additionalProperties : undefined
}

/** Among a schema's alternatives, the one that describes this object: by its discriminator, else the first. */
export function objectSchemaFor(schema: JsonSchema, value: Record<string, unknown>): JsonSchema | undefined {
  if (schema.type === 'object' && !hasAlternatives(schema)) return schema
  return alternativesOf(schema).find(
    ({ type, properties = {} }) =>
      [type].flat().includes('object') &&
      Object.entries(properties).every(
        ([key, property]) => property.const === undefined || property.const === value[key],
      ),
  )
}
