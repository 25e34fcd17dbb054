import type * as z from 'zod'
import type { Chat } from '../../qq/chat.ts'
import type { RuleEvent } from '../../runtime/caller.ts'
import type { Role } from '../../runtime/roles.ts'
import type { Effect } from '../../runtime/traits.ts'

/** What a tool file's handler is given. It also has chatai-plugin's members, such as `getEvent` and `getBot`. */
export interface CustomContext {
  role: Role
  /** Both are absent over MCP and on the command line. */
  caller: { userId?: number | undefined; chat?: Chat | undefined }
  timezone: string
  /** What set off the standing rule that runs the tool. Absent in any other call. */
  event?: RuleEvent | undefined
  /** Runs another tool as the caller, and resolves to its value. A tool's own name leads to the built-in it replaced. */
  call(name: string, args?: object): Promise<unknown>
}

export const DECLARABLE_TRAITS = [
  'private',
  'local files',
  'fetches url',
  'sends query',
  'confirm',
  'unlogged',
  'frequent',
] as const

export interface CustomToolDefinition<Input extends z.ZodType = z.ZodType> {
  name: string
  description: string
  /** For search only. */
  keywords?: string[]
  /** `write` unless given. A `read` tool can call only `read` tools. */
  effect?: Effect
  /** The least role that may call it. Unless given, `member`, or `owner` if the file can reach the host. */
  role?: Role
  /** Its calls are checked as the owner's, whoever the caller is. It must then state its `role`. */
  runAs?: 'owner'
  traits?: (typeof DECLARABLE_TRAITS)[number][]
  needs?: { chat?: true | 'group' }
  timeoutMs?: number
  input: Input
  run(args: z.output<Input>, context: CustomContext): unknown
}

export function defineTool<Input extends z.ZodType>(tool: CustomToolDefinition<Input>): CustomToolDefinition<Input> {
  return tool
}
