import { configuration } from '../core/config.ts'
import { Emitter } from '../core/emitter.ts'
import { accountService, type Scope } from '../core/scope.ts'
import { coreSettings } from '../core/settings.ts'
import { timeInZone } from '../core/time.ts'
import { accountId } from '../qq/account-id.ts'
import { type Chat, chatKey } from '../qq/chat.ts'
import type { Database } from '../store/database.ts'
import { conversationSettings } from './settings.ts'
import { conversationTables } from './tables.ts'

export interface QuietSpell {
  until: number
  /** Whether mentions and replies are still answered, or wait until the spell is over. */
  direct: 'allow' | 'defer'
}

/** When a chat wants the bot to hold back: for a while on request, or at the same hours each day. */
export class Quiet {
  readonly changed = new Emitter<Chat>()
  readonly #scope: Scope
  readonly #db: Database

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(conversationTables)
  }

  spell(chat: Chat): QuietSpell | undefined {
    const sql = 'SELECT until, direct FROM quiet_spells WHERE self_id = ? AND chat = ? AND until > ?'
    return this.#db.get(sql, this.#scope.use(accountId).known, chatKey(chat), Date.now())
  }

  /** Replaces the chat's quiet spell. To end it, pass an `until` in the past. */
  set(chat: Chat, { until, direct }: QuietSpell): void {
    const sql = 'INSERT OR REPLACE INTO quiet_spells VALUES (?, ?, ?, ?)'
    this.#db.run(sql, this.#scope.use(accountId).known, chatKey(chat), until, direct)
    this.changed.emit(chat)
  }

  isQuietHour(chat: Chat, now = Date.now()): boolean {
    const config = this.#scope.use(configuration)
    const hours = chat.type === 'group' && config.readGroup(conversationSettings, chat.id).wake.quiet_hours
    if (!hours) return false
    const [from = '', to = ''] = hours.split('-').map((clock) => clock.padStart(5, '0'))
    const clock = timeInZone(now, config.read(coreSettings).timezone).slice(-5)
    return from < to ? clock >= from && clock < to : clock >= from || clock < to
  }
}

export const quiet = accountService('quiet', (scope) => new Quiet(scope))
