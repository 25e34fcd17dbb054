import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Config, configuration } from '../core/config.ts'
import { Failure } from '../core/failure.ts'
import { folders, foldersOf } from '../core/home.ts'
import { isRecord } from '../core/json-schema.ts'
import { Scope } from '../core/scope.ts'
import type { Stage, Staging } from '../doors/panel/host.ts'
import { type QQAccount, qqAccount } from '../qq/account.ts'
import { PROTOCOLS } from '../qq/protocols.ts'
import type { Player } from '../qq/simulator/player.ts'
import { releaseDatabaseFiles } from '../store/release.ts'
import { simulate, startAccount } from './accounts.ts'
import { configSchema, FEATURES } from './features.ts'

const GROUP = 300001
const OWNER = 20001
/** The playground has its own people and connections. It copies every other setting, so that it behaves like the real bot. */
const NOT_INHERITED = [
  'owners',
  'admins',
  'blocked',
  'groups',
  ...PROTOCOLS.map(({ key }) => key),
  'panel',
  'mcp_tokens',
  'alerts',
]

function overlay(real: Config, simulator: Player, likeGroup: number | undefined): Record<string, unknown> {
  const inherited = Object.keys(configSchema.json.properties ?? {}).filter((key) => !NOT_INHERITED.includes(key))
  const section = (path: string) => {
    const written = real.written(path)
    return isRecord(written) ? written : {}
  }
  return {
    ...Object.fromEntries(inherited.map((key) => [key, real.written(key)])),
    owners: [simulator.shownId(OWNER)],
    // Grants are dropped, since they name real people.
    groups: { [simulator.shownId(GROUP)]: { ...section(`groups.${likeGroup}`), enabled: true, grants: {} } },
    private_chats: 'friends',
    chat: { ...section('chat'), burst_ms: 0 },
    sending: { chat_interval_ms: 0, account_interval_ms: 0 },
  }
}

/** The panel's playground: one more account, with its own QQ, settings, database and files. */
export async function openStage(root: Scope, { protocol, likeGroup }: Staging): Promise<Stage> {
  const real = root.use(configuration)
  const { home, data } = root.use(folders)
  const state = join(data, 'playground')
  const wipe = async () => {
    if (existsSync(state)) await releaseDatabaseFiles()
    rmSync(state, { recursive: true, force: true, maxRetries: 3 })
  }
  await wipe()

  const account = new Scope(root)
  try {
    const own = { ...foldersOf(home), state, databaseFile: join(state, 'baibao.db'), files: join(state, 'files') }
    // An official bot is played as the wizard advises setting it up.
    const switches = { hears: 'all', proactive: true } as const
    const { simulator, connection } = await simulate(account, own, { qq: protocol, switches })
    const settings = () => overlay(real, simulator, likeGroup)
    const config = account.provide(configuration, new Config(settings()))
    account.onClose(real.changed.on(() => config.replace(settings())))
    simulator.world.addMember(GROUP, { userId: OWNER, nickname: '主人' })
    for (const { playground } of FEATURES)
      await playground?.(account, { root, group: simulator.shownId(GROUP), likeGroup })
    await startAccount(account, connection, true)
    await whenOnline(account.use(qqAccount))
    if (protocol === 'qq_official') introduceMembers(simulator)
    return { account, simulator, owner: OWNER, group: GROUP, wipe }
  } catch (error) {
    await account.close()
    throw error
  }
}

/** So that the first message cannot be missed. */
async function whenOnline(client: QQAccount): Promise<void> {
  const deadline = Date.now() + client.connection.timeoutMs
  while (!client.online) {
    if (Date.now() > deadline) throw new Failure('connect', `演练场没能连上模拟器：${client.problem}`)
    await sleep(5)
  }
  await client.selfId()
}

/** An official bot knows only those who have spoken. */
function introduceMembers(simulator: Player): void {
  for (const userId of simulator.world.existingGroup(GROUP).members.keys())
    if (userId !== simulator.selfId) simulator.say({ groupId: GROUP, userId, message: '大家好' })
}
