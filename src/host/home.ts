import { statSync } from 'node:fs'
import { auditWriter } from '../audit/audit-log.ts'
import type { AuditRecord } from '../audit/record.ts'
import { configuration } from '../core/config.ts'
import { ConfigFile, configFile } from '../core/config-file.ts'
import { Failure } from '../core/failure.ts'
import { folders, foldersOf } from '../core/home.ts'
import { Scope } from '../core/scope.ts'
import { qqAccount } from '../qq/account.ts'
import { configuredConnections } from '../qq/protocols.ts'
import type { Catalog } from '../runtime/registry.ts'
import { Registry, registry } from '../runtime/registry.ts'
import { openAccount } from './account.ts'
import type { Opened } from './bare.ts'
import { configSchema, startFeatures } from './features.ts'

export const auditToDatabase = (records: AuditRecord[], account: Scope) => account.use(auditWriter)(records)

/** Fills a root scope from a home: its folders, its configuration and every tool. */
export async function openHome(root: Scope, home: string, catalog: Catalog): Promise<Scope> {
  const paths = root.provide(folders, foldersOf(home))
  // Throws if the home is a file or is unreadable. Otherwise it would be taken for an empty home.
  statSync(paths.configFile, { throwIfNoEntry: false })
  root.provide(configuration, root.provide(configFile, new ConfigFile(paths.configFile, configSchema)).config)
  root.provide(registry, new Registry(catalog))
  await startFeatures(root, 'home')
  return root
}

/** A home and one of its accounts, for a command that runs while no host does. */
export async function openStandalone(home: string, catalog: Catalog, selfId?: string): Promise<Opened> {
  const root = new Scope()
  try {
    await openHome(root, home, catalog)
    for (const connection of configuredConnections(root.use(configuration), process.env)) {
      const account = openAccount(root, { connection, writeAudit: auditToDatabase })
      const isNamed = !selfId || connection.alias === selfId
      if (isNamed || String(await account.use(qqAccount).selfId().catch(String)) === selfId) return { root, account }
      await account.close()
    }
    throw noSuchAccount(selfId)
  } catch (error) {
    await root.close()
    throw error
  }
}

export function noSuchAccount(selfId: string | number | undefined): Failure {
  return new Failure('config', `没有哪条连接登录着账号 ${selfId}`, { hint: '核对账号，并确认它的协议端在运行' })
}
