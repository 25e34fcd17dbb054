import type { MessagePort } from 'node:worker_threads'

export const SCRIPT_MEMORY_BYTES = 64 * 1024 * 1024

export interface ScriptJob {
  code: string
  /** The script's clock and its random seed, so that a second run takes the same path. */
  now: number
  timezone: string
}

export interface ScriptChannels {
  /** Carries the reply to each call: JSON of `{ value }` or `{ error, kind }`. */
  replies: MessagePort
  /** Set to 1 when a reply is waiting. */
  bell: Int32Array
}

export type ScriptMessage =
  | { type: 'started' }
  | { type: 'call'; name: string; args: string }
  | { type: 'returned'; json: string | undefined }
  | { type: 'threw'; message: string; kind: string | undefined }
