import { Failure } from '../../core/failure.ts'
import type { Chat } from '../chat.ts'
import type { SendNow } from '../outbox/outbox.ts'
import type { RawSegment } from '../segments.ts'
import type { Fields } from '../values.ts'

/** An image, voice clip, video or file in a message. Of a bare id the chat is unknown, and the type a guess. */
export interface Received {
  segment: RawSegment
  chat?: Chat
}

/** One of the two, as a received segment gave it. */
export interface MediaHandle {
  file?: string
  file_id?: string
}

export interface ReceivedMedia {
  name: string
  size: number
  /** Empty when the implementation has only a path on its own host. */
  url: string
  /** The path on the implementation's host, if that is what it gave. */
  path: string
  bytes: Buffer | undefined
}

export const linkOnly = (url: string): ReceivedMedia => ({ name: '', size: 0, url, path: '', bytes: undefined })

export const RECORD_FORMATS = ['mp3', 'amr', 'wma', 'm4a', 'spx', 'ogg', 'wav', 'flac'] as const
export type RecordFormat = (typeof RECORD_FORMATS)[number]

/** QQ's id for a group file, which starts with a slash but is no path. */
export const FILE_ID = /^\/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i

/** Refuses a path or a URL, which the implementation would open with its own rights, on its own host. */
export function checkMediaId(id: string): string {
  if (FILE_ID.test(id) || !/^([a-z]+:|[\\/~])|\.\.[\\/]/i.test(id.trim())) return id
  throw new Failure('denied', '这里只接受消息里给出的 file 或 file_id，不接受路径或网址')
}

export interface AiCharacter {
  id: string
  name: string
  category: string
}

/** Received pictures and voice, and what QQ itself can read and speak. */
export interface MediaOperations {
  /** Where the content is now, once the link in its message has expired. Without it, the content is gone. */
  freshCopy?(received: Received): Promise<ReceivedMedia>
  getImage?(handle: MediaHandle): Promise<ReceivedMedia>
  getRecord?(handle: MediaHandle, format?: RecordFormat): Promise<ReceivedMedia>
  /** The lines in an image: `base64://`, or without `text recognition in bytes` a received image's id or link. */
  recogniseText?(image: string): Promise<string>
  /** QQ's own transcription of the voice clip in a message. */
  speechToText?(messageId: number): Promise<string>

  /** The voices that QQ can speak in, each once. */
  aiCharacters?(groupId: number): Promise<AiCharacter[]>
  prepareAiVoice?(groupId: number, character: string, text: string): Promise<SendNow>
  /** The link to a clip that QQ speaks. The group hears it too. */
  makeAiVoice?(groupId: number, character: string, text: string): Promise<string>
  switchAiVoice?(groupId: number, enable: boolean, character?: string): Promise<void>
  getAiVoiceStatus?(groupId: number): Promise<Fields>
}
