import type { Scope } from '../../core/scope.ts'
import { type Chat, groupChat, isSameChat } from '../../qq/chat.ts'
import type { Playground } from '../../runtime/feature.ts'
import { Catalogue, catalogue, type Reach } from './catalogue.ts'
import type { Shelf, ShelvedFile } from './shelves.ts'

/** Gives the simulated group the documents of `likeGroup`, never those of a real group that has the same number. */
export function borrowDocuments(account: Scope, { root, group, likeGroup }: Playground): void {
  class Borrowed extends Catalogue {
    override shelvesOf(chat: Chat | undefined, reach: Reach = 'all'): Shelf[] {
      const standsFor = likeGroup && isSameChat(chat, groupChat(group)) ? groupChat(likeGroup) : undefined
      const own = reach === 'persona' ? [] : super.shelvesOf(standsFor, 'chat')
      return reach === 'chat' ? own : [...own, ...super.shelvesOf(chat, 'persona')]
    }

    override lastSeen(shelf: Shelf): ShelvedFile[] {
      return root.use(catalogue).lastSeen(shelf)
    }
  }
  account.provide(catalogue, new Borrowed(account))
}
