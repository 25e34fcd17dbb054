import { existsSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { folders } from '../../core/home.ts'
import { logger } from '../../core/log.ts'
import { type Scope, sharedService } from '../../core/scope.ts'
import { watchFolder } from '../../core/watch.ts'
import type { Chat } from '../../qq/chat.ts'
import { personas } from '../personas/personas.ts'
import { allShelves, filesOn, groupShelf, personaShelf, type Shelf, type ShelvedFile, sharedShelf } from './shelves.ts'

/** A shelf this small is quicker to look at than a watcher is to report. */
const FEW_FILES = 50

export type Reach = 'all' | 'persona' | 'chat'

/** Which documents there are, and who may read them. It opens none, and loads the index only if there are some. */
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

  async filesOn(shelf: Shelf): Promise<ShelvedFile[]> {
    const seen = this.lastSeen(shelf)
    return seen.length > FEW_FILES ? seen : filesOn(shelf)
  }

  /** Keeps the index up to date from now on, in the background. */
  async watch(): Promise<void> {
    const scope = this.#scope
    let isClosed = false
    let surveying = Promise.resolve()
    const survey = async () => {
      const seen = new Map<string, ShelvedFile[]>()
      for (const shelf of allShelves(this.data)) seen.set(shelf.key, await filesOn(shelf))
      this.#watched = seen
      if (![...seen.values()].some(({ length }) => length > 0) && !existsSync(this.indexFile)) return
      const { library } = await import('./library.ts')
      if (!isClosed) scope.use(library).mirror(seen)
    }
    const onChange = () => {
      surveying = surveying.then(survey).catch((error: unknown) => scope.use(logger).error('没能更新资料索引', error))
    }
    const packs = join(this.data, 'personas')
    const ignored = (path: string) => (relative(packs, path).split(sep)[1] ?? 'knowledge') !== 'knowledge'
    await watchFolder(scope, sharedShelf(this.data).folder, onChange)
    await watchFolder(scope, packs, onChange, { ignored })
    scope.onClose(() => {
      isClosed = true
    })
    onChange()
  }
}

export const catalogue = sharedService('knowledge catalogue', (scope) => new Catalogue(scope))
