import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { Config, configuration } from '../core/config.ts'
import { folders, foldersOf } from '../core/home.ts'
import { isRecord } from '../core/json-schema.ts'
import { Scope } from '../core/scope.ts'
import type { Stage } from '../doors/panel/host.ts'
import { qqAccount } from '../qq/account.ts'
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
  'onebot',
  'qq_official',
  'panel',
  'mcp_tokens',
  'alerts',
]

function overlay(real: Config, likeGroup: number | undefined): Record<string, unknown> {
  const inherited = Object.keys(configSchema.json.properties ?? {}).filter((key) => !NOT_INHERITED.includes(key))
  const section = (path: string) => {
    const written = real.written(path)
    return isRecord(written) ? written : {}
  }
  return {
    ...Object.fromEntries(inherited.map((key) => [key, real.written(key)])),
    owners: [OWNER],
    // Grants are dropped, since they name real people.
    groups: { [GROUP]: { ...section(`groups.${likeGroup}`), enabled: true, grants: {} } },
    private_chats: 'friends',
    chat: { ...section('chat'), burst_ms: 0 },
    sending: { chat_interval_ms: 0, account_interval_ms: 0 },
  }
}

/** The panel's playground: one more account, with its own QQ, settings, database and files. */
export async function openStage(root: Scope, likeGroup?: number): Promise<Stage> {
  const real = root.use(configuration)
  const { home, data } = root.use(folders)
  const state = join(data, 'playground')
  if (existsSync(state)) await releaseDatabaseFiles()
  rmSync(state, { recursive: true, force: true, maxRetries: 3 })

  const account = new Scope(root)
  try {
    const config = account.provide(configuration, new Config(overlay(real, likeGroup)))
    account.onClose(real.changed.on(() => config.replace(overlay(real, likeGroup))))
    const own = { ...foldersOf(home), state, databaseFile: join(state, 'baibao.db'), files: join(state, 'files') }
    const { simulator, connection } = await simulate(account, own)
    simulator.world.addMember(GROUP, { userId: OWNER, nickname: '主人' })
    for (const { playground } of FEATURES) await playground?.(account, { root, group: GROUP, likeGroup })
    await startAccount(account, connection, true)
    // Waits for the connection, so that the first message cannot be missed.
    await account.use(qqAccount).selfId()
    return { account, simulator, owner: OWNER }
  } catch (error) {
    await account.close()
    throw error
  }
}
