import { AuditBatch } from '../audit/batch.ts'
import { type AuditRecord, auditSink } from '../audit/record.ts'
import { conversationSettings } from '../conversation/settings.ts'
import { configuration } from '../core/config.ts'
import { logger } from '../core/log.ts'
import { Scope } from '../core/scope.ts'
import { type ClientOptions, QQAccount, qqAccount } from '../qq/account.ts'
import { onebotSettings } from '../qq/onebot/settings.ts'
import { deployment } from '../runtime/policy.ts'

export interface AccountOptions extends Partial<Pick<ClientOptions, 'connection' | 'isAssumed'>> {
  host?: boolean
  simulated?: boolean
  writeAudit(records: AuditRecord[], account: Scope): void
}

/** Gives a scope what every account needs: its OneBot client and somewhere to record calls. */
export function equipAccount(account: Scope, options: AccountOptions): Scope {
  const { connection, isAssumed, host = false, simulated = false, writeAudit } = options
  account.provide(deployment, { host, simulated })

  const audit = new AuditBatch((records) => writeAudit(records, account))
  account.provide(auditSink, audit.add)
  account.onClose(audit.flush)

  if (connection) {
    const pace = () => account.use(configuration).read(onebotSettings).sending
    const hourlyLimit = (groupId: number) =>
      account.use(configuration).readGroup(conversationSettings, groupId).hourly_messages
    const client = account.provide(
      qqAccount,
      new QQAccount({ connection, isAssumed, pace, hourlyLimit, log: account.use(logger) }),
    )
    account.onClose(() => client.close())
  }
  return account
}

export function openAccount(root: Scope, options: AccountOptions): Scope {
  return equipAccount(new Scope(root), options)
}
