import type { DialectDefinition } from '../../onebot/dialects/dialect.ts'
import { DIALECTS as DEFINITIONS, type DialectName } from '../../onebot/dialects/index.ts'

export type Dialect = DialectName

export const DIALECTS = DEFINITIONS.map(({ name }) => name)

/** A value, and what stands in its place on the dialects that differ. A new dialect starts with the defaults. */
export type PerDialect<T> = { default: T } & Partial<Record<Dialect, T>>

export function valueFor<T>(dialect: Dialect, values: PerDialect<T>): T {
  return dialect in values ? (values[dialect] as T) : values.default
}

export const definitionOf = (dialect: Dialect) => DEFINITIONS[DIALECTS.indexOf(dialect)] as DialectDefinition
