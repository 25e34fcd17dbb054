import type { Params } from '../parameters.ts'
import type { Qq } from '../qq.ts'

/** Returns the reply's `data`, or calls `qq.refuse`. Served on every dialect that declares it. */
export type Action = (params: Params, qq: Qq) => unknown

export type Actions = Record<string, Action>
