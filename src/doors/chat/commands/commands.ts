import { turnSkips } from '../../../conversation/turn-events.ts'
import type { SkipReason } from '../../../conversation/wake.ts'
import { toFailure } from '../../../core/failure.ts'
import { logger } from '../../../core/log.ts'
import { Provenance } from '../../../core/provenance.ts'
import type { Scope } from '../../../core/scope.ts'
import { foldWidthAndCase } from '../../../core/text.ts'
import { qqAccount } from '../../../qq/account.ts'
import type { GroupRole } from '../../../qq/chat.ts'
import type { MessageEvent } from '../../../qq/events.ts'
import { isOwner, isServed } from '../../../runtime/admission.ts'
import { chatParts } from '../../../runtime/chat-parts.ts'
import { pipeline } from '../../../runtime/pipeline.ts'
import { Audience } from '../audience.ts'
import { onWithdrawn } from '../recalls.ts'
import type { Room } from '../room.ts'
import { deliveryObstacle, isInCharge } from '../waking/delivery.ts'
import { skipMessage } from '../waking/skips.ts'
import { isForOperator, withoutToolTalk } from '../wording.ts'
import type { RoomCommand } from './command.ts'
import { OWNER_COMMANDS } from './owner.ts'
import { TOOL_COMMANDS } from './tools.ts'
import { usageCommand } from './usage.ts'

/** Members' replies would otherwise fill the chat's send queue, and leave no room for a manager's. */
const MOST_OPEN_COMMANDS = 15

export interface TypedCommand {
  definition: RoomCommand
  rest: string
}

const help: RoomCommand = {
  name: '帮助',
  summary: '看这份说明',
  run({ scope, caller }) {
    const byOwner = isOwner(scope, caller.userId)
    const lines = commandsOf(scope)
      .filter(({ ownerOnly, admits }) => byOwner || !(ownerOnly || admits))
      .map(({ name, usage, summary }) => `#${name}${usage ? ` ${usage}` : ''}：${summary}`)
    return ['@ 我或叫我的名字就能聊天，也能让我办事。也可以直接发这些命令：', ...lines].join('\n')
  },
}

const commandsOf = (scope: Scope): RoomCommand[] => [
  help,
  ...TOOL_COMMANDS,
  ...scope
    .use(chatParts)
    .all(({ commands }) => commands)
    .flat(),
  usageCommand,
  ...OWNER_COMMANDS,
]

/** The # that starts a command: half-width, full-width, or the keycap emoji that phone keyboards offer. */
const HASH = /^[\s\p{Cf}]*[#＃]\ufe0f?\u20e3?/u
/** Anything but a space, punctuation or a tool's name. */
const CONTINUES_WORD = /^(?![a-z]\w*(?:$|[\s{｛。]))[\p{L}\p{N}]/iu
const FILLER = /^[\s\p{Cf}\p{P}~～]*$/u

/** The command that a message is, if any. A mention of the bot may come first; a later one stands for its number. */
export function findCommand(scope: Scope, { segments, selfId }: MessageEvent): TypedCommand | undefined {
  const spell = ({ type, data }: MessageEvent['segments'][number]) => {
    if (type === 'at') return Number(data.qq) === selfId ? '' : String(data.qq)
    return type === 'text' ? String(data.text ?? '') : ''
  }
  const text = segments.map(spell).join('')
  if (!HASH.test(text)) return undefined
  const typed = text.replace(HASH, '').trim()
  for (const definition of commandsOf(scope)) {
    const rest = afterName(typed, definition.name)
    if (rest !== undefined && (definition.usage || FILLER.test(rest))) return { definition, rest }
  }
  return undefined
}

/**
 * What follows a name that may be typed in any width or case, with spaces inside and a colon after. It must end
 * a word: #工具人的一天 is a hashtag, while #调用mute_member is a command.
 */
function afterName(typed: string, name: string): string | undefined {
  const head = new RegExp(`^(?:\\s*\\S){${name.length}}`).exec(typed)?.[0] ?? ''
  if (foldWidthAndCase(head).replace(/\s/g, '') !== name) return undefined
  const rest = typed.slice(head.length)
  return CONTINUES_WORD.test(rest) ? undefined : rest.replace(/^[\s:：]+/, '')
}

/** Runs a command as its sender and sends the reply to whoever may read it. Never throws. */
export async function runCommand(command: TypedCommand, room: Room, message: MessageEvent): Promise<void> {
  const { scope, chat } = room
  const { userId, role } = message.sender
  const { admits } = command.definition
  const reason = admits ? undefined : reasonNotToRun(room, userId, role)
  if (reason) return skipMessage(scope, message, reason)
  room.feed.claim(message.id)
  if (admits && !admits(scope, userId)) return skipMessage(scope, message, 'too many codes')
  scope.use(turnSkips).emit({ chat, userId, message, reason: 'command' })
  // Commands run side by side, so a flood would pass the cap before the first reply was counted.
  const uncount = scope.use(qqAccount).outbox.cap.count(chat, userId)
  room.openCommands++
  await new Provenance()
    .trace(() => answer(command, room, message))
    .finally(() => {
      uncount()
      room.openCommands--
    })
}

/** A command costs nothing and can act without its reply, so being muted does not stop one. */
function reasonNotToRun(room: Room, userId: number, role: GroupRole): SkipReason | undefined {
  if (isOwner(room.scope, userId)) return undefined
  if (!isServed(room.scope, room.chat)) return 'group not listed'
  if (room.openCommands >= MOST_OPEN_COMMANDS && !isInCharge(room, userId, role)) return 'queue full'
  const obstacle = deliveryObstacle(room, userId, role)
  return obstacle === 'muted' ? undefined : obstacle
}

async function answer({ definition, rest }: TypedCommand, room: Room, message: MessageEvent): Promise<void> {
  const { scope, chat } = room
  const { userId, role: groupRole } = message.sender
  const turn = new Audience(scope, chat, userId, {
    request: { time: message.time, receivedAt: Date.now(), isAddressed: true },
    answers: message,
  })
  if (definition.ownerOnly && !isOwner(scope, userId)) return turn.notify(`只有机器人的主人能用 #${definition.name}。`)
  if (definition.groupOnly && chat.type !== 'group') return turn.notify(`#${definition.name} 要在群里发。`)

  const restrictions = scope.use(chatParts).all((part) => part.restriction?.(chat))
  const caller = { via: 'chat' as const, userId, chat, groupRole, message, restrictions, turn }
  const call = async (name: string, args: object) => {
    const outcome = await scope.use(pipeline).call(name, args, caller, { signal: room.inFlight.signal })
    if (outcome.ok) return outcome
    throw withoutToolTalk(scope, caller, name, outcome.failure)
  }
  const stopWatching = onWithdrawn(room, [message], () => turn.close())
  let reply: string
  try {
    reply = await definition.run({ scope, room, caller, rest, call })
  } catch (error) {
    const failure = toFailure(error)
    if (isForOperator(failure)) scope.use(logger).error(`#${definition.name} 出错`, failure)
    reply = isForOperator(failure) ? '出了点问题，没能办成。请主人看一下日志。' : failure.message
  }
  stopWatching()
  await turn.close()
  if ((await turn.answer(reply, { whole: definition === help })) && turn.isDiverted) await turn.notify('已私聊你。')
  turn.hideFromLaterTurns()
}
