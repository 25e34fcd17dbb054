import { accountService, type Scope, type Service } from '../core/scope.ts'
import { type Database, defineTables } from '../store/database.ts'
import { qqAccount } from './account.ts'

/** Stands for the account until one has connected, so that local tools work without QQ. */
const NO_ACCOUNT = 0

const accountTables = defineTables('accounts', [
  'CREATE TABLE connections (address TEXT PRIMARY KEY, account INTEGER NOT NULL) STRICT',
])

/** The `self_id` that an account's stored rows carry. It is known even while QQ is out of reach. */
class AccountIdentity {
  readonly #scope: Scope
  #recorded: number | undefined

  constructor(scope: Scope) {
    this.#scope = scope
  }

  /** Without waiting: the account as last seen on this connection. Right whenever an event has arrived. */
  get known(): number {
    const client = this.#scope.find(qqAccount)
    if (client?.knownSelfId && client.knownSelfId === this.#recorded) return this.#recorded
    const db = this.#scope.use(accountTables)
    const address = client?.connection.address ?? ''
    if (client?.knownSelfId) {
      record(db, address, client.knownSelfId)
      this.#recorded = client.knownSelfId
      return this.#recorded
    }
    const remembered = db.get<{ account: number }>(
      'SELECT account FROM connections ORDER BY address = ? DESC, rowid DESC',
      address,
    )
    return remembered?.account ?? NO_ACCOUNT
  }

  /** Asks QQ first if need be. */
  async resolve(): Promise<number> {
    const client = this.#scope.find(qqAccount)
    if (client && !client.connection.isAssumed) await client.selfId().catch(() => {})
    return this.known
  }
}

/** What was stored before any account connected becomes the first account's. */
function record(db: Database, address: string, selfId: number): void {
  db.transaction(() => {
    if (!db.get('SELECT 1 FROM connections')) {
      const tables = db.all<{ name: string }>(
        `SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = 'self_id'`,
      )
      for (const { name } of tables)
        db.run(`UPDATE OR IGNORE "${name}" SET self_id = ? WHERE self_id = ?`, selfId, NO_ACCOUNT)
    }
    db.run('INSERT OR REPLACE INTO connections VALUES (?, ?)', address, selfId)
  })
}

export const accountId = accountService('account id', (scope) => new AccountIdentity(scope))

/** A store whose rows carry `self_id`, once that is as well known as it can be. */
export async function accountStore<Store>(scope: Scope, store: Service<Store>): Promise<Store> {
  await scope.use(accountId).resolve()
  return scope.use(store)
}
