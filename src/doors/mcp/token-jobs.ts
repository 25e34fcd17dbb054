import { configuration } from '../../core/config.ts'
import type { Scope } from '../../core/scope.ts'
import type { Job } from '../../features/reminders/job.ts'
import { isAtLeast } from '../../runtime/roles.ts'
import { type McpToken, mcpSettings } from './settings.ts'

/** The token of that name, if it may write today. One that was only given a new secret is still the same token. */
function writingToken(scope: Scope, name: string | undefined): McpToken | undefined {
  const { mcp_tokens } = scope.use(configuration).read(mcpSettings)
  return mcp_tokens.find((token) => token.name === name && !token.read_only)
}

const isAdmins = ({ role, groups }: McpToken) => !groups && isAtLeast(role, 'admin')

/** Whether the token that started a background task could start it today. */
export function tokenMayDelegate(scope: Scope, name: string): boolean {
  const token = writingToken(scope, name)
  return token !== undefined && isAdmins(token)
}

/** Whether the token that set a reminder or a scheduled task could set it today. */
export function tokenAllows(scope: Scope, { creator, kind, chat, recipient }: Job): boolean {
  const token = writingToken(scope, creator.token)
  if (!token) return false
  const { role, groups, tools } = token
  // A task runs with the owner's whole rights.
  if (kind === 'task') return role === 'owner' && !groups && ['compact', 'all'].includes(tools)
  const isInItsGroups = chat?.type === 'group' && groups?.includes(chat.id) === true
  return isAdmins(token) || (isInItsGroups && (!recipient || isAtLeast(role, 'manager')))
}
