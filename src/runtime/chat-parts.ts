import type { SkipReason } from '../conversation/wake.ts'
import { Emitter } from '../core/emitter.ts'
import { accountService, type Scope } from '../core/scope.ts'
import type { Chat } from '../qq/chat.ts'
import type { MessageEvent } from '../qq/events.ts'
import type { Caller, Restriction, Turn } from './caller.ts'

export interface Invocation {
  scope: Scope
  caller: Caller & { chat: Chat; userId: number; turn: Turn }
  /** What follows the command's name. */
  rest: string
  /** Runs a tool as the sender. Its failure is thrown in words for a person. */
  call(tool: string, args: object): Promise<{ text: string; value: unknown }>
}

/** What `#name` does, without a model. */
export interface Command<Context = Invocation> {
  name: string
  /** How its arguments are written. A command without any matches only when it stands alone. */
  usage?: string
  summary: string
  ownerOnly?: true
  groupOnly?: true
  worksUnlisted?: true
  /** For one that anybody may try in any chat, served or not: whether this person gets an answer now. */
  admits?(scope: Scope, userId: number): boolean
  /** Returns the reply, or throws a `Failure`, whose message is the reply. */
  run(invocation: Context): string | Promise<string>
}

/** A reason for a turn that nobody asked for. As the turn starts, it gives what the model is told, or nothing if it has lapsed. */
export type Cue = () => Promise<string | undefined>

/** What one feature adds to the chat door. Lines for the end of a turn's prompt go through `turnContext`. */
export interface ChatPart {
  commands?: Command[]
  /** Who the bot is in a chat: everything that it answers to, its name first, and its share of the system prompt. */
  character?(chat: Chat): { names: string[]; prompt: string }
  /** What someone has added to the system prompt. It counts as others' words for all but its author. */
  addendum?(chat: Chat): { text: string; author: number | null } | undefined
  /** Narrows the tools of every turn and command in a chat. */
  restriction?(chat: Chat): Restriction
  /** The `Caller.narrowings` that a turn starts with. */
  narrowings?(chat: Chat): Map<string, Restriction>
  /** Why a message to the bot needs no turn, if the feature deals with it. */
  intercept?(message: MessageEvent): SkipReason | undefined
  /** Asked once about each message that gets no answer. */
  cueIn?(message: MessageEvent): Cue | undefined
}

class ChatParts {
  /** For a cue that no message brings. */
  readonly cues = new Emitter<{ chat: Chat; cue: Cue }>()
  readonly #parts: ChatPart[] = []

  /** Call it in the `account` phase. */
  add(part: ChatPart): void {
    this.#parts.push(part)
  }

  /** What the parts give, in the order of the features. */
  all<T>(ask: (part: ChatPart) => T | undefined): T[] {
    return this.#parts.map(ask).filter((given) => given !== undefined)
  }

  /** The same, but no part is asked after one has given something. */
  first<T>(ask: (part: ChatPart) => T | undefined): T | undefined {
    for (const part of this.#parts) {
      const given = ask(part)
      if (given !== undefined) return given
    }
    return undefined
  }
}

export const chatParts = accountService('chat parts', () => new ChatParts())
