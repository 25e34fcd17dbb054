import type { Connection, Protocol } from '../backend.ts'
import { DEFAULT_TIMEOUT } from '../transport/settings.ts'
import { TENCENT } from './capabilities.ts'
import { type OfficialEntry, officialSettings } from './settings.ts'

export const official: Protocol = {
  key: 'qq_official',
  label: 'QQ 官方机器人',
  settings: officialSettings,
  showsMarkdown: true,
  usesOpenIds: true,
  connections: (config) => config.read(officialSettings).qq_official.map(officialConnection),
  implementations: async () => [TENCENT],
}

export function officialConnection(entry: OfficialEntry): Connection {
  return {
    protocol: official,
    entry,
    description: `QQ 官方机器人，AppID ${entry.app_id}${entry.listen ? `，监听 ${entry.listen}` : ''}`,
    address: `qq_official ${entry.app_id}`,
    alias: entry.app_id,
    timeoutMs: entry.timeout_ms ?? DEFAULT_TIMEOUT,
    listensAt: entry.listen,
    implementation: TENCENT,
    open: async (account) => new (await import('./backend.ts')).OfficialBackend(entry, account),
    channels: () => [{ label: official.label, connection: officialConnection({ ...entry, listen: undefined }) }],
  }
}
