import { JSONRPCMessageSchema } from '@modelcontextprotocol/core'
import {
  INVALID_REQUEST,
  type JSONRPCMessage,
  PARSE_ERROR,
  type RequestId,
  type Transport,
} from '@modelcontextprotocol/server'
import { isRecord } from '../../core/json-schema.ts'
import { splitLines } from '../../core/lines.ts'
import { MEGABYTE } from '../../core/size.ts'

const MAX_MESSAGE_MEGABYTES = 64

/** Requests that came in one array, and are answered in one. */
interface Batch {
  awaited: Set<unknown>
  answers: object[]
}

const isId = (id: unknown): id is RequestId => typeof id === 'string' || typeof id === 'number'
const isRequest = (item: unknown): item is { id: RequestId } => isRecord(item) && 'method' in item && isId(item.id)
const refusal = (id: RequestId | null, code: number, message: string) => ({
  jsonrpc: '2.0',
  id,
  error: { code, message },
})

/**
 * The SDK's own transport leaves a batch or a malformed request unanswered, drops whatever is under way when its
 * input ends, and makes a system call for each answer.
 */
export class StdioTransport implements Transport {
  onclose?: () => void
  onerror?: (error: Error) => void
  onmessage?: (message: JSONRPCMessage) => void
  readonly #batches = new Set<Batch>()
  #output = ''

  async start(): Promise<void> {
    const read = splitLines(
      MAX_MESSAGE_MEGABYTES * MEGABYTE,
      (line) => this.#receive(line),
      () => {
        this.onerror?.(new Error(`一条消息超过了 ${MAX_MESSAGE_MEGABYTES} MB`))
        void this.close()
      },
    )
    process.stdin.on('data', read).once('end', () => read(Buffer.from('\n')))
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#answer(message)
  }

  async close(): Promise<void> {
    this.onclose?.()
  }

  #receive(line: string): void {
    let value: unknown
    try {
      value = JSON.parse(line)
    } catch {
      this.#write(refusal(null, PARSE_ERROR, '这一行不是有效的 JSON'))
      return
    }
    const items: unknown[] = Array.isArray(value) && value.length > 0 ? value : [value]
    if (items === value && items.some(isRequest)) {
      this.#batches.add({ awaited: new Set(items.filter(isRequest).map(({ id }) => id)), answers: [] })
    }
    for (const item of items) this.#deliver(item)
  }

  #deliver(item: unknown): void {
    const { data: message } = JSONRPCMessageSchema.safeParse(item)
    if (message) {
      if ('method' in message && message.method === 'notifications/cancelled') this.#settle(message.params?.requestId)
      this.onmessage?.(message)
    } else if (isRecord(item) && 'method' in item !== 'id' in item) {
      this.onerror?.(new Error('略过了一条格式不对的通知或回应'))
    } else {
      this.#answer(refusal(isRequest(item) ? item.id : null, INVALID_REQUEST, '不是有效的 JSON-RPC 请求'))
    }
  }

  #answer(message: object): void {
    if (!('id' in message && this.#settle(message.id, message))) this.#write(message)
  }

  /** Whether the request was in a batch. One that was cancelled has no answer. */
  #settle(id: unknown, answer?: object): boolean {
    for (const batch of this.#batches) {
      if (!batch.awaited.delete(id)) continue
      if (answer) batch.answers.push(answer)
      if (batch.awaited.size === 0 && this.#batches.delete(batch) && batch.answers.length > 0)
        this.#write(batch.answers)
      return true
    }
    return false
  }

  /** Whatever is ready in the same turn of the event loop leaves together. */
  #write(value: object): void {
    if (!this.#output) setImmediate(this.#flush)
    this.#output += `${JSON.stringify(value)}\n`
  }

  readonly #flush = () => {
    process.stdout.write(this.#output)
    this.#output = ''
  }
}
