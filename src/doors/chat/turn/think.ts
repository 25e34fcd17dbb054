import { type LoopResult, runLoop } from '../../../agent/loop.ts'
import { exchanges } from '../../../conversation/exchanges.ts'
import { conversationSettings } from '../../../conversation/settings.ts'
import { callsIn } from '../../../conversation/turn-events.ts'
import { configuration } from '../../../core/config.ts'
import type { UserMessage } from '../../../llm/messages.ts'
import { accountId } from '../../../qq/account-id.ts'
import { chatParts } from '../../../runtime/chat-parts.ts'
import { pipeline } from '../../../runtime/pipeline.ts'
import { requestOf } from '../cause.ts'
import { characterIn } from '../chat-state.ts'
import type { HeadStart } from '../waking/bursts.ts'
import { ModelSession, type SessionFrame } from './model-session.ts'
import { currentContext, hostNote, systemPrompt, userMessage } from './prompt.ts'
import { objectionToSilence } from './silence.ts'
import { listedTools, toolboxFor } from './toolbox.ts'
import type { TurnWork } from './work.ts'

/** Puts the chat before the model and runs its calls, until it has its last words. No call runs before `headStart` holds. */
export async function think(turn: TurnWork, headStart: HeadStart | undefined): Promise<LoopResult> {
  const { state, cause, caller, signal, emit } = turn
  const { scope, chat } = state
  const { opening, frame } = await openingOf(turn)
  const selfId = scope.use(accountId).known
  const payer = { selfId, userId: cause.userId, groupId: chat.type === 'group' ? chat.id : undefined }
  // Nothing is awaited between these, so all three see the same history.
  turn.exposure.seeHistory(scope.use(exchanges).load(chat, cause.userId))
  turn.memory.noteHistory()
  const session = new ModelSession(scope, chat, frame, { payer, signal, tally: cause.tally }, emit)
  const result = await runLoop(opening, {
    ask: async (messages) => {
      const reply = await session.ask(messages)
      if ((await headStart) === false) signal.throwIfAborted()
      return reply
    },
    objection: (text) => objectionToSilence(scope, cause, callsIn(turn.events), text),
    tools: toolboxFor(scope.use(pipeline), caller, {
      signal,
      onCall: (call, id) => emit({ type: 'call', call, id }),
      hasNews: turn.cursor.hasNews,
    }),
    interjection: () => arrivals(turn),
    maxSteps: scope.use(configuration).read(conversationSettings).chat.max_steps,
    signal,
  })
  return { ...result, messages: session.accepted(result.messages) }
}

async function openingOf({ state: { scope, chat }, cause, caller, cursor, exposure }: TurnWork) {
  const tools = listedTools(scope.use(pipeline), caller)
  const context = await currentContext(scope, caller, cause, tools)
  const { background, said } = await cursor.next(cause.messages ?? [])
  exposure.seeMessages(cause.messages, background)
  const note = hostNote(cause)
  const opening = userMessage(background, said, note)
  const before = opening.text.slice(0, opening.text.length - userMessage('', said, note).text.length)
  const addenda = scope.use(chatParts).all((part) => part.addendum?.(chat))
  exposure.consent.holdsOthersWords ||= addenda.some(({ author }) => author !== cause.userId)
  const system = systemPrompt(
    scope.use(accountId).known,
    characterIn(scope, chat).prompt,
    addenda.map(({ text }) => text),
  )
  return { opening, frame: { system, tools, context, background: before } satisfies SessionFrame }
}

/** The caller's further messages join the turn. Everyone else's requests wait for turns of their own. */
async function arrivals(turn: TurnWork): Promise<UserMessage | undefined> {
  const { state, cause, audience } = turn
  // Once the bot has spoken, a message starts a new turn. So it does in a diverted turn, which would answer in private.
  const joiner = cause.messages && turn.memory.sent.length === 0 && !audience.isDiverted ? cause.userId : undefined
  if (joiner) await state.bursts.pauseOf(joiner)
  turn.signal.throwIfAborted()
  const burst = joiner ? state.bursts.take(joiner) : undefined
  turn.request.push(...(burst?.messages ?? []))
  if (burst) audience.request = requestOf(burst)
  const { background, said } = await turn.cursor.next(burst?.messages ?? [])
  turn.exposure.seeMessages(burst?.messages, background)
  return background || said ? userMessage(background, said) : undefined
}
