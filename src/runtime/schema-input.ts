import { createContext, Script } from 'node:vm'
import type { OutputUnit, Schema, SchemaDraft, Validator } from '@cfworker/json-schema'
import { conform, type Problem } from '../core/conform.ts'
import { codeOf, Failure } from '../core/failure.ts'
import { isRecord, type JsonSchema } from '../core/json-schema.ts'
import type { Validation } from '../core/validate.ts'
import type { ToolForm } from './catalog.ts'
import { describeSignature } from './signature.ts'

const PATTERN_PATIENCE_MS = 250
/** Errors of these keywords are dropped: they only repeat that a nested check failed. */
const WRAPPERS = [
  'properties',
  'patternProperties',
  'additionalProperties',
  'items',
  'prefixItems',
  'allOf',
  '$ref',
  'if',
  'false',
]
const DRAFTS: Record<string, SchemaDraft> = { 'draft-04': '4', 'draft-06': '7', 'draft-07': '7', '2019-09': '2019-09' }

/** The form of a tool whose schema someone else wrote. Throws if listing or searching would trip over it. */
export function foreignForm(given: Omit<ToolForm, 'schema'>, schema: unknown): ToolForm {
  const { type = 'object', properties = {}, required = [] } = isRecord(schema) ? schema : { type: 'other' }
  const isNames = Array.isArray(required) && required.every((key) => typeof key === 'string')
  if (type !== 'object' || !isRecord(properties) || !isNames) {
    throw new Error('参数的 JSON Schema 应形如 { type: "object", properties: {…}, required: […] }')
  }
  const form = { ...given, schema: { ...(schema as JsonSchema), type } }
  try {
    describeSignature(form, undefined)
  } catch (cause) {
    throw new Error('参数的 JSON Schema 不合规范', { cause })
  }
  return form
}

/** Validates arguments against a JSON Schema as it was written. What it accepts passes unchanged. */
export class SchemaInput {
  readonly #schema: JsonSchema
  #check: ((value: unknown) => OutputUnit[]) | undefined

  constructor(schema: JsonSchema) {
    this.#schema = schema
  }

  async validate(input: unknown): Promise<Validation<unknown>> {
    this.#check ??= await compile(this.#schema)
    if (this.#check(input).length === 0) return { ok: true, value: input, conformed: input }
    const strangers: Problem[] = []
    const conformed = conform(input, this.#schema, strangers)
    // Conforming drops the keys that it does not know. The schema decides whether they are allowed.
    for (const { path } of strangers) copyAt(path, input, conformed)
    const errors = this.#check(conformed)
    if (errors.length === 0) return { ok: true, value: conformed, conformed }
    const problems = [...strangers, ...errors.filter(({ keyword }) => !WRAPPERS.includes(keyword)).map(toProblem)]
    return { ok: false, problems: problems.length > 0 ? problems : errors.map(toProblem) }
  }
}

async function compile(schema: JsonSchema): Promise<(value: unknown) => OutputUnit[]> {
  const library = await import('@cfworker/json-schema')
  const text = JSON.stringify(schema, (key, value: unknown) =>
    key === 'pattern' && typeof value === 'string' ? asUnicodePattern(value) : value,
  )
  const draft = Object.entries(DRAFTS).find(([name]) => String(schema.$schema).includes(name))?.[1] ?? '2020-12'
  const mayTakeLong = /"(pattern|patternProperties|format|\$ref)":/.test(text)
  let validator: Validator | undefined
  return (value) => {
    try {
      validator ??= new library.Validator(JSON.parse(text) as Schema, draft, false)
      const run = () => validator?.validate(value).errors ?? []
      return mayTakeLong ? withinPatience(run) : run()
    } catch (cause) {
      if (codeOf(cause) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw new Failure('limit', '检查参数的格式用时过长')
      const [why] = String(cause).split('\n')
      throw new Failure('service', `这个工具的参数说明（JSON Schema）有误，无法检查参数：${why}`, { cause })
    }
  }
}

/** Authors write `\-` and `\_`, which Unicode mode refuses. A pattern that still does not compile is left for the tool to check. */
function asUnicodePattern(pattern: string): string | undefined {
  const hex = (character: string) => `\\x${character.charCodeAt(0).toString(16)}`
  const plain = pattern.replace(/\\(.)/g, (whole, next: string) =>
    /[-_:@#%&=!'",;<>~` ]/.test(next) ? hex(next) : whole,
  )
  try {
    return new RegExp(plain, 'u').source
  } catch {
    return undefined
  }
}

let stage: { script: Script; context: { run?: () => unknown } } | undefined

/** Someone else's pattern can backtrack for ever, and references can multiply. Only a script's timeout interrupts that. */
function withinPatience<T>(run: () => T): T {
  stage ??= { script: new Script('run()'), context: createContext({}) }
  stage.context.run = run
  return stage.script.runInContext(stage.context, { timeout: PATTERN_PATIENCE_MS })
}

function copyAt([key, ...rest]: PropertyKey[], from: unknown, to: unknown): void {
  // A structure may have come as JSON text.
  const source = (typeof from === 'string' ? JSON.parse(from) : from) as Record<PropertyKey, unknown>
  const target = to as Record<PropertyKey, unknown>
  if (key === undefined) return
  if (rest.length > 0) copyAt(rest, source[key], target[key])
  else Object.defineProperty(target, key, { value: source[key], enumerable: true })
}

function toProblem({ instanceLocation, keyword, error }: OutputUnit): Problem {
  const path = instanceLocation
    .split('/')
    .slice(1)
    .map((key) => (/^\d+$/.test(key) ? Number(key) : decodeURI(key)))
  const missing = keyword === 'required' && /"(.*)"/.exec(error)?.[1]
  if (missing) return { path: [...path, missing], message: '缺少这一必填项' }
  if (keyword === 'type') return { path, message: `类型应为 ${/Expected (.*)\.$/.exec(error)?.[1]}` }
  if (keyword === 'enum') return { path, message: `只能是 ${/\[.*\]/.exec(error)?.[0]} 之一` }
  return { path, message: `不符合 ${keyword}（${error}）` }
}
