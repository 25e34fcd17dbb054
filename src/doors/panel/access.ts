import { randomBytes } from 'node:crypto'
import QuickLRU from 'quick-lru'
import { Attempts } from '../../core/attempts.ts'
import { type Config, configuration } from '../../core/config.ts'
import { sharedService } from '../../core/scope.ts'
import { DAY, MINUTE } from '../../core/time.ts'
import { panelSettings } from './settings.ts'

export const LINK_MINUTES = 10
export const SESSION_LIFETIME = 7 * DAY
const MOST_PASSES = 100

/** Random passes that expire, and that all end when the panel's token changes. */
class Passes {
  readonly #issued = new QuickLRU<string, { expires: number; token: string | undefined }>({ maxSize: MOST_PASSES })
  readonly #lifetime: number
  readonly #token: () => string | undefined

  constructor(lifetime: number, token: () => string | undefined) {
    this.#lifetime = lifetime
    this.#token = token
  }

  issue(): string {
    const pass = randomBytes(24).toString('base64url')
    this.#issued.set(pass, { expires: Date.now() + this.#lifetime, token: this.#token() })
    return pass
  }

  isValid(pass = ''): boolean {
    const issued = this.#issued.get(pass)
    return issued !== undefined && issued.expires > Date.now() && issued.token === this.#token()
  }

  revoke(pass = ''): void {
    this.#issued.delete(pass)
  }
}

/** Who may use the panel: the holder of its token, of a login link, or of a session that either one opened. */
export class PanelAccess {
  readonly sessions = new Passes(SESSION_LIFETIME, () => this.#settings.token)
  readonly #links = new Passes(LINK_MINUTES * MINUTE, () => this.#settings.token)
  readonly #attempts = new Attempts()
  readonly #config: Config

  constructor(config: Config) {
    this.#config = config
  }

  /** The code is in the fragment, which reaches no proxy's log and no link preview. */
  loginLink(hostUrl: string): string {
    return `${(this.#settings.public_url ?? hostUrl).replace(/\/$/, '')}/#/login/${this.#links.issue()}`
  }

  redeem(code: string): boolean {
    const isValid = this.#links.isValid(code)
    this.#links.revoke(code)
    return isValid
  }

  checkToken(address: string, given: string): 'right' | 'wrong' | 'limited' {
    const verdict = this.#attempts.check(address, given, [this.#settings])
    return typeof verdict === 'string' ? verdict : 'right'
  }

  get #settings() {
    return this.#config.read(panelSettings).panel
  }
}

export const panelAccess = sharedService('panel access', (scope) => new PanelAccess(scope.use(configuration)))
