import { createPrivateKey, type KeyObject, sign, verify } from 'node:crypto'
import { createServer, type IncomingMessage, type Server } from 'node:http'
import { toFailure } from '../../core/failure.ts'
import { closeServer, listen, splitAddress } from '../../core/server.ts'
import { MEGABYTE } from '../../core/size.ts'
import { SECOND } from '../../core/time.ts'
import { asFields, asText, parseFields } from '../values.ts'
import type { Client } from './client.ts'
import type { EventSink, EventSource } from './event-source.ts'

const OP = { event: 0, received: 12, validate: 13 }
const LARGEST_BODY = MEGABYTE
const RETRY_AFTER = 15 * SECOND
/** What PKCS #8 puts before an Ed25519 seed. */
const KEY_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex')
/** The key that answers a validation also signs events, so nothing that could be an event is ever signed. */
const HARMLESS = /^[\w-]{1,64}$/

/** The seed is the AppSecret, repeated and cut to length. */
export const signingKeyOf = (secret: string): KeyObject =>
  createPrivateKey({ key: Buffer.concat([KEY_PREFIX, Buffer.alloc(32, secret)]), format: 'der', type: 'pkcs8' })

/** Takes the events that Tencent posts, on any path. HTTPS is a reverse proxy's job. */
export class Webhook implements EventSource {
  readonly hearsButtons = true
  readonly #address: string
  readonly #key: KeyObject
  readonly #client: Client
  readonly #sink: EventSink
  readonly #server: Server
  #retry: NodeJS.Timeout | undefined

  constructor(address: string, secret: string, client: Client, sink: EventSink) {
    this.#address = address
    this.#key = signingKeyOf(secret)
    this.#client = client
    this.#sink = sink
    this.#server = createServer({ requestTimeout: 10 * SECOND }, (request, response) => {
      this.#answer(request).then(
        ([status, body]) =>
          response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body)),
        () => response.destroy(),
      )
    })
  }

  async open(): Promise<void> {
    await listen(this.#server, ...splitAddress(this.#address), 'qq_official 的 listen')
    await this.#checkCredentials()
  }

  close(): Promise<void> {
    clearTimeout(this.#retry)
    return closeServer(this.#server)
  }

  /** With no connection to watch, the account counts as online once it has a token. */
  async #checkCredentials(): Promise<void> {
    const problem = await this.#client.authorization().then(
      () => undefined,
      (error: unknown) => toFailure(error).message,
    )
    if (!this.#server.listening) return
    this.#sink.report(problem)
    if (problem) this.#retry = setTimeout(() => this.#checkCredentials(), RETRY_AFTER)
  }

  async #answer(request: IncomingMessage): Promise<[status: number, body: object]> {
    if (request.method !== 'POST') return [405, {}]
    const chunks: Buffer[] = []
    let size = 0
    for await (const chunk of request) {
      size += chunk.length
      if (size > LARGEST_BODY) return [413, {}]
      chunks.push(chunk)
    }
    const body = Buffer.concat(chunks)
    const frame = parseFields(body.toString())
    if (frame.op === OP.validate) {
      const { plain_token, event_ts } = asFields(frame.d)
      const parts = [asText(event_ts), asText(plain_token)]
      if (!parts.every((part) => HARMLESS.test(part))) return [400, {}]
      return [200, { plain_token, signature: sign(null, Buffer.from(parts.join('')), this.#key).toString('hex') }]
    }
    const signed = Buffer.concat([Buffer.from(asText(request.headers['x-signature-timestamp'])), body])
    const signature = Buffer.from(asText(request.headers['x-signature-ed25519']), 'hex')
    if (!verify(null, signed, this.#key, signature)) return [401, {}]
    if (frame.op === OP.event) this.#sink.take(frame)
    return [200, { op: OP.received }]
  }
}
