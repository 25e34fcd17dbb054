import { randomInt } from 'node:crypto'
import QuickLRU from 'quick-lru'
import { configuration } from '../../core/config.ts'
import type { ConfigEdit, ConfigFile } from '../../core/config-file.ts'
import { isShortId } from '../../core/open-id.ts'
import { type Scope, sharedService } from '../../core/scope.ts'
import { isSameSecret } from '../../core/server.ts'
import { coreSettings } from '../../core/settings.ts'
import { HOUR, MINUTE } from '../../core/time.ts'
import { official } from '../../qq/official/protocol.ts'

/** Without 0, 1, I, L and O, which people confuse. Eight of them make about 40 bits. */
const ALPHABET = '23456789ABCDEFGHJKMNPQRSTUVWXYZ'
const LENGTH = 8
const LIFETIME = HOUR
const MOST_MISSES = 5
const MISSES_REMEMBERED = 10 * MINUTE

export interface OwnerCode {
  code: string
  expiresAt: Date
}

/**
 * The one-time code that makes its sender an owner. Guesses are limited for each person, not in all, so that a
 * stranger cannot lock the operator out.
 */
class OwnerCodes {
  readonly #misses = new QuickLRU<number, number>({ maxSize: 10_000, maxAge: MISSES_REMEMBERED })
  #issued: OwnerCode | undefined
  #spent: string | undefined

  /** The code that is waiting to be used, or else a new one. There is none until someone asks. */
  current(): OwnerCode {
    this.#issued = this.#waiting ?? {
      code: Array.from({ length: LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join(''),
      expiresAt: new Date(Date.now() + LIFETIME),
    }
    return this.#issued
  }

  stateOf(code: string): 'waiting' | 'used' | 'expired' {
    if (code === this.#spent) return 'used'
    return code === this.#waiting?.code ? 'waiting' : 'expired'
  }

  mayTry(userId: number): boolean {
    return (this.#misses.get(userId) ?? 0) < MOST_MISSES
  }

  /** Whether it is the code, which is then spent. */
  redeem(userId: number, typed: string): boolean {
    const given = typed
      .normalize('NFKC')
      .replace(/[^a-z\d]/gi, '')
      .toUpperCase()
    const isRight = this.mayTry(userId) && this.#waiting !== undefined && isSameSecret(given, this.#waiting.code)
    if (isRight) [this.#spent, this.#issued] = [given, undefined]
    else this.#misses.set(userId, (this.#misses.get(userId) ?? 0) + 1)
    return isRight
  }

  get #waiting(): OwnerCode | undefined {
    return this.#issued && +this.#issued.expiresAt > Date.now() ? this.#issued : undefined
  }
}

export const ownerCodes = sharedService('owner codes', () => new OwnerCodes())

/** Whether some account has nobody who could be its owner. An official bot knows no QQ numbers. */
export function lacksOwner(scope: Scope): boolean {
  const config = scope.use(configuration)
  const { owners } = config.read(coreSettings)
  return owners.length === 0 || (official.connections(config).length > 0 && !owners.some(isShortId))
}

/** What adds an owner to the file as it is now, keeping the others as they are written. */
export function addingOwner(file: ConfigFile, userId: number): ConfigEdit[] {
  file.reload()
  const { owners } = file.config.read(coreSettings)
  return owners.includes(userId) ? [] : [appending(file, 'owners', userId)]
}

export function appending(file: ConfigFile, key: string, item: unknown): ConfigEdit {
  const { length } = [file.config.written(key) ?? []].flat()
  return length > 0 ? { path: [key, length], value: item } : { path: [key], value: [item] }
}
