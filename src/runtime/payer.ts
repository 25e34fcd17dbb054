import type { RequestOptions } from '../llm/models.ts'
import { accountId } from '../qq/account-id.ts'
import type { ToolContext } from './context.ts'

/** Options for a tool's model request: it is charged to the caller's quota, and cancelled with the call. */
export function onCallersAccount({ caller: { chat, userId }, use, signal }: ToolContext): RequestOptions {
  const groupId = chat?.type === 'group' ? chat.id : undefined
  return { payer: { selfId: use(accountId).known, userId, groupId }, signal }
}
