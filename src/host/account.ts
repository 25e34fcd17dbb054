import { AuditBatch } from '../audit/batch.ts'
import { type AuditRecord, auditSink } from '../audit/record.ts'
import { conversationSettings } from '../conversation/settings.ts'
import { configuration } from '../core/config.ts'
import { hasHome } from '../core/home.ts'
import { Scope } from '../core/scope.ts'
import { QQAccount, qqAccount } from '../qq/account.ts'
import type { Connection } from '../qq/backend.ts'
import { findHeard } from '../qq/heard.ts'
import { sendingSettings } from '../qq/outbox/settings.ts'
import { deployment } from '../runtime/policy.ts'

export interface AccountOptions {
  connection?: Connection
  host?: boolean
  simulated?: boolean
  writeAudit(records: AuditRecord[], account: Scope): void
}

/** Gives a scope what every account needs: its way to QQ and somewhere to record calls. */
export function equipAccount(account: Scope, options: AccountOptions): Scope {
  const { connection, host = false, simulated = false, writeAudit } = options
  account.provide(deployment, { host, simulated })

  const audit = new AuditBatch((records) => writeAudit(records, account))
  account.provide(auditSink, audit.add)
  account.onClose(audit.flush)

  account.provide(findHeard, async (id) =>
    account.use(hasHome) ? account.use((await import('../history/history.ts')).history).find(id) : undefined,
  )

  if (connection) {
    const pace = () => account.use(configuration).read(sendingSettings).sending
    const hourlyLimit = (groupId: number) =>
      account.use(configuration).readGroup(conversationSettings, groupId).hourly_messages
    const client = account.provide(qqAccount, new QQAccount(account, { connection, pace, hourlyLimit }))
    account.onClose(() => client.close())
  }
  return account
}

export function openAccount(root: Scope, options: AccountOptions): Scope {
  return equipAccount(new Scope(root), options)
}
