import type { Capability, Implementation } from '../qq/capabilities.ts'

// What a tool declares about itself, for the policy to judge.

export type Effect = 'read' | 'write' | 'destructive'

export type Trait =
  /** Has no switch. */
  | 'core'
  /** Listed in the compact MCP set. */
  | 'frequent'
  /** Owner only, and off until named in `builtinTools.unlock`. */
  | 'locked'
  /** Returns login credentials, so never runs in a group. */
  | 'credential'
  /** Reads or writes files on the host. */
  | 'local files'
  /** Its result is not for a group's eyes. Reads that need `admin` or `owner` are private without saying so. */
  | 'private'
  /** Fetches a URL of the caller's choice. */
  | 'fetches url'
  /** Sends the caller's words to an outside service. */
  | 'sends query'
  /** Its one effect is a message to `target`, which becomes the caller's private chat once a turn read private data. */
  | 'speaks'
  /** Like a message, each call adds one more of something, and replaces nothing that another call did. */
  | 'adds'
  /** The same call again is meant, as with another throw of a die. */
  | 'repeatable'
  /** Waits for confirmation in chat even though it is not destructive. */
  | 'confirm'
  /** It does nothing but run other tools as its caller, so in read-only mode it only reads. */
  | 'composes'
  /** Its arguments stay out of the audit log. */
  | 'unlogged'

export interface Needs {
  /** The bot's least QQ rank in the target group. */
  botRole?: 'admin' | 'owner'
  /** What the account must be able to do, or several things of which any will do. */
  qq?: Capability | Capability[]
  /** A capability through which the tool works without `qq`. The tool's rules do not govern it. */
  through?: Capability
  /** A current chat, or a current group. Such tools are absent over MCP. */
  chat?: true | 'group'
  /** A running `baibao start`. With `eventually`, the command line may also leave it work for its next start. */
  host?: true | 'eventually'
  /** A real account: settings and the shell are out of the simulator's reach. */
  realAccount?: true
  /** A dotted config path that must be filled in. */
  configured?: string
  /** A dotted config path that removes the tool when it is null. */
  unlessNull?: string
  /** Something that a feature reports through `featureCapabilities`. */
  capability?: string
  /** A tool that this one follows up: a group's rules and grants for that one hold here too. */
  rulesOf?: string
}

/** Whether an implementation has what a tool needs of QQ. */
export function isServedBy(implementation: Implementation, { qq = [], through }: Needs): boolean {
  const ways = [qq, through ?? []].flat()
  return ways.length === 0 || ways.some((way) => implementation.has(way))
}
