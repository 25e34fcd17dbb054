import type * as z from 'zod'
import type { Config } from '../core/config.ts'
import type { OwnWords } from './asking/own-words.ts'
import type { Wording } from './asking/wording.ts'
import type { BuiltinCategory, Category } from './categories.ts'
import type { ToolContext } from './context.ts'
import type { CallPlan } from './plan.ts'
import type { DailyQuota } from './quota.ts'
import type { Resolved } from './reference.ts'
import type { Role } from './roles.ts'
import type { Effect, Needs, Trait } from './traits.ts'

/** Another name for the same job. An `input` of its own transforms its spelling into the tool's. */
export interface Alias<Args> {
  category?: BuiltinCategory
  description?: string
  input?: z.ZodType<Args>
}

/** Declared as a method, so that a tool with particular arguments still counts as a `ToolDefinition`. */
type Summary<Args> = { word(args: Args, wording: Wording, plan: CallPlan): string }['word']

type Afterword<Result> = { word(result: Result, context: ToolContext): string | undefined }['word']

export interface ToolDefinition<Input extends z.ZodType = z.ZodType, Result = unknown> {
  name: string
  /** What configuration switches it by. */
  category: Category
  description: string
  /** The most that a call can do. `prepare` may lower it for one call. */
  effect: Effect
  /** The least role that may call it. */
  role: Role
  traits?: Trait[]
  needs?: Needs
  /** The daily quota that every call draws on. */
  quota?(config: Config): DailyQuota
  /** What to suggest where the tool is unsupported. */
  alternative?: string
  timeoutMs?: number
  input: Input
  aliases?: Record<string, Alias<z.output<Input>>>
  /** Given the arguments as written, marks those that this call has no use for. The result then names them. */
  unused?(given: Record<string, unknown>): Record<string, unknown>
  /** Tells the policy what these particular arguments demand. It has no effects, and may run twice. */
  prepare?(args: Resolved<z.output<Input>>, plan: CallPlan): void | Promise<void>
  /**
   * What the call will do, for the person asked to confirm it: the words between 要 and 吗, without the chat. A fixed
   * phrase is followed by the call's texts. A function shows all that matters itself.
   */
  summary?: string | Summary<Resolved<z.output<Input>>>
  /**
   * Whether the caller's own message asks for this very call: its kind, its target and its values. Without it, the
   * message must hold one of the tool's keywords and every value.
   */
  isRequested?(args: Resolved<z.output<Input>>, words: OwnWords, plan: CallPlan): boolean
  /** Returns one value or throws a `Failure`. */
  run(args: Resolved<z.output<Input>>, context: ToolContext): Result
  /**
   * For a write: what it settled that nobody could know beforehand, in words for the chat. They are added to a model's
   * `done`. With `false`, or if it returns nothing, `done` is dropped and the model reads the result.
   */
  afterword?: false | Afterword<Awaited<Result>>
}

export function defineTool<Input extends z.ZodType, Result>(
  tool: ToolDefinition<Input, Result>,
): ToolDefinition<Input> {
  return tool
}
