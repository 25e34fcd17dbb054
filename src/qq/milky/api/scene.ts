import type { Chat } from '../../chat.ts'
import { Refusal } from '../../refusal.ts'
import type { Scene } from '../apis.ts'
import type { Milky } from '../calls.ts'
import { listFriends } from './members.ts'

/** A private chat is one of two scenes, and a send does not say which it went to. */
export async function sceneOf(bot: Milky, { type, id }: Chat): Promise<Scene> {
  if (type === 'group') return 'group'
  if (bot.heard.friends.has(id)) return 'friend'
  // A refused list must not keep a message from leaving.
  const friends = await listFriends(bot).catch((error: unknown) => {
    if (!(error instanceof Refusal) || error.class === 'offline') throw error
  })
  if (!friends) return 'friend'
  if (!friends.some(({ user_id }) => user_id === id)) return 'temp'
  bot.heard.friends.set(id, true)
  return 'friend'
}
