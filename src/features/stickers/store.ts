import { configuration } from '../../core/config.ts'
import { Failure } from '../../core/failure.ts'
import { accountService, type Scope } from '../../core/scope.ts'
import { MEGABYTE } from '../../core/size.ts'
import { digestOf } from '../../media/cache.ts'
import { type Media, tooLarge } from '../../media/identify.ts'
import { forSticker } from '../../media/images.ts'
import { mediaSettings } from '../../media/settings.ts'
import { accountId } from '../../qq/account-id.ts'
import { type Chat, chatKey } from '../../qq/chat.ts'
import { type Database, defineTables } from '../../store/database.ts'

const LARGEST_STICKER = 2 * MEGABYTE

const stickerTables = defineTables('stickers', [
  `CREATE TABLE stickers (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     self_id INTEGER NOT NULL,
     -- Empty for one that every chat may use.
     chat TEXT NOT NULL,
     -- Of the image as it was given.
     digest TEXT NOT NULL,
     description TEXT NOT NULL,
     saved_by INTEGER NOT NULL,
     time INTEGER NOT NULL,
     uses INTEGER NOT NULL,
     image BLOB NOT NULL,
     UNIQUE (self_id, chat, digest)
   ) STRICT`,
])

export interface SavedSticker {
  id: number
  digest: string
  description: string
  time: number
  uses: number
  isShared: number
}

/** The stickers that each chat has collected. Without a chat, those that all of them share. */
export class StickerStore {
  readonly #scope: Scope
  readonly #db: Database

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(stickerTables)
  }

  /** What a chat may use, oldest first. */
  list(chat: Chat | undefined): SavedSticker[] {
    return this.#db.all<SavedSticker>(
      `SELECT id, digest, description, time, uses, chat = '' AS isShared FROM stickers
       WHERE self_id = ? AND chat IN ('', ?) ORDER BY id`,
      ...this.#key(chat),
    )
  }

  /** Returns its place in `list`. An image that is already there is left as it is. */
  async save(chat: Chat | undefined, image: Media, description: string, savedBy = 0) {
    const digest = digestOf(image.bytes)
    const small = await forSticker(image)
    if (small.length > LARGEST_STICKER) throw tooLarge('缩小之后的表情', LARGEST_STICKER)

    const saved = this.list(chat)
    const index = saved.findIndex((sticker) => sticker.digest === digest)
    if (index >= 0) return { index, isNew: false }
    const most = this.#scope.use(configuration).read(mediaSettings).media.stickers_per_chat
    if (saved.filter(({ isShared }) => !chat || !isShared).length >= most) {
      throw new Failure('limit', `已经收藏了 ${most} 个表情，放不下了`, { hint: '先用 delete_saved_emoji 删掉一些' })
    }
    this.#db.run(
      'INSERT INTO stickers VALUES (NULL, ?, ?, ?, ?, ?, ?, 0, ?)',
      ...[...this.#key(chat), digest, description, savedBy, Date.now(), small],
    )
    return { index: saved.length, isNew: true }
  }

  /** Its image, counted as used. */
  take({ id }: SavedSticker): Uint8Array {
    const row = this.#db.get<{ image: Uint8Array }>(
      'UPDATE stickers SET uses = uses + 1 WHERE id = ? RETURNING image',
      id,
    )
    if (!row) throw new Failure('param', '这个表情刚被删掉了')
    return row.image
  }

  remove(id: number): void {
    this.#db.run('DELETE FROM stickers WHERE id = ?', id)
  }

  #key(chat: Chat | undefined): [number, string] {
    return [this.#scope.use(accountId).known, chat ? chatKey(chat) : '']
  }
}

export const stickerStore = accountService('sticker store', (scope) => new StickerStore(scope))
