import type { Scope } from '../../core/scope.ts'
import type { Chat } from '../../qq/chat.ts'
import type { Simulator } from '../../qq/simulator/simulator.ts'
import type { Restriction } from '../../runtime/caller.ts'

/** A simulated account that shares nothing writable with the real ones. */
export interface Stage {
  account: Scope
  simulator: Simulator
  /** The simulated person who owns the bot there. */
  owner: number
}

/** What `cli` hands the panel. */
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
  /** What the chat door adds to every caller in a chat. */
  restrictionIn(account: Scope, chat: Chat): Restriction
}
