import type { TurnEvent, TurnInfo } from '../../conversation/turn-events.ts'
import { WAKE_REASONS } from '../../conversation/wake.ts'
import { messageSource, type Source } from '../../core/provenance.ts'
import type { Scope } from '../../core/scope.ts'
import { maskSecrets } from '../../core/secrets.ts'
import { shortened } from '../../core/text.ts'
import { qqAccount } from '../../qq/account.ts'
import { accountId } from '../../qq/account-id.ts'
import type { Chat } from '../../qq/chat.ts'
import { describeSegments } from '../../qq/describe.ts'
import type { MessageEvent } from '../../qq/events.ts'
import { displayName } from '../../qq/roster.ts'
import { isServed } from '../../runtime/admission.ts'
import { erasure } from '../../store/erasure.ts'
import type { TimedEvent } from './steps.ts'

const EXCERPT_CHARS = 300

export const excerpt = (text: string): string => shortened(maskSecrets(text), EXCERPT_CHARS)

export const sourcesOf = (messages: readonly MessageEvent[]): Source[] =>
  messages.map(({ selfId, id }) => messageSource(selfId, id))

/** Who asked what, and where. As in the chat history, no words are kept from a chat that the bot does not serve. */
export function headingOf(scope: Scope, chat: Chat, userId: number | undefined, messages: readonly MessageEvent[]) {
  const [first] = messages
  const selfId = scope.use(accountId).known
  const groupId = chat.type === 'group' ? chat.id : null
  const memberOf = (id: number | undefined) =>
    groupId && id ? scope.use(qqAccount).roster.peek(groupId, id) : undefined
  const nameOf = (id: number) => {
    const member = memberOf(id)
    return id === selfId ? '机器人' : member && displayName(member)
  }
  const person = first?.sender ?? memberOf(userId)
  const hasWords = first && isServed(scope, chat, first) && !scope.use(erasure).hasErasedAny(sourcesOf(messages))
  const lines = hasWords ? messages.map(({ segments }) => describeSegments(segments, { brief: true, nameOf })) : []
  return {
    self_id: selfId,
    group_id: groupId,
    user_id: userId ?? null,
    name: person ? maskSecrets(displayName(person)) : null,
    message_id: first?.id ?? null,
    said: excerpt(lines.join('\n')) || null,
  }
}

/** A turn from its start until it is stored. While it runs, its events are only gathered. */
export class RunningTurn {
  readonly info: TurnInfo
  readonly key: string
  readonly time = Date.now()
  readonly events: TimedEvent[] = []
  /** What it had read when it first asked the model. */
  opening: Source[] | undefined
  readonly #scope: Scope
  readonly #started = performance.now()

  constructor(scope: Scope, info: TurnInfo) {
    this.#scope = scope
    this.info = info
    this.key = info.sources.source.replace('turn:', '')
  }

  add(event: TurnEvent): void {
    if (event.type === 'request') this.opening ??= [...this.info.sources.read]
    this.events.push({ ...event, at: this.elapsed })
  }

  get elapsed(): number {
    return Math.round(performance.now() - this.#started)
  }

  get heading() {
    const { chat, userId, request, reason } = this.info
    return { turn: this.key, ...headingOf(this.#scope, chat, userId, request), wake: WAKE_REASONS[reason] }
  }

  /** Something that it read, was shown as history or sent has been erased meanwhile. */
  get isErased(): boolean {
    const { read, sent, history } = this.info.sources
    const shown = history.turns.map((turn): Source => `exchange:${turn}`)
    return this.#scope.use(erasure).hasErasedAny([...read, ...sent, ...history.turns, ...shown])
  }
}
