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
  /** Waits for confirmation in chat even though it is not destructive. */
  | 'confirm'
  /** It does nothing but run other tools as its caller, so in read-only mode it only reads. */
  | 'composes'
  /** Its arguments stay out of the audit log. */
  | 'unlogged'

export interface Needs {
  /** The bot's least QQ rank in the target group. */
  botRole?: 'admin' | 'owner'
  /** A OneBot action, or several of which any will do. */
  action?: string | string[]
  /** An action or `Extra` through which the tool works without `action`. The tool's rules do not govern it. */
  through?: string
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
