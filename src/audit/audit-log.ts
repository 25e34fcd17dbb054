import { activity } from '../activity/activity.ts'
import { configuration } from '../core/config.ts'
import { logger } from '../core/log.ts'
import { accountService, type Scope } from '../core/scope.ts'
import { maskSecrets } from '../core/secrets.ts'
import { DAY, MINUTE } from '../core/time.ts'
import { qqAccount } from '../qq/account.ts'
import { chatKey } from '../qq/chat.ts'
import { Backlog } from '../store/backlog.ts'
import { clock } from '../store/clock.ts'
import { defineDerivedTables, erasedAs, erasure } from '../store/erasure.ts'
import { type AuditRecord, argumentsText } from './record.ts'
import { auditSettings } from './settings.ts'

const PRUNE_EVERY = 10 * MINUTE
const PRUNED_AT_ONCE = 1000
const MAX_MESSAGE_CHARS = 500

export const auditTables = defineDerivedTables('audit', [
  `CREATE TABLE audit (
     id INTEGER PRIMARY KEY,
     time INTEGER NOT NULL,
     self_id INTEGER NOT NULL,
     via TEXT NOT NULL,
     caller TEXT NOT NULL,
     chat TEXT,
     tool TEXT NOT NULL,
     effect TEXT,
     arguments TEXT,
     outcome TEXT NOT NULL,
     message TEXT,
     milliseconds REAL NOT NULL
   ) STRICT;
   CREATE INDEX audit_by_tool ON audit (tool);
   CREATE INDEX audit_by_caller ON audit (caller);
   CREATE INDEX audit_by_chat ON audit (chat) WHERE chat NOT NULL;
   CREATE INDEX audit_failures ON audit (id) WHERE outcome != 'ok';
   CREATE INDEX audit_changes ON audit (id) WHERE effect != 'read'`,
  // Only free text goes. Who did what to whom stays, or recalling an order would hide what it did.
  erasedAs(
    'audit',
    'audit',
    'id',
    `UPDATE audit SET message = NULL, arguments = iif(json_valid(arguments), (
       SELECT json_group_object(key, CASE
         WHEN type IN ('true', 'false') THEN json(type)
         WHEN key GLOB '*_id' OR key GLOB '*_ids' OR key = 'action' OR type != 'text' AND value NOT GLOB '*[^]0-9[,:{}".-]*'
           THEN iif(type IN ('array', 'object'), json(value), value)
         ELSE '[已抹除]' END) FROM json_each(audit.arguments)
     ), NULL) WHERE id = CAST(new.id AS INTEGER)`,
  ),
  'ALTER TABLE audit ADD COLUMN rule INTEGER',
  'ALTER TABLE audit ADD COLUMN targets TEXT',
  'ALTER TABLE audit ADD COLUMN is_undone INTEGER',
])

/** Writes an account's audit records to SQLite. On a full disk the records wait, and the calls go on. */
export const auditWriter = accountService('audit writer', (scope) => {
  const backlog = new Backlog(scope, '调用记录', (work) => scope.use(activity).transaction(work))
  let prunedAt = 0
  return (records: AuditRecord[]): void => {
    const selfId = scope.find(qqAccount)?.knownSelfId ?? 0
    try {
      // Outside the transaction, which would take new tables with it if it failed.
      scope.use(auditTables)
      for (const record of records) backlog.add(() => insert(scope, selfId, record))
      backlog.flush()
      if (Math.abs(Date.now() - prunedAt) > PRUNE_EVERY && prune(scope) < PRUNED_AT_ONCE) prunedAt = Date.now()
    } catch (error) {
      scope.use(logger).error('调用记录没能写入或清理', error)
    }
  }
})

function insert(scope: Scope, selfId: number, record: AuditRecord): void {
  const { id } = scope
    .use(auditTables)
    .run(
      'INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)',
      record.time,
      selfId,
      record.via,
      record.caller,
      record.chat ? chatKey(record.chat) : null,
      maskSecrets(record.tool).slice(0, 100),
      record.effect ?? null,
      argumentsText(record) ?? null,
      record.outcome,
      record.message ? maskSecrets(record.message).slice(0, MAX_MESSAGE_CHARS) : null,
      record.milliseconds,
      record.rule ?? null,
      record.targets?.join(' ') || null,
    )
  if (record.undoes) scope.use(auditTables).run('UPDATE audit SET is_undone = 1 WHERE id = ?', record.undoes)
  scope.use(erasure).derive(`audit:${id}`, record.sources ?? [])
  record.onStored?.(id)
  const totals = scope.use(activity)
  // A token's name may be all digits too.
  const userId = record.via === 'http' ? 0 : Number(record.caller) || 0
  totals.count('calls', record.chat, userId)
  if (record.outcome !== 'ok') totals.count('failures', record.chat, userId)
}

/** Rows are in time order, so only the oldest few need looking at. */
function prune(scope: Scope): number {
  const { keep_days, max_rows } = scope.use(configuration).read(auditSettings).audit
  return scope.use(auditTables).run(
    `DELETE FROM audit WHERE id < (SELECT min(id) FROM audit) + ?
       AND (time < ? OR id <= (SELECT max(id) FROM audit) - ?)`,
    PRUNED_AT_ONCE,
    scope.use(clock).forRetention() - keep_days * DAY,
    max_rows,
  ).changes
}
