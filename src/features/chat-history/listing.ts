import type { Scope } from '../../core/scope.ts'
import { excerpt, type TranscriptOptions, transcriber } from '../../history/transcript.ts'
import { type Chat, chatKey } from '../../qq/chat.ts'
import type { Message } from '../../qq/events.ts'
import { displayName } from '../../qq/roster.ts'
import { shownAs } from '../../runtime/values.ts'

interface Listing extends TranscriptOptions {
  /** What the reader must know about the list, such as how to get the rest. */
  note?: string
  /** If they do not all fit: which end of the list to keep, and the note that then says how to read the others. */
  overflow?: { keeps: 'first' | 'last'; note(shown: readonly Message[]): string }
}

const whereSaid = (chat: Chat) => ({ chat: chatKey(chat), group_id: chat.type === 'group' ? chat.id : undefined })

/** Messages as a tool's result: rows for a program, a transcript for a model. `extra` adds fields for the program. */
export function listMessages(scope: Scope, messages: readonly Message[], listing: Listing = {}, extra: object = {}) {
  const { note, overflow, maxChars = Number.POSITIVE_INFINITY, focus } = listing
  const writer = scope.use(transcriber)
  const rows = messages.map((message) => ({
    message_id: message.id,
    ...(listing.acrossChats && message.chat && whereSaid(message.chat)),
    time: message.time,
    user_id: message.sender.userId,
    name: displayName(message.sender),
    text: excerpt(writer.content(message), maxChars, focus),
  }))
  const write = (shown: readonly Message[], closing: string | undefined) =>
    [writer.write(shown, { timed: true, namesOnce: true, ...listing }) || '（没有消息）', closing]
      .filter(Boolean)
      .join('\n')
  const whole = write(messages, note)
  return shownAs({ count: rows.length, messages: rows, note, ...extra }, (room) => {
    let text = whole
    for (let count = messages.length; overflow && text.length > room && count > 1; ) {
      count = Math.max(1, Math.floor((count * room) / text.length))
      const shown = overflow.keeps === 'first' ? messages.slice(0, count) : messages.slice(-count)
      text = write(shown, overflow.note(shown))
    }
    return text
  })
}
