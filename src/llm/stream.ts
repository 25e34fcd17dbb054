import type { Readable } from 'node:stream'
import { createParser } from 'eventsource-parser'
import { isRecord } from '../core/json-schema.ts'
import { SECOND } from '../core/time.ts'
import type { Json, StreamFormat } from './protocol.ts'
import { ModelFailure, missingFrom } from './refusal.ts'

/** How long a server may take to end a reply that is complete, before its connection is closed instead of kept. */
const LINGER = SECOND
/** What a server sends while the request waits in its queue. It says nothing about the model. */
const HEARTBEAT = /^(ping|keep-?alive)$/

/**
 * Reads a reply to its end, as the body that it would have had unstreamed. Relays stream or not whatever was asked, and
 * label either as the other, so the first character decides.
 */
export async function readReply(body: Readable, format: StreamFormat, onProgress: () => void): Promise<unknown> {
  const events: Json[] = []
  let isStream: boolean | undefined
  let isOver = false
  let text = ''
  const parser = createParser({
    onEvent({ event: name = '', data }) {
      if (isOver || !data.trim() || HEARTBEAT.test(name)) return
      isOver = data.trim() === '[DONE]'
      if (isOver) return
      const event = jsonIn(data)
      if (!isRecord(event) || event.error || event.type === 'error') throw missingFrom(event, '消息')
      if (HEARTBEAT.test(String(event.type))) return
      onProgress()
      events.push(event)
      isOver = format.isLast?.(event) ?? false
    },
  })
  const take = (piece: string) => {
    if (isStream) return parser.feed(piece)
    text = (text + piece).trimStart()
    if (!text) return
    isStream ??= /^[deir:]/.test(text)
    if (isStream) parser.feed(text)
    else onProgress()
  }

  await new Promise<void>((resolve, reject) => {
    body.setEncoding('utf8').on('error', reject).on('end', resolve)
    body.on('data', (piece: string) => {
      try {
        if (!isOver) take(piece)
        if (isOver) resolve()
      } catch (error) {
        body.destroy()
        reject(error)
      }
    })
  })
  if (!body.readableEnded) {
    const timer = setTimeout(() => body.destroy(), LINGER).unref()
    body.on('close', () => clearTimeout(timer))
  }

  if (!isStream) {
    const whole = jsonIn(text)
    if (typeof whole === 'string' || (isRecord(whole) && whole.error && !whole.choices))
      throw missingFrom(whole, '消息')
    return Array.isArray(whole) ? format.assemble(whole.filter(isRecord)) : whole
  }
  parser.feed('\n\n')
  if (events.length === 0) throw missingFrom(text, '消息')
  const reply = format.assemble(events)
  if (!isOver && !format.hasEnding?.(reply)) throw new ModelFailure('transient', '回复传到一半就断了')
  return reply
}

/** Text that is no JSON stays text, to be quoted in the failure. */
function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}
