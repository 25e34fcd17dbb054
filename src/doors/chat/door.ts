import { exchanges } from '../../conversation/exchanges.ts'
import { quiet } from '../../conversation/quiet.ts'
import { chatWaker, type SkipReason } from '../../conversation/wake.ts'
import { logger } from '../../core/log.ts'
import type { Scope } from '../../core/scope.ts'
import { history } from '../../history/history.ts'
import { quotedId, transcriber } from '../../history/transcript.ts'
import { type QQAccount, qqAccount } from '../../qq/account.ts'
import { type Chat, chatKey, isSameChat } from '../../qq/chat.ts'
import type { Message, MessageEvent, Notice } from '../../qq/events.ts'
import { Staleness } from '../../qq/staleness.ts'
import { isBlocked, isServed } from '../../runtime/admission.ts'
import { chatParts } from '../../runtime/chat-parts.ts'
import { deployment } from '../../runtime/policy.ts'
import { clock } from '../../store/clock.ts'
import { type Addressing, addresseesOf, directReason, mentionsIn } from './addressing.ts'
import { AnsweringAccounts, answeringAccounts } from './answering-accounts.ts'
import { confirmations } from './asking/confirmations.ts'
import { findCommand, runCommand } from './commands/commands.ts'
import { InFlight } from './in-flight.ts'
import { Room } from './room.ts'
import { isCalledByName } from './waking/decide.ts'
import { skipMessage } from './waking/skips.ts'
import { warmUpOnceOnline } from './warm-up.ts'

/** Sorts one account's events: an answer to a question, a command, a reason to wake, or nothing. */
class ChatDoor {
  readonly #scope: Scope
  readonly #client: QQAccount
  readonly #answering: AnsweringAccounts
  readonly #rooms = new Map<string, Room>()
  readonly #inFlight = new InFlight()
  readonly #staleness = new Staleness()
  #isClosing = false

  constructor(scope: Scope) {
    this.#scope = scope
    this.#client = scope.use(qqAccount)
    // A simulated account shares nothing with the real ones, whose groups may have the same numbers.
    this.#answering = scope.use(deployment).simulated ? new AnsweringAccounts() : scope.use(answeringAccounts)
  }

  open(): void {
    const scope = this.#scope
    const client = this.#client
    this.#answering.accounts.add(client)
    const stopWaking = scope.use(chatWaker).handle((request) => this.#room(request.chat).wake(request))
    const subscriptions = [
      client.events.on('message', (message) => this.#onMessage(message)),
      client.events.on('recall', (notice) => this.#onRecall(notice)),
      client.events.on('leave', ({ chat, userId, selfId }) => {
        if (userId === selfId) this.#answering.leave(client, chat.id)
      }),
      scope.use(chatParts).cues.on(({ chat, cue }) => this.#isClosing || this.#room(chat).volunteer(cue)),
      scope.use(quiet).changed.on((chat) => this.#rooms.get(chatKey(chat))?.resume()),
      scope.use(exchanges).cleared.on((chat) => this.#room(chat).feed.skipAll()),
    ]
    scope.onClose(async () => {
      this.#isClosing = true
      stopWaking()
      this.#answering.accounts.delete(client)
      client.outbox.stopWaiting()
      scope.use(confirmations).close()
      for (const room of this.#rooms.values()) room.close()
      await this.#inFlight.drain()
      for (const unsubscribe of subscriptions) unsubscribe()
    })
  }

  #onMessage(message: MessageEvent): void {
    const scope = this.#scope
    const { chat, sender, selfId } = message
    if (this.#isClosing || sender.userId === selfId) return
    const room = isServed(scope, chat, message) ? this.#room(chat) : undefined
    // A message can arrive twice, when the QQ back end reports over both WebSocket and HTTP.
    if (room?.feed.isClaimed(message.id)) return
    const isStale = this.#staleness.isStale(message.time, scope.use(clock).forSchedule())
    if (this.#answering.accountOf(sender.userId)) this.#skip(message, 'from a bot')
    else if (isBlocked(scope, sender.userId)) this.#skip(message, 'blocked')
    else if (isStale) this.#skip(message, 'stale')
    else if (scope.use(confirmations).takeAnswer(message, (text) => this.#room(chat).notify(text)))
      room?.feed.claim(message.id)
    else if (room) this.#address(room, message)
    else this.#onUnserved(message)
  }

  /** Works out whom the message is for. If it quotes a message that is not stored, that is fetched first. */
  #address(room: Room, message: MessageEvent): void {
    const mentioned = mentionsIn(message)
    const route = (quoted?: Message) => this.#route(room, message, { mentioned, quoted: quoted?.sender.userId })
    const id = room.chat.type === 'group' && !mentioned.includes(message.selfId) ? quotedId(message) : undefined
    const stored = id ? this.#scope.use(history).find(id, room.chat) : undefined
    if (!id || isSameChat(stored?.chat, room.chat)) route(stored)
    else {
      const report = (error: unknown) => this.#scope.use(logger).error('处理消息时出错', error)
      const unlessRecalled = (quoted?: Message) =>
        this.#scope.use(history).isRecalled(room.chat, message.id) ? this.#skip(message, 'recalled') : route(quoted)
      void this.#scope.use(transcriber).quoted(room.chat, id).then(unlessRecalled).catch(report)
    }
  }

  #route(room: Room, message: MessageEvent, addressing: Addressing): void {
    if (this.#isClosing || room.feed.isClaimed(message.id)) return
    if (!this.#answering.shouldAnswer(this.#client, message, addresseesOf(addressing))) {
      if (directReason(message, addressing)) skipMessage(this.#scope, message, 'another account')
      return
    }
    const command = findCommand(this.#scope, message)
    if (command) void this.#inFlight.track(runCommand(command, room, message))
    else room.receive(message, addressing)
  }

  #onUnserved(message: MessageEvent): void {
    const { chat } = message
    const command = findCommand(this.#scope, message)
    const works = command?.definition.admits || (chat.type === 'group' && command?.definition.worksUnlisted)
    if (!command || !works) this.#skip(message, chat.type === 'group' ? 'group not listed' : 'private chat not served')
    else if (this.#answering.shouldAnswer(this.#client, message, mentionsIn(message)))
      void this.#inFlight.track(runCommand(command, this.#room(chat), message))
  }

  /** Records why a message gets no answer, if it asked for one. */
  #skip(message: MessageEvent, reason: SkipReason): void {
    const id = quotedId(message)
    const quoted = id ? this.#scope.use(history).find(id, message.chat)?.sender.userId : undefined
    const isDirect = directReason(message, { mentioned: mentionsIn(message), quoted })
    if (isDirect || findCommand(this.#scope, message) || isCalledByName(this.#scope, message))
      skipMessage(this.#scope, message, reason)
  }

  #onRecall({ chat, messageId }: Notice<'recall'>): void {
    if (isServed(this.#scope, chat)) this.#room(chat).forget(messageId)
  }

  #room(chat: Chat): Room {
    const room = this.#rooms.get(chatKey(chat)) ?? new Room(this.#scope, chat, this.#inFlight)
    this.#rooms.set(chatKey(chat), room)
    return room
  }
}

/** Makes an account listen and answer, until its scope closes. */
export function openChatDoor(scope: Scope): void {
  new ChatDoor(scope).open()
  warmUpOnceOnline(scope)
}
