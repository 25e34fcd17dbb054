import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import type { Json, JsonObject } from './json.ts'
import { loopbackServer } from './loopback.ts'
import { createService } from './mcp-service.mjs'
import { temporaryFolder } from './temporary.ts'

const SERVICE = fileURLToPath(new URL('mcp-service.mjs', import.meta.url))

type Intercept = (message: Json, response: ServerResponse) => unknown

/** The settings of a stdio service. `options` are those of `mcp-service.mjs`. */
export const stdioService = (options = {}, settings = {}, transport = {}) => ({
  transport: { type: 'stdio', command: process.execPath, args: [SERVICE, JSON.stringify(options)], ...transport },
  ...settings,
})

export function isRunning(pid: number) {
  try {
    process.kill(pid, 0)
    // An orphan that nobody has reaped yet is not running.
    return !existsSync('/proc/self') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

/** A file in which services note their processes. */
export function processLog() {
  const pidFile = join(temporaryFolder(), 'pids')
  const started = () => (existsSync(pidFile) ? readFileSync(pidFile, 'utf8').trim().split('\n').map(Number) : [])
  return { pidFile, started, running: () => started().filter(isRunning) }
}

/**
 * The service over Streamable HTTP at `/mcp` and the older SSE at `/sse`. `restart` forgets every session.
 * `intercept(message, response)`, once set, may answer a POST instead, and returns something if it did.
 */
export async function httpService({ token, ...options }: JsonObject = {}) {
  const service = {
    ...createService(options),
    sessions: new Map(),
    handshakes: 0,
    dropsCalls: false,
    intercept: undefined as Intercept | undefined,
  }
  const event = (message: unknown) => `data: ${JSON.stringify(message)}\n\n`
  const serve = async (request: IncomingMessage, response: ServerResponse) => {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://localhost')
    if (token && request.headers.authorization !== `Bearer ${token}`) {
      return response.writeHead(401).end(`bad token ${request.headers.authorization?.slice(7)}`)
    }
    let id = request.headers['mcp-session-id'] ?? searchParams.get('session')
    if (pathname === '/sse') {
      if (request.method !== 'GET') return response.writeHead(405).end()
      id = randomUUID()
      service.sessions.set(id, response.writeHead(200, { 'content-type': 'text/event-stream' }))
      return response.write(`event: endpoint\ndata: /messages?session=${id}\n\n`)
    }
    if (request.method !== 'POST') return response.writeHead(405).end()
    const message: Json = await json(request)
    if (message.method === 'initialize') service.handshakes++
    if (message.method === 'initialize' && !id) {
      id = randomUUID()
      service.sessions.set(id, undefined)
    }
    if (!service.sessions.has(id)) return response.writeHead(404).end()
    if (service.intercept?.(message, response)) return
    const stream = service.sessions.get(id)
    if (stream) response.writeHead(202).end()
    const reply = await service.answer(message, (notice: unknown) => stream?.write(event(notice)))
    if (stream) return reply && stream.write(event(reply))
    if (service.dropsCalls && message.method === 'tools/call') return response.destroy()
    response.writeHead(reply ? 200 : 202, { 'content-type': 'application/json', 'mcp-session-id': String(id) })
    response.end(reply && JSON.stringify(reply))
  }
  const { url } = await loopbackServer(serve)
  const restart = () => {
    for (const stream of service.sessions.values()) stream?.end()
    service.sessions.clear()
  }
  return Object.assign(service, { url, restart, serve })
}
