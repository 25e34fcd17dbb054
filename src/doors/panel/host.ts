import type { Scope } from '../../core/scope.ts'
import type { Player } from '../../qq/simulator/player.ts'

/** A simulated account that shares nothing writable with the real ones. */
export interface Stage {
  account: Scope
  simulator: Player
  /** The simulated person who owns the bot there. */
  owner: number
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
  /** The built front end. */
  assetsFolder: string
  /** Starts from nothing each time. `likeGroup` is a real group whose settings the simulated ones copy. */
  openStage(likeGroup?: number): Promise<Stage>
}
