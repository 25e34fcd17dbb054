import type { Readable } from 'node:stream'

// What an HTTP request takes and gives.

export interface Limits {
  /** Counted after decompression. 10 MB unless given. */
  maxBytes?: number
  /** For the whole exchange, redirects and body included. 30 s unless given; `Infinity` for none. */
  timeoutMs?: number
}

export interface RequestOptions extends Limits {
  method?: string
  headers?: Record<string, string>
  body?: string | Uint8Array
  /** When it aborts, its reason is thrown. */
  signal?: AbortSignal
  /** `manual` returns a redirect instead of following it. */
  redirect?: 'follow' | 'manual'
}

export interface ReplyHead {
  /** After redirects. */
  url: string
  /** An error status is a reply like any other: see `expectSuccess`. */
  status: number
  /** Names are in lower case. A repeated header is joined with commas. */
  headers: Record<string, string>
}

export interface Reply extends ReplyHead {
  bytes: Buffer
  /** Only ever true with `truncate`. */
  truncated: boolean
}

export interface StreamedReply extends ReplyHead {
  setCookies: string[]
  /** Fails with a `Failure` past a limit. Read it to the end or destroy it. */
  body: Readable
}
