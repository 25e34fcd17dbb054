import * as z from 'zod'
import { Config, type Settings } from './config.ts'
import { alternativesOf, isRecord, type JsonSchema, objectSchemaFor, schemaOfKey } from './json-schema.ts'
import { qqNumberKey } from './settings.ts'
import { type Validation, validate } from './validate.ts'

/** The one schema of `config.yaml`, joined from every feature's settings. */
export class ConfigSchema {
  readonly #schema: z.ZodType
  readonly #settings: Settings[]
  #json: JsonSchema | undefined

  constructor(settings: Settings[]) {
    const enabled = z.boolean().default(true).describe('为 false 时等于没有列出这个群，但保留它的设置')
    const group = z.object(joinShapes([{ enabled }, ...settings.map(({ group }) => group)]))
    const groups = z.record(qqNumberKey, group).default({}).describe('机器人只在这里列出的群里听和答')
    this.#schema = z.object(joinShapes([...settings.map(({ root }) => root), { groups }]))
    this.#settings = settings
  }

  get json(): JsonSchema {
    this.#json ??= z.toJSONSchema(this.#schema, { io: 'input' }) as JsonSchema
    return this.#json
  }

  /** On success, `value` is what was written, with its types settled and no defaults added. */
  validate(input: unknown): Validation<Record<string, unknown>> {
    // `jitless`: compiling zod's parser takes longer than this one parse.
    const result = validate(this.#schema, this.json, input, { jitless: true })
    if (!result.ok) return result
    const value = result.conformed as Record<string, unknown>
    const config = new Config(value)
    const problems = this.#settings.flatMap(({ check }) => check?.(config) ?? [])
    return problems.length > 0 ? { ok: false, problems } : { ...result, value }
  }

  /** A copy of `values` in which every secret is replaced by what `replace` returns. */
  mapSecrets(values: unknown, replace: (secret: string) => unknown, schema = this.json): unknown {
    const alternatives = alternativesOf(schema)
    if (typeof values === 'string')
      return schema.secret || alternatives.some((a) => a.secret) ? replace(values) : values
    if (Array.isArray(values)) {
      const items = alternatives.find((alternative) => alternative.items)?.items ?? {}
      return values.map((item) => this.mapSecrets(item, replace, items))
    }
    if (!isRecord(values)) return values
    const object = objectSchemaFor(schema, values) ?? {}
    return Object.fromEntries(
      Object.entries(values).map(([key, item]) => [
        key,
        this.mapSecrets(item, replace, schemaOfKey(object, key) ?? {}),
      ]),
    )
  }
}

function joinShapes(shapes: (z.ZodRawShape | undefined)[]): z.ZodRawShape {
  const entries = shapes.flatMap((shape) => Object.entries(shape ?? {}))
  const clash = entries.find(([key], index) => entries.findIndex(([other]) => other === key) !== index)
  if (clash) throw new Error(`two features define the setting "${clash[0]}"`)
  return Object.fromEntries(entries)
}
