import * as z from 'zod'
import type { JsonSchema } from '../core/json-schema.ts'
import { Dialect } from '../qq/onebot/dialects/dialect.ts'
import { DIALECTS } from '../qq/onebot/dialects/index.ts'
import type { ToolEntry, ToolForm } from './catalog.ts'
import type { Category } from './categories.ts'
import type { ToolDefinition } from './tool.ts'

/** A definition's catalog entry. */
export function describeTool(tool: ToolDefinition, source: ToolEntry['source'], keywords: string[] = []): ToolEntry {
  const { category } = tool
  const own = toForm(tool.name, category, tool.description, tool.input)
  const aliases = Object.entries(tool.aliases ?? {}).map(([name, alias]) =>
    toForm(name, alias.category ?? category, alias.description ?? tool.description, alias.input ?? tool.input),
  )
  const ways = [tool.needs?.action ?? [], tool.needs?.through ?? []].flat()
  const serves = (dialect: Dialect) => ways.length === 0 || ways.some((way) => dialect.has(way))
  return {
    name: tool.name,
    source,
    keywords,
    effect: tool.effect,
    role: tool.role,
    traits: tool.traits ?? [],
    needs: tool.needs ?? {},
    alternative: tool.alternative,
    unsupportedOn: DIALECTS.flatMap((definition) => (serves(new Dialect(definition)) ? [] : definition.name)),
    forms: [own, ...aliases],
    onebot: tool.onebot && onebotForm(tool.onebot, aliases.find(({ name }) => name === tool.onebot?.name) ?? own),
  }
}

function onebotForm({ description, input }: NonNullable<ToolDefinition['onebot']>, base: ToolForm): ToolForm {
  const form = input ? toForm(base.name, base.category, base.description, input) : base
  return { ...form, description: description ?? base.description }
}

function toForm(name: string, category: Category, description: string, input: z.ZodType): ToolForm {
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
