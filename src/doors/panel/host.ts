import type { Scope } from '../../core/scope.ts'
import type { Player } from '../../qq/simulator/player.ts'
import type { PlayedProtocol } from '../../qq/simulator/simulator.ts'

/** A simulated account that shares nothing writable with the real ones. */
export interface Stage {
  account: Scope
  simulator: Player
  /** The simulated person who owns the bot there. */
  owner: number
  /** The simulated group that the panel shows. */
  group: number
  /** Deletes its files, once its account has closed. */
  wipe(): Promise<void>
}

export interface Staging {
  protocol: PlayedProtocol
  /** A real group whose settings the simulated one copies. */
  likeGroup: number | undefined
}

/** What the host hands the panel. */
export interface PanelHost {
  root: Scope
  accounts: {
    readonly active: Scope[]
    readonly isSimulated: boolean
    find(selfId?: number): Scope
    settle(): Promise<void>
  }
  /** Where the panel is listening now. */
  port: number
  /** The built front end. */
  assetsFolder: string
  /** Starts from nothing each time. */
  openStage(staging: Staging): Promise<Stage>
}
