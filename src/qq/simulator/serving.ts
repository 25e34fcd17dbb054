import { once } from 'node:events'
import type { IncomingMessage, Server, ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { Failure, messageOf } from '../../core/failure.ts'
import { MEDIA_PATH, type Media } from './media.ts'

export const JSON_TYPE = 'application/json; charset=utf-8'

const LOOPBACK = '127.0.0.1'
const EXPIRED_LINK = { retcode: -5503007, retmsg: 'download url has expired' }

/** Returns `host:port`. Port 0 takes a free one. */
export async function listen(server: Server, port = 0): Promise<string> {
  try {
    await once(server.listen(port, LOOPBACK), 'listening')
  } catch (cause) {
    throw new Failure('config', `模拟器无法监听端口 ${port}：${messageOf(cause)}`, { hint: '换一个空闲的端口', cause })
  }
  return `${LOOPBACK}:${(server.address() as AddressInfo).port}`
}

/** Resolves once its WebSockets, which are the caller's to end, have gone too. */
export function stopServing(server: Server): Promise<unknown> {
  const closed = new Promise((resolve) => server.close(resolve))
  server.closeAllConnections()
  return closed
}

/** Not `new URL`, which throws on some paths and reads `//name` as a host. */
export function targetOf({ url = '/' }: IncomingMessage): { path: string; query: URLSearchParams } {
  const [path = '/', ...query] = url.split('?')
  return { path, query: new URLSearchParams(query.join('?')) }
}

export function respond(response: ServerResponse, status: number, body: string | Buffer, type = JSON_TYPE): undefined {
  response.writeHead(status, { 'content-type': type, 'content-length': Buffer.byteLength(body) }).end(body)
}

/** Hands on the whole body, or resets the connection of one that is larger than that many bytes. */
export function readBody(request: IncomingMessage, largest: number, take: (text: string) => void): void {
  const chunks: Buffer[] = []
  let size = 0
  request.on('data', (chunk: Buffer) => {
    size += chunk.length
    if (size > largest) request.socket.resetAndDestroy()
    else chunks.push(chunk)
  })
  request.on('end', () => size <= largest && take(Buffer.concat(chunks).toString()))
}

/** Answers as QQ's media servers would. False if the request is not for them. */
export function serveMedia(media: Media, request: IncomingMessage, response: ServerResponse): boolean {
  const { path, query } = targetOf(request)
  if (!path.startsWith(MEDIA_PATH)) return false
  const bytes = media.download(query)
  if (bytes) respond(response, 200, bytes, 'application/octet-stream')
  else respond(response, 400, JSON.stringify(EXPIRED_LINK))
  return true
}
