import { randomUUID } from 'node:crypto'
import { isInitializeRequest, type Server, SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/server'
import { isRecord } from '../../core/json-schema.ts'

const SESSION_HEADER = 'mcp-session-id'

/**
 * Up to 2025-11-25 a client cancels with a request of its own, by an id that other clients use too. A session tells
 * them apart. Nothing is kept for one but its running calls, so it never expires and outlasts a restart.
 */
export class Sessions {
  readonly #running = new Map<string, Server>()

  /** One HTTP request by the holder of a token. */
  exchange(holder: string, { headers }: Request, message: unknown) {
    const session = headers.get(SESSION_HEADER)
    const { id, method, params } = isRecord(message) ? message : {}
    const keyOf = (requestId: unknown) => JSON.stringify([holder, session, requestId])
    return {
      /** Clients before 2025-06-18 state it only in the handshake, so the session's name carries it. */
      revision: headers.get('mcp-protocol-version') ?? session?.split('_')[0],

      join: (server: Server): Server => {
        if (session && method === 'tools/call') {
          const key = keyOf(id)
          this.#running.set(key, server)
          server.onclose = () => this.#running.delete(key)
        } else if (method === 'notifications/cancelled' && isRecord(params)) {
          void this.#running.get(keyOf(params.requestId))?.close()
        }
        return server
      },

      finish(response: Response): Response {
        if (method === 'initialize' && response.ok && isInitializeRequest(message)) {
          const agreed = SUPPORTED_PROTOCOL_VERSIONS.find((each) => each === message.params.protocolVersion)
          response.headers.set(SESSION_HEADER, `${agreed ?? SUPPORTED_PROTOCOL_VERSIONS[0]}_${randomUUID()}`)
        }
        return response
      },
    }
  }
}

export type Exchange = ReturnType<Sessions['exchange']>
