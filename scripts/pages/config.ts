import { alternativesOf, isRecord, type JsonSchema, typesOf } from '../../src/core/json-schema.ts'
import { configSchema } from '../../src/host/features.ts'
import { code, table } from '../markdown.ts'

function rowsOf(schema: JsonSchema, path: string): string[][] {
  const alternatives = alternativesOf(schema)
  const nested = alternatives.flatMap(({ properties = {}, items, additionalProperties }) => [
    ...Object.entries(properties).flatMap(([key, property]) => rowsOf(property, `${path}.${key}`)),
    ...(items ? rowsOf(items, `${path}[]`).slice(1) : []),
    ...(isRecord(additionalProperties) ? rowsOf(additionalProperties, `${path}.<name>`).slice(1) : []),
  ])
  const choices = alternatives.flatMap((alternative) => alternative.enum ?? alternative.const ?? [])
  const fallback = nested.length > 0 || schema.default === undefined ? '' : code(JSON.stringify(schema.default))
  const description = schema.description ?? alternatives[0]?.description ?? ''
  return [
    [code(path), (choices.length > 0 ? choices : [...new Set(typesOf(schema))]).join(', '), fallback, description],
    ...nested,
  ]
}

export default function configPage(): string {
  const rows = Object.entries(configSchema.json.properties ?? {}).flatMap(([key, schema]) => rowsOf(schema, key))
  return `# Settings\n\nEvery key of \`config.yaml\`. All sections are optional.\n\n${table(['Key', 'Value', 'Default', 'Meaning'], rows)}`
}
