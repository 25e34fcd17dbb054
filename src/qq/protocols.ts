import type { Config } from '../core/config.ts'
import type { Connection, Protocol } from './backend.ts'
import { milky } from './milky/protocol.ts'
import { official } from './official/protocol.ts'
import { onebot } from './onebot/protocol.ts'

/** Every way into QQ. A back end is its folder and one entry here. */
export const PROTOCOLS: Protocol[] = [onebot, milky, official]

/** Every configured account. The environment can change one, but adds one only to a home that has none. */
export function configuredConnections(config: Config, environment?: NodeJS.ProcessEnv): Connection[] {
  const inUse = PROTOCOLS.filter((protocol) => protocol.connections(config).length > 0)
  return (inUse.length > 0 ? inUse : PROTOCOLS).flatMap((protocol) => protocol.connections(config, environment))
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
