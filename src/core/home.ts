import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { port, sharedService } from './scope.ts'

export interface Folders {
  home: string
  configFile: string
  /** Holds what the operator writes: `tools/`, `skills/`, `personas/` and `knowledge/`. */
  data: string
  /** Holds what baibao writes for an account. The same as `data`, except for the simulator's account. */
  state: string
  databaseFile: string
  /** The only folder that file tools can reach. */
  files: string
}

/** False for `--tools onebot`, which has no `folders`, no config file and no database, and never touches the disk. */
export const hasHome = sharedService('has home', () => true)

export const folders = port<Folders>('folders')

/** Windows' shells, MCP clients and service managers pass a `~` on as it is. */
export const expandTilde = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => homedir())

export function findHome(option: string | undefined): string {
  return resolve(expandTilde(option || process.env.BAIBAO_HOME || '~/.baibao'))
}

export function foldersOf(home: string, { simulated = false } = {}): Folders {
  const data = join(home, 'data')
  const state = simulated ? join(data, 'simulator') : data
  return {
    home,
    configFile: join(home, 'config.yaml'),
    data,
    state,
    databaseFile: join(state, 'baibao.db'),
    files: join(state, 'files'),
  }
}
