import { createHash, randomUUID } from 'node:crypto'
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { configuration } from '../core/config.ts'
import { folders, hasHome } from '../core/home.ts'
import { logger } from '../core/log.ts'
import { accountService, type Scope } from '../core/scope.ts'
import { MEGABYTE } from '../core/size.ts'
import { DAY, HOUR } from '../core/time.ts'
import { clock } from '../store/clock.ts'
import { mediaSettings } from './settings.ts'

/** A sweep leaves this share of the room filled, so that the next one is some way off. */
const FILLED_AFTER_SWEEP = 0.8

/** Received images and voice, and what models made of them, on disk. The oldest go first. Losing any of it is harmless. */
export class MediaCache {
  readonly #scope: Scope
  readonly #folder: string | undefined
  /** Unknown until the first sweep. */
  #bytesHeld = Number.POSITIVE_INFINITY
  #sweeping: Promise<void> | undefined

  constructor(scope: Scope) {
    this.#scope = scope
    this.#folder = scope.use(hasHome) ? join(scope.use(folders).state, 'cache', 'media') : undefined
    scope.every(HOUR, () => void this.sweep())
    scope.onClose(() => this.#sweeping)
  }

  async get(key: string): Promise<Buffer | undefined> {
    return this.#folder ? readFile(join(this.#folder, nameOf(key))).catch(() => undefined) : undefined
  }

  async set(key: string, bytes: Uint8Array): Promise<void> {
    const room = this.#settings.cache_mb * MEGABYTE
    if (!this.#folder || bytes.length > room * FILLED_AFTER_SWEEP) return
    try {
      const partial = join(this.#folder, randomUUID())
      await mkdir(this.#folder, { recursive: true, mode: 0o700 })
      await writeFile(partial, bytes)
      await rename(partial, join(this.#folder, nameOf(key)))
    } catch (error) {
      this.#scope.use(logger).warn('没能写入媒体缓存', error)
    }
    this.#bytesHeld += bytes.length
    if (this.#bytesHeld > room) await this.sweep()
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
    if (!folder) return
    const { cache_mb, cache_days } = this.#settings
    const now = this.#scope.use(clock).forRetention()
    const files: { path: string; size: number; time: number }[] = []
    for (const name of await readdir(folder).catch(() => [])) {
      const path = join(folder, name)
      const found = await stat(path).catch(() => undefined)
      if (found) files.push({ path, size: found.size, time: found.mtimeMs })
    }
    const oldest = now - cache_days * DAY
    let held = 0
    for (const { path, size, time } of files.sort((a, b) => b.time - a.time)) {
      if (time >= oldest && held + size <= cache_mb * MEGABYTE * FILLED_AFTER_SWEEP) held += size
      else await rm(path, { force: true })
    }
    this.#bytesHeld = held
  }

  get #settings() {
    return this.#scope.use(configuration).read(mediaSettings).media
  }
}

export const digestOf = (content: string | Uint8Array): string => createHash('sha256').update(content).digest('hex')

const nameOf = (key: string) => digestOf(key).slice(0, 32)

export const mediaCache = accountService('media cache', (scope) => new MediaCache(scope))
