import { type AuditRecord, argumentsText } from '../audit/record.ts'
import { Config, configuration } from '../core/config.ts'
import { hasHome } from '../core/home.ts'
import { Scope } from '../core/scope.ts'
import { maskSecrets } from '../core/secrets.ts'
import type { Connection } from '../qq/backend.ts'
import type { Catalog } from '../runtime/registry.ts'
import { Registry, registry } from '../runtime/registry.ts'
import { openAccount } from './account.ts'

export interface Opened {
  root: Scope
  account: Scope
}

/** One account with default settings and no home: nothing is read from disk or written to it. */
export function openBare(catalog: Catalog, connection: Connection | undefined): Opened {
  const root = new Scope()
  root.provide(hasHome, false)
  root.provide(configuration, new Config())
  root.provide(registry, new Registry(catalog))
  return { root, account: openAccount(root, { connection, writeAudit: auditToStderr }) }
}

function auditToStderr(records: AuditRecord[]): void {
  const lines = records.map((record) => {
    const tool = record.tool.replace(/\s/g, '_').slice(0, 100)
    return `[baibao] audit ${tool} ${argumentsText(record) ?? '{}'} ${record.outcome} ${Math.round(record.milliseconds)}ms\n`
  })
  process.stderr.write(maskSecrets(lines.join('')))
}
