import { registerSecret } from '../../core/secrets.ts'
import type { Connection, Protocol } from '../backend.ts'
import { displayUrl } from '../transport/failures.ts'
import { DEFAULT_TIMEOUT } from '../transport/settings.ts'
import { connectionFromEnvironment, namesConnection } from './environment.ts'
import { type OneBotEntry, onebotSettings } from './settings.ts'

export const onebot: Protocol = {
  key: 'onebot',
  label: 'OneBot',
  settings: onebotSettings,
  connections(config, environment) {
    const entries = config.read(onebotSettings).onebot
    if (!environment) return entries.map((entry) => onebotConnection(entry))
    const [first, ...others] = entries
    const urlIn = (channel: string) => environment[`ONEBOT_${channel.toUpperCase()}_URL`]
    const guessed = first ? [] : CHANNELS.filter((channel) => !urlIn(channel))
    const isAssumed = !first && !namesConnection(environment)
    return [
      { ...onebotConnection(connectionFromEnvironment(environment, first), guessed), isAssumed },
      ...others.map((entry) => onebotConnection(entry)),
    ]
  },
  async implementations() {
    const [{ DIALECTS }, { Dialect }, { implementationOf }] = await Promise.all([
      import('./dialects/index.ts'),
      import('./dialects/dialect.ts'),
      import('./capabilities.ts'),
    ])
    return DIALECTS.map((definition) => ({
      ...implementationOf(new Dialect(definition)),
      name: definition.name,
      version: definition.source.version,
    }))
  },
}

const CHANNELS = ['http', 'ws'] as const

/** `guessed` are the channels whose address is only the usual default. */
export function onebotConnection(entry: OneBotEntry, guessed: readonly string[] = []): Connection {
  registerTokens(entry)
  return {
    protocol: onebot,
    entry,
    description: describe(entry),
    settingsLine: settingsLine(entry),
    address: settingsLine({ ...entry, timeout_ms: undefined, transport: undefined }),
    timeoutMs: entry.timeout_ms ?? DEFAULT_TIMEOUT,
    listensAt: entry.listen,
    open: async (account) => new (await import('./backend.ts')).OneBotBackend(entry, account),
    channels: () =>
      CHANNELS.filter(
        (channel) => entry[`${channel}_url`] && [channel, 'auto'].includes(entry.transport ?? 'auto'),
      ).map((transport) => ({
        label: `OneBot ${transport.toUpperCase()}`,
        connection: onebotConnection({ ...entry, listen: undefined, transport }),
        isOptional: guessed.includes(transport),
      })),
  }
}

/** Before the back end is loaded, since text can leave before then. */
function registerTokens({ http_url, ws_url, access_token, http_access_token, ws_access_token }: OneBotEntry): void {
  const inUrls = [http_url, ws_url].map((url) => url && new URL(url).searchParams.get('access_token'))
  for (const token of [access_token, http_access_token, ws_access_token, ...inUrls]) registerSecret(token ?? '')
}

function describe({ http_url, ws_url, listen }: OneBotEntry): string {
  const addresses = [http_url, ws_url].flatMap((url) => (url ? displayUrl(url) : []))
  return [onebot.label, ...addresses, ...(listen ? [`监听 ${listen}`] : [])].join('，')
}

/** Also stored as the connection's address, so its form must not change. */
function settingsLine({ http_url, ws_url, listen, transport = 'auto', timeout_ms }: OneBotEntry): string {
  const shown = (url: string | undefined) => (url ? displayUrl(url) : 'none')
  const reverse = listen ? ` listen=${listen}` : ''
  return `http=${shown(http_url)} ws=${shown(ws_url)}${reverse} transport=${transport} timeout=${timeout_ms ?? DEFAULT_TIMEOUT}ms`
}
