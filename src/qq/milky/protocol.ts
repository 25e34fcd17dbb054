import { registerSecret } from '../../core/secrets.ts'
import type { Connection, Protocol } from '../backend.ts'
import { DEFAULT_TIMEOUT } from '../transport/settings.ts'
import { endpointOf, type MilkyEntry, milkySettings } from './settings.ts'

export const milky: Protocol = {
  key: 'milky',
  label: 'Milky',
  settings: milkySettings,
  connections: (config) => config.read(milkySettings).milky.map(milkyConnection),
  async implementations() {
    const [{ DIALECTS }, { implementationOf }] = await Promise.all([
      import('./dialects.ts'),
      import('./capabilities.ts'),
    ])
    return DIALECTS.map((dialect) => ({ ...implementationOf(dialect), name: dialect.name, version: dialect.version }))
  },
}

export function milkyConnection(entry: MilkyEntry): Connection {
  const { base, token = '' } = endpointOf(entry)
  registerSecret(token)
  return {
    protocol: milky,
    entry,
    description: `Milky，${base}`,
    address: `milky=${base}`,
    timeoutMs: entry.timeout_ms ?? DEFAULT_TIMEOUT,
    open: async (account) => new (await import('./backend.ts')).MilkyBackend(entry, account),
  }
}
