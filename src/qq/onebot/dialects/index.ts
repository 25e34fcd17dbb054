import { Dialect } from './dialect.ts'
import { goCqhttp } from './go-cqhttp.ts'
import { lagrange } from './lagrange.ts'
import { llonebot } from './llonebot.ts'
import { napcat } from './napcat.ts'
import { napuketto } from './napuketto.ts'
import { snowluma } from './snowluma.ts'

/** In the order in which an implementation's name is tried against them. */
export const DIALECTS = [snowluma, napcat, llonebot, napuketto, lagrange, goCqhttp]

export type DialectName = (typeof DIALECTS)[number]['name']

export function dialectOf(appName: string, version?: string): Dialect {
  return new Dialect(
    DIALECTS.find(({ recognisedBy }) => recognisedBy.test(appName)),
    version,
  )
}
