import { isRecord } from '../../../core/json-schema.ts'
import { type Dialect, definitionOf } from './dialect-names.ts'
import { Refusal } from './refusal.ts'

interface Declaration {
  name: string
  /** Alternatives, such as `number`, `string[]` or `"group"`. */
  types: string[]
  /** `1..`, `1..50`, `nonzero` or empty. */
  range: string
  required: boolean
  fallback: string | undefined
}

const NOTATION = /^(.+?)(?:\((nonzero|\d+\.\.\d*)\))?(!)?(?:=(.*))?$/
const BOOLEANS: Record<string, boolean> = { true: true, false: false, 1: true, 0: false }

/** An action's parameters once its dialect has checked them. Those that it does not declare are gone. */
export class Params {
  readonly #values: Record<string, unknown>

  constructor(values: Record<string, unknown>) {
    this.#values = values
  }

  /** The first of these names that was given and is not empty. */
  raw(...names: string[]): unknown {
    return names.map((name) => this.#values[name]).find((value) => value !== undefined && value !== '')
  }

  /** Those that are declared, with other values. */
  with(values: Record<string, unknown>): Params {
    return new Params(
      Object.fromEntries(Object.entries(this.#values).map(([name, old]) => [name, values[name] ?? old])),
    )
  }

  isAbsent(name: string): boolean {
    return this.#values[name] === undefined
  }

  number(...names: string[]): number {
    return Number(this.raw(...names) ?? 0)
  }

  text(...names: string[]): string {
    return String(this.raw(...names) ?? '')
  }

  /** `whenAbsent` is for handlers that have a default which their declaration does not show. */
  flag(name: string, whenAbsent = false): boolean {
    return String(this.#values[name] ?? whenAbsent) !== 'false'
  }
}

export type ParameterReader = (given: Record<string, unknown>) => Params

/** Checks and defaults as the dialect declares them, or undefined if it has no such action. */
export function parameterReader(dialect: Dialect, action: string): ParameterReader | undefined {
  const { actions } = definitionOf(dialect)
  const declared = Object.hasOwn(actions, action) ? actions[action] : undefined
  if (!declared) return undefined
  if (dialect === 'napcat' && /^send_(\w+_)?msg$/.test(action) && !/qzone|flash/.test(action)) {
    return (given) => new Params(given)
  }
  const declarations = Object.entries(declared.params).map(([name, notation]) => parseDeclaration(name, notation))
  return (given) =>
    new Params(Object.fromEntries(declarations.map((each) => [each.name, read(dialect, each, given[each.name])])))
}

function parseDeclaration(name: string, notation: string): Declaration {
  const [, type = 'any', range = '', required, fallback] = NOTATION.exec(notation) ?? []
  const types = type.startsWith('(') ? [type] : type.split('|')
  return { name, types, range, required: required !== undefined, fallback: fallback === '""' ? '' : fallback }
}

function read(dialect: Dialect, declaration: Declaration, given: unknown): unknown {
  const { name, types, range, required, fallback } = declaration
  const refusesNull = dialect === 'snowluma' || dialect === 'napcat'
  const value = given === undefined || (given === null && !refusesNull) ? fallback : given
  if (value === undefined) {
    if (!required) return undefined
    throw new Refusal(
      'param',
      dialect === 'napcat' ? 'Schema compilation error: Expected required property' : `${name}: is required`,
    )
  }
  if (dialect === 'napuketto' && value === given && !types.some((type) => fits(value, type)))
    throw new Refusal('param', name)
  const converted = types.some((type) => fits(value, type))
    ? value
    : types.map((type) => convert(dialect, value, type)).find((result) => result !== undefined)
  // go-cqhttp reads whatever it cannot use as zero.
  if (converted === undefined && dialect !== 'go-cqhttp') throw new Refusal('param', mismatch(dialect, declaration))
  if (range) checkRange(name, Number(converted), range)
  return converted
}

function fits(value: unknown, type: string): boolean {
  if (type === 'any') return true
  if (type === 'null') return value === null
  if (type === 'integer') return Number.isInteger(value)
  if (type === 'object') return isRecord(value)
  if (type === 'message') return typeof value === 'string' || Array.isArray(value) || isRecord(value)
  if (type === 'array' || type.endsWith('[]')) return Array.isArray(value)
  return type.startsWith('"') ? type === JSON.stringify(value) : typeof value === type
}

function convert(dialect: Dialect, value: unknown, type: string): unknown {
  if (typeof value === 'object') return undefined
  const text = String(value)
  if (type === 'boolean') return Object.hasOwn(BOOLEANS, text) ? BOOLEANS[text] : undefined
  if (type === 'string') return dialect === 'llonebot' || dialect === 'lagrange' ? undefined : text
  if (!/^-?\d+(\.\d+)?$/.test(text)) return undefined
  if (type === 'integer') return Math.trunc(Number(text))
  return type === 'number' ? Number(text) : undefined
}

function mismatch(dialect: Dialect, { name, types, range }: Declaration): string {
  const [type = ''] = types
  if (dialect === 'napcat') return `Schema compilation error: Expected ${types.length > 1 ? 'union value' : type}`
  if (type.startsWith('"')) return `${name}: expected one of: ${types.join(', ').replaceAll('"', '')}`
  if (type === 'integer') return `${name}: expected ${range.startsWith('1..') ? 'a positive' : 'an'} integer`
  return `${name}: expected a ${types.join(' or ')}`
}

function checkRange(name: string, value: number, range: string): void {
  if (range === 'nonzero') {
    if (value === 0) throw new Refusal('param', `${name}: must not be 0`)
    return
  }
  const [least, most] = range.split('..')
  if (value < Number(least)) throw new Refusal('param', `${name}: must be >= ${least}`)
  if (most && value > Number(most)) throw new Refusal('param', `${name}: must be <= ${most}`)
}
