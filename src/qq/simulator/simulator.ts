import type { Player } from './player.ts'

/** By the protocol's key in the settings. Each is loaded when first started. */
const PLAYERS = {
  onebot: async () => (await import('./onebot/player.ts')).OneBotPlayer,
  milky: async () => (await import('./milky/player.ts')).MilkyPlayer,
  qq_official: async () => (await import('./official/player.ts')).OfficialPlayer,
}

export type PlayedProtocol = keyof typeof PLAYERS

type PlayerClass<Key extends PlayedProtocol> = Awaited<ReturnType<(typeof PLAYERS)[Key]>>

export type PlayerOf<Key extends PlayedProtocol> = InstanceType<PlayerClass<Key>>

/** `qq` is the protocol, OneBot by default. The rest are that player's options. */
export type SimulatorOptions<Key extends PlayedProtocol = 'onebot'> = { qq?: Key } & ConstructorParameters<
  PlayerClass<Key>
>[0]

export const PLAYED_PROTOCOLS = Object.keys(PLAYERS) as PlayedProtocol[]

/** A server on loopback with a small QQ of its own. */
export async function startSimulator<Key extends PlayedProtocol = 'onebot'>(
  options?: SimulatorOptions<Key>,
): Promise<PlayerOf<Key>> {
  const Played = (await PLAYERS[options?.qq ?? 'onebot']()) as new (options: object) => Player
  return (await new Played(options ?? {}).start()) as PlayerOf<Key>
}
