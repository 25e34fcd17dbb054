import type { AccountOperations } from './operations/account.ts'
import type { FileOperations } from './operations/files.ts'
import type { MediaOperations } from './operations/media.ts'
import type { MemberOperations } from './operations/members.ts'
import type { MessageOperations } from './operations/messages.ts'
import type { ModerationOperations } from './operations/moderation.ts'
import type { RequestOperations } from './operations/requests.ts'

/** Everything that can be asked of QQ. What a protocol may lack is optional. */
export interface Operations
  extends AccountOperations,
    FileOperations,
    MediaOperations,
    MemberOperations,
    MessageOperations,
    ModerationOperations,
    RequestOperations {}

export type Operation = keyof Operations

/** What an implementation may or may not do, and is no operation of its own. */
export type Ability =
  /** Any OneBot action can be called by its name. */
  | 'raw actions'
  | 'raw packets'
  | 'group messages'
  | 'private messages'
  /** It hears all of a group and may speak first, without anyone having to allow that. */
  | 'unprompted messages'
  | 'poke notices'
  | `${'flash' | 'json' | 'keyboard' | 'location' | 'mface' | 'music' | 'poke' | 'share' | 'tts' | 'xml' | 'dice' | 'rps'} segment`
  /** It turns any audio into a voice message. */
  | 'voice conversion'
  /** `recogniseText` takes a picture that QQ has not seen. */
  | 'text recognition in bytes'
  /** `storeOnHost` takes content, rather than only opening a URL itself. */
  | 'storing bytes'
  /** `getMessage` says which group a message is in. */
  | 'group of fetched message'
  /** The time that `getMessage` gives is right. */
  | 'time of fetched message'
  /** Accepting a friend can set their remark. */
  | 'friend remark'
  /** An `invite` request is always for the bot, and never a member's inviting someone else. */
  | 'distinct invitations'

/** What a tool's `needs` names. */
export type Capability = Operation | Ability

/** The program, or the service, at the other end of a connection. */
export interface Implementation {
  /** Undefined for one that we do not know. */
  readonly name: string | undefined
  readonly label: string
  /** `has` is only a guess, so no tool is hidden on its word. */
  readonly isGuess?: boolean
  has(capability: Capability): boolean
  /** Whether it reports success even when QQ refused, so that ranks have to be checked beforehand. */
  answersBlindly(capability: Capability): boolean
}
