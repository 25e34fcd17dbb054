import { configuration } from '../../core/config.ts'
import type { Scope } from '../../core/scope.ts'
import type { Caller } from '../../runtime/caller.ts'
import { readOnly } from '../../runtime/read-only.ts'
import { registry } from '../../runtime/registry.ts'
import { type McpToken, mcpSettings } from './settings.ts'
import { parseToolSet } from './tool-set.ts'

export function callerOf({ name, role, groups, read_only }: McpToken): Caller {
  const restrictions = read_only
    ? [readOnly('令牌的 read_only', '在 mcp_tokens 里给这个令牌写上 read_only: false')]
    : []
  return { via: 'http', name, role, groups, restrictions }
}

/** A token that was only given a new secret is still the same token. */
export function callerNamed(root: Scope, name: string): Caller | undefined {
  const { mcp_tokens } = root.use(configuration).read(mcpSettings)
  const token = mcp_tokens.find((each) => each.name === name)
  return token && parseToolSet(token.tools).confine(callerOf(token), root.use(registry).catalog)
}
