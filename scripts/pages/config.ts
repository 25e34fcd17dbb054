import { alternativesOf, isRecord, type JsonSchema, typesOf } from '../../src/core/json-schema.ts'
import { configSchema } from '../../src/host/features.ts'
import { code, table } from '../markdown.ts'

const TYPE_NAMES: Record<string, string> = {
  string: '文字',
  integer: '整数',
  number: '数字',
  boolean: 'true、false',
  array: '列表',
  object: '一节',
}

function rowsOf(schema: JsonSchema, path: string): string[][] {
  const alternatives = alternativesOf(schema)
  const nested = alternatives.flatMap(({ properties = {}, items, additionalProperties }) => [
    ...Object.entries(properties).flatMap(([key, property]) => rowsOf(property, `${path}.${key}`)),
    ...(items ? rowsOf(items, `${path}[]`).slice(1) : []),
    ...(isRecord(additionalProperties) ? rowsOf(additionalProperties, `${path}.<名字>`).slice(1) : []),
  ])
  const choices = alternatives.flatMap((alternative) => alternative.enum ?? alternative.const ?? [])
  const types = [...new Set(typesOf(schema))].map((type) => TYPE_NAMES[type] ?? type)
  const fallback = nested.length > 0 || schema.default === undefined ? '' : code(JSON.stringify(schema.default))
  const description = schema.description ?? alternatives[0]?.description ?? ''
  return [[code(path), (choices.length > 0 ? choices : types).join('、'), fallback, description], ...nested]
}

export default function configPage(): string {
  const rows = Object.entries(configSchema.json.properties ?? {}).flatMap(([key, schema]) => rowsOf(schema, key))
  return `# 全部设置\n\n\`config.yaml\` 的每一项。每一节都可以不写。\n\n${table(['键', '取值', '默认', '含义'], rows)}`
}
