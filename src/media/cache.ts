import { createHash, randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { configuration } from '../core/config.ts'
import { folders, hasHome } from '../core/home.ts'
import { logger } from '../core/log.ts'
import { Provenance, type Source } from '../core/provenance.ts'
import { accountService, type Scope } from '../core/scope.ts'
import { MEGABYTE } from '../core/size.ts'
import { DAY, HOUR } from '../core/time.ts'
import { clock } from '../store/clock.ts'
import { defineDerivedTables, erasedAs, erasure } from '../store/erasure.ts'
import { mediaSettings } from './settings.ts'

/** A sweep leaves this share of the room filled, so that the next one is some way off. */
const FILLED_AFTER_SWEEP = 0.8
const NAME_LENGTH = 32
const KIND = 'cached media'

/** A file counts only while it has a row here, so that it is gone whichever process erases its message. */
const cacheTables = defineDerivedTables('media cache', [
  `CREATE TABLE cached_media (name TEXT PRIMARY KEY, size INTEGER NOT NULL, time INTEGER NOT NULL) STRICT;
   ${erasedAs(KIND, 'cached_media', 'name')}`,
])

/**
 * Received images and voice, and what models made of them, on disk. Each is erased with whatever the call that kept it
 * had read. Otherwise the oldest go first. Losing any of it is harmless.
 */
export class MediaCache {
  readonly #scope: Scope
  readonly #folder: string | undefined
  #sweeping: Promise<void> | undefined

  constructor(scope: Scope) {
    this.#scope = scope
    if (!scope.use(hasHome)) return
    const folder = join(scope.use(folders).state, 'cache', 'media')
    this.#folder = folder
    scope.onClose(scope.use(erasure).erased.on((gone) => removeFiles(folder, gone)))
    scope.every(HOUR, () => void this.sweep())
    scope.onClose(() => this.#sweeping)
  }

  async get(key: string): Promise<Buffer | undefined> {
    const name = nameOf(key)
    if (!this.#folder || !this.#holds(name)) return undefined
    return readFile(join(this.#folder, name)).catch(() => undefined)
  }

  async set(key: string, bytes: Uint8Array): Promise<void> {
    const room = this.#settings.cache_mb * MEGABYTE
    if (!this.#folder || bytes.length > room * FILLED_AFTER_SWEEP) return
    const { read = [], basis = [] } = Provenance.current ?? {}
    const name = nameOf(key)
    try {
      this.#db.run('INSERT OR REPLACE INTO cached_media VALUES (?, ?, ?)', name, bytes.length, Date.now())
      const partial = join(this.#folder, `${name}.${randomUUID()}`)
      await mkdir(this.#folder, { recursive: true, mode: 0o700 })
      await writeFile(partial, bytes)
      await rename(partial, join(this.#folder, name))
      this.#scope.use(erasure).derive(`${KIND}:${name}`, [...read, ...basis])
    } catch (error) {
      this.#scope.use(logger).warn('没能写入媒体缓存', error)
    }
    if (this.#db.get('SELECT sum(size) FROM cached_media HAVING sum(size) > ?', room)) await this.sweep()
  }

  /** The text kept under a key, made first if there is none or `refresh` is set. */
  async text(key: string, make: () => Promise<string>, refresh = false): Promise<string> {
    const kept = refresh ? undefined : await this.get(key)
    if (kept) return kept.toString()
    const text = await make()
    if (text) await this.set(key, Buffer.from(text))
    return text
  }

  sweep(): Promise<void> {
    this.#sweeping ??= this.#removeExcess()
      .catch((error) => this.#scope.use(logger).warn('没能清理媒体缓存', error))
      .finally(() => {
        this.#sweeping = undefined
      })
    return this.#sweeping
  }

  async #removeExcess(): Promise<void> {
    const folder = this.#folder
    const files = folder ? await readdir(folder).catch(() => []) : []
    if (!folder || files.length === 0) return
    const { cache_mb, cache_days } = this.#settings
    this.#db.run(
      `DELETE FROM cached_media WHERE name IN (
         SELECT name FROM (SELECT name, time, sum(size) OVER (ORDER BY rowid DESC) AS held FROM cached_media)
         WHERE time < ? OR held > ?)`,
      this.#scope.use(clock).forRetention() - cache_days * DAY,
      cache_mb * MEGABYTE * FILLED_AFTER_SWEEP,
    )
    for (const file of files)
      if (!this.#holds(file.slice(0, NAME_LENGTH))) await rm(join(folder, file), { force: true })
  }

  #holds(name: string): boolean {
    return this.#db.get('SELECT 1 FROM cached_media WHERE name = ?', name) !== undefined
  }

  get #db() {
    return this.#scope.use(cacheTables)
  }

  get #settings() {
    return this.#scope.use(configuration).read(mediaSettings).media
  }
}

function removeFiles(folder: string, gone: ReadonlySet<Source>): void {
  for (const source of gone) {
    if (source.startsWith(`${KIND}:`)) rmSync(join(folder, source.slice(-NAME_LENGTH)), { force: true })
  }
}

export const digestOf = (content: string | Uint8Array): string => createHash('sha256').update(content).digest('hex')

const nameOf = (key: string) => digestOf(key).slice(0, NAME_LENGTH)

export const mediaCache = accountService('media cache', (scope) => new MediaCache(scope))
