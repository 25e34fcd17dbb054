import { join } from 'node:path'
import { folders } from '../../core/home.ts'
import { type Scope, sharedService } from '../../core/scope.ts'
import type { Chat } from '../../qq/chat.ts'
import { personas } from '../personas/personas.ts'
import { filesOn, groupShelf, personaShelf, type Shelf, type ShelvedFile, sharedShelf } from './shelves.ts'

/** A shelf this small is quicker to look at than a watcher is to report. */
const FEW_FILES = 50

export type Reach = 'all' | 'persona' | 'chat'

/** Which documents there are, and who may read them. It opens none of them. */
export class Catalogue {
  readonly data: string
  readonly indexFile: string
  readonly #scope: Scope
  /** Present while a watcher keeps it true. */
  #watched: Map<string, ShelvedFile[]> | undefined

  constructor(scope: Scope) {
    this.#scope = scope
    this.data = scope.use(folders).data
    this.indexFile = join(this.data, 'cache', 'knowledge.db')
  }

  /** The shelves that a chat may read. Without a chat, those of a private one. */
  shelvesOf(chat: Chat | undefined, reach: Reach = 'all'): Shelf[] {
    const own = [...(chat?.type === 'group' ? [groupShelf(this.data, chat.id)] : []), sharedShelf(this.data)]
    const persona = [personaShelf(this.data, this.#scope.use(personas).of(chat).id)]
    return { all: [...own, ...persona], chat: own, persona }[reach]
  }

  /** What the watcher last saw, without touching the disk. */
  lastSeen(shelf: Shelf): ShelvedFile[] {
    return this.#watched?.get(shelf.key) ?? []
  }

  /** For the watcher: what each shelf now holds, by its key. */
  remember(seen: Map<string, ShelvedFile[]>): void {
    this.#watched = seen
  }

  async filesOn(shelf: Shelf): Promise<ShelvedFile[]> {
    const seen = this.lastSeen(shelf)
    return seen.length > FEW_FILES ? seen : filesOn(shelf)
  }
}

export const catalogue = sharedService('knowledge catalogue', (scope) => new Catalogue(scope))
