import type { Scope } from '../../core/scope.ts'
import { excerpt, type TranscriptOptions, transcriber } from '../../history/transcript.ts'
import type { Message } from '../../qq/events.ts'
import { displayName } from '../../qq/roster.ts'
import { shownAs } from '../../runtime/values.ts'

interface Listing extends TranscriptOptions {
  /** What the reader must know about the list, such as how to get the rest. */
  note?: string
}

/** Messages as a tool's result: rows for a program, a transcript for a model. `extra` adds fields for the program. */
export function listMessages(scope: Scope, messages: readonly Message[], listing: Listing = {}, extra: object = {}) {
  const { note, maxChars = Number.POSITIVE_INFINITY, focus } = listing
  const writer = scope.use(transcriber)
  const rows = messages.map((message) => ({
    message_id: message.id,
    time: message.time,
    user_id: message.sender.userId,
    name: displayName(message.sender),
    text: excerpt(writer.content(message), maxChars, focus),
  }))
  const transcript = writer.write(messages, { timed: true, namesOnce: true, ...listing }) || '（没有消息）'
  return shownAs({ count: rows.length, messages: rows, note, ...extra }, note ? `${transcript}\n${note}` : transcript)
}
