import QuickLRU from 'quick-lru'
import { isSameSecret } from './server.ts'
import { MINUTE } from './time.ts'

const ALLOWED_MISSES = 10
const WINDOW = 5 * MINUTE
const REMEMBERED_ADDRESSES = 10_000
const UNGUESSABLE_LENGTH = 16

export const RETRY_AFTER = { 'retry-after': String(WINDOW / 1000) }
export const TOO_MANY_ATTEMPTS = `令牌输错的次数太多，请 ${WINDOW / MINUTE} 分钟后再试`

/**
 * Limits guesses at a token, by address. Behind a proxy everyone shares one address, so the limit does not stop a
 * token that is too long to guess, or one that already worked from there: a stranger cannot lock its holder out.
 */
export class Attempts {
  readonly #misses = new QuickLRU<string, number>({ maxSize: REMEMBERED_ADDRESSES, maxAge: WINDOW })
  readonly #proven = new Set<string>()

  /** Finds the holder of the token that was given. */
  check<Holder extends { token?: string }>(address: string, given: string, holders: readonly Holder[]) {
    if (!given) return 'wrong'
    const holder = holders.find(({ token }) => token !== undefined && isSameSecret(given, token))
    const misses = this.#misses.get(address) ?? 0
    const isLimited = misses >= ALLOWED_MISSES
    const use = `${address} ${given}`
    if (holder && (!isLimited || given.length >= UNGUESSABLE_LENGTH || this.#proven.has(use))) {
      if (this.#proven.size < REMEMBERED_ADDRESSES) this.#proven.add(use)
      return holder
    }
    if (isLimited) return 'limited'
    this.#misses.set(address, misses + 1)
    return 'wrong'
  }
}
