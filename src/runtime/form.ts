import * as z from 'zod'
import { isRecord, type JsonSchema } from '../core/json-schema.ts'
import type { ToolForm } from './catalog.ts'
import type { Category } from './categories.ts'

const UNPUBLISHED = ['chatDefault', 'maxLength', 'maxProperties']
/** No real id, name or link comes near its limit, so showing that would only cost tokens. */
const IDENTIFIER = /(^|_)(id|url|path|flag|who|qq)$/

/** One name of a tool, with its parameters as a model is shown them. */
export function toForm(name: string, category: Category, description: string, input: z.ZodType): ToolForm {
  const { $schema, ...schema } = z.toJSONSchema(input, {
    io: 'input',
    override: ({ jsonSchema }) => trim(jsonSchema),
  }) as JsonSchema
  const chatDefaults = Object.entries(schema.properties ?? {}).flatMap(([key, { chatDefault }]) =>
    chatDefault ? key : [],
  )
  const longest = Object.fromEntries(
    Object.entries(schema.properties ?? {}).flatMap(([key, { maxLength, maxProperties = maxLength }]) =>
      typeof maxProperties === 'number' && !IDENTIFIER.test(key) ? [[key, maxProperties]] : [],
    ),
  )
  const published = JSON.parse(
    JSON.stringify(schema, (key, value: unknown) =>
      UNPUBLISHED.includes(key) && !isRecord(value) ? undefined : value,
    ),
  )
  return { name, category, description, schema: published, chatDefaults, longest }
}

/** Drops what costs tokens and tells a model nothing, or that some provider refuses. Validation still applies it. */
function trim(schema: Record<string, unknown>): void {
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum
  if (schema.additionalProperties === false) delete schema.additionalProperties
  for (const keyword of ['exclusiveMinimum', 'exclusiveMaximum', 'minLength', 'pattern', 'format', 'propertyNames']) {
    delete schema[keyword]
  }
}
