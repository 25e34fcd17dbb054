import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import type { JsonSchema } from '../../core/json-schema.ts'
import type { Scope } from '../../core/scope.ts'
import { describeProblems, validate } from '../../core/validate.ts'
import type { Caller } from '../caller.ts'

export const PANEL_OWNER: Caller = { via: 'panel', role: 'owner' }

export interface RouteContext {
  root: Scope
  /** The account chosen in the panel. Reading it throws if none is running. */
  readonly account: Scope
  signal: AbortSignal
}

/** One operation of the panel's API. The front end's client takes its types from these. */
export interface Route<Input = unknown, Output = unknown, Context = RouteContext> {
  run(input: Input, context: Context): Promise<Output>
}

/** Makes a `route` whose handlers are given more than a feature's are. */
export const routeWith =
  <Context>() =>
  <Shape extends z.ZodRawShape, Output>(
    shape: Shape,
    handle: (input: z.output<z.ZodObject<Shape>>, context: Context) => Output | Promise<Output>,
  ): Route<z.input<z.ZodObject<Shape>>, Output, Context> => {
    const schema = z.object(shape)
    let described: JsonSchema | undefined
    return {
      async run(input, context) {
        described ??= z.toJSONSchema(schema, { io: 'input' }) as JsonSchema
        const parsed = validate(schema, described, input)
        if (!parsed.ok) throw new Failure('param', describeProblems(parsed.problems))
        return handle(parsed.value, context)
      },
    }
  }

/** The input is the query of a GET, and otherwise the JSON body. */
export const route = routeWith<RouteContext>()

/** An edit that was made over something newer. */
export class Conflict extends Failure {
  constructor(what: string) {
    super('config', `${what}在此期间被改过，这次修改没有保存`, { hint: '刷新后再改一次' })
  }
}

export function found<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Failure('param', `${what}不存在，或已被删除`)
  return value
}

export function assertChanged(isChanged: boolean): void {
  if (!isChanged) throw new Failure('param', '它的状态已经变了，什么都没做')
}

const PAGE_SIZE = 20

export const paging = { page: z.int().min(1).max(1_000_000).default(1) }

export const pageOf = (page: number) => ({ offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE })

export const pages = (total: number) => Math.ceil(total / PAGE_SIZE)
