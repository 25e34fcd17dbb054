import { exchanges } from '../../conversation/exchanges.ts'
import { Failure } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import type { ShownMessage } from '../../features/turns/parts.ts'
import { findTurn, requestOf, storedDetail } from '../../features/turns/reading.ts'
import { history } from '../../history/history.ts'
import type { StoredMessage } from '../../history/tables.ts'
import { historyWriter } from '../../history/writer.ts'
import type { Message } from '../../llm/messages.ts'
import { qqAccount } from '../../qq/account.ts'
import { type Chat, groupChat, isSameChat, privateChat } from '../../qq/chat.ts'
import { describeSegments } from '../../qq/describe.ts'
import type { Sender } from '../../qq/events.ts'
import { displayName } from '../../qq/roster.ts'
import { atSegment, type Segment, textSegment } from '../../qq/segments.ts'
import { isOwner } from '../../runtime/admission.ts'
import type { Stage } from './host.ts'

/** The simulator has none of a real message's files, so the other kinds become their description. */
const PLAYABLE = ['text', 'at', 'reply', 'face']

/** A real turn's circumstances, read from what is stored and without a request to QQ. */
export interface Recording {
  account: Scope
  turnId: string
  selfId: number
  chat: Chat
  caller: Sender
  /** What the model remembered of the chat. */
  remembered: Message[]
  /** What was said meanwhile, and what the caller quoted. */
  background: StoredMessage[]
  request: Segment[]
}

export function recordingOf(accounts: Scope[], turnId: string): Recording {
  const row = accounts[0] && findTurn(accounts[0], turnId)
  const account = accounts.find((each) => each.use(qqAccount).knownSelfId === row?.self_id)
  if (row && !account) throw new Failure('param', `这一轮是账号 ${row.self_id} 的，它现在没有连接`)
  const detail = account && storedDetail(account, turnId)
  if (!row || !account || !detail) throw new Failure('param', '这一轮已经抹除或过期，不能重放')
  const chat = row.group_id ? groupChat(row.group_id) : privateChat(row.user_id ?? 0)
  const stored = (ids: number[]) =>
    ids
      .flatMap((id) => account.use(history).find(id, chat) ?? [])
      .filter((each) => isSameChat(each.chat, chat) && !each.isErased)
  const asked = stored(detail.asked)
  if (!asked[0]) throw new Failure('param', '这一轮不是由一条消息唤起的，不能重放')
  const seen = detail.opening.flatMap((source) => (source.startsWith('message:') ? Number(source.split(':')[2]) : []))
  return {
    ...{ account, turnId, selfId: row.self_id, chat, caller: asked[0].sender },
    remembered: requestOf(account, turnId, 0)?.messages.slice(0, -1).map(asRemembered) ?? [],
    background: stored(seen.filter((id) => !detail.asked.includes(id))).sort((a, b) => a.record - b.record),
    request: asked.flatMap(({ segments }, index) => (index > 0 ? [textSegment('\n'), ...segments] : segments)),
  }
}

const asRemembered = ({ role, text, calls = [] }: ShownMessage): Message =>
  role === 'user' ? { role, text } : { role, text, calls }

/** Sets the stage as things stood, and has the caller say their words again. Returns where, and as whom. */
export function replay({ account, simulator, owner, group }: Stage, recording: Recording) {
  const { world, selfId } = simulator
  const { caller, background, remembered } = recording
  const userId = isOwner(recording.account, caller.userId) ? owner : caller.userId
  const playedBy = (id: number) => (id === recording.selfId ? selfId : id === caller.userId ? userId : id)
  const chat = recording.chat.type === 'group' ? groupChat(group) : privateChat(userId)
  const playable = (segments: readonly Segment[]) =>
    segments.map((segment) => {
      if (segment.type === 'at' && Number(segment.data.qq)) return atSegment(playedBy(Number(segment.data.qq)))
      return PLAYABLE.includes(segment.type) ? segment : textSegment(describeSegments([segment], { brief: true }))
    })

  const known = recording.chat.type === 'group' ? recording.account.use(qqAccount).roster.known(recording.chat.id) : []
  const people = [...background.map(({ sender }) => sender), ...known, caller].filter(
    (each) => each.userId !== recording.selfId,
  )
  const { members } = world.existingGroup(group)
  const names = new Set(people.flatMap(({ nickname, card }) => [nickname, card]))
  // A simulated 小明 beside a real one would make the name ambiguous.
  for (const [id, member] of members)
    if (id !== selfId && id !== owner && names.has(displayName(member))) members.delete(id)
  for (const { userId: id, nickname, card, role } of people)
    world.addMember(group, { userId: playedBy(id), nickname, card, role })
  if (chat.type === 'private') world.addFriend(world.person(userId))

  if (remembered.length > 0)
    account.use(exchanges).append(chat, { turn: 'turn:replayed', sources: [], messages: remembered })
  for (const message of background) {
    const sender = { ...message.sender, userId: playedBy(message.sender.userId) }
    const segments = playable(message.segments)
    world.addMessage({ id: message.id, chat, userId: sender.userId, segments, time: +message.time })
    account.use(historyWriter).add({ ...message, type: 'message', selfId, chat, sender, segments, isTemporary: false })
  }

  const said = playable(recording.request)
  // What woke it may have been a name or a follow-up, which need not work here.
  const isAddressed =
    chat.type === 'private' || said.some(({ type, data }) => type === 'at' && Number(data.qq) === selfId)
  simulator.say({
    groupId: chat.type === 'group' ? group : undefined,
    userId,
    message: isAddressed ? said : [...said, atSegment(selfId)],
  })
  return { turnId: recording.turnId, chat, userId, name: displayName(caller) }
}
