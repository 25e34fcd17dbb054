import * as z from 'zod'
import type { JsonSchema } from '../core/json-schema.ts'
import type { ToolForm } from './catalog.ts'
import type { Category } from './categories.ts'

/** One name of a tool, with its parameters as a model is shown them. */
export function toForm(name: string, category: Category, description: string, input: z.ZodType): ToolForm {
  const { $schema, ...schema } = z.toJSONSchema(input, {
    io: 'input',
    override: ({ jsonSchema }) => trim(jsonSchema),
  }) as JsonSchema
  const chatDefaults = Object.entries(schema.properties ?? {}).flatMap(([key, { chatDefault }]) =>
    chatDefault ? key : [],
  )
  const published = JSON.parse(
    JSON.stringify(schema, (key, value: unknown) => (key === 'chatDefault' ? undefined : value)),
  )
  return { name, category, description, schema: published, chatDefaults }
}

/** Drops what costs tokens and tells a model nothing, or that some provider refuses. Validation still applies it. */
function trim(schema: Record<string, unknown>): void {
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum
  if (schema.additionalProperties === false) delete schema.additionalProperties
  for (const keyword of [
    'exclusiveMinimum',
    'exclusiveMaximum',
    'minLength',
    'maxLength',
    'pattern',
    'format',
    'propertyNames',
  ]) {
    delete schema[keyword]
  }
}
