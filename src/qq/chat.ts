/** A group, or the private conversation with one person. */
export interface Chat {
  type: 'group' | 'private'
  id: number
}

export type GroupRole = 'member' | 'admin' | 'owner'

export const groupChat = (id: number): Chat => ({ type: 'group', id })
export const privateChat = (id: number): Chat => ({ type: 'private', id })

/** `group:300001`, for maps and stored rows. */
export const chatKey = (chat: Chat): string => `${chat.type}:${chat.id}`

export function isSameChat(a: Chat | undefined, b: Chat | undefined): boolean {
  return a !== undefined && a.type === b?.type && a.id === b.id
}

export function describeChat(chat: Chat): string {
  return chat.type === 'group' ? `群 ${chat.id}` : `与 ${chat.id} 的私聊`
}
