import type { Config } from '../core/config.ts'
import type { Connection, Protocol } from './backend.ts'
import { milky } from './milky/protocol.ts'
import { official } from './official/protocol.ts'
import { onebot } from './onebot/protocol.ts'

/** Every way into QQ. A back end is its folder and one entry here. */
export const PROTOCOLS: Protocol[] = [onebot, milky, official]

/** Every configured account. */
export function configuredConnections(config: Config, environment?: NodeJS.ProcessEnv): Connection[] {
  const connections = PROTOCOLS.flatMap((protocol) => protocol.connections(config, environment))
  const named = connections.filter(({ isFallback }) => !isFallback)
  return named.length > 0 ? named : connections
}

/** Every implementation that we know, each with an id such as `onebot/napcat`. */
export async function knownImplementations() {
  const known = await Promise.all(
    PROTOCOLS.map(async (protocol) =>
      (await protocol.implementations()).map((implementation) => ({
        id: `${protocol.key}/${implementation.name}`,
        implementation,
      })),
    ),
  )
  return known.flat()
}
