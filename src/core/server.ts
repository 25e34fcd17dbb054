import { createHash, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import type { Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { codeOf, Failure, messageOf } from './failure.ts'

const LISTEN_ERRORS: Record<string, string> = {
  EADDRINUSE: '端口已被占用',
  EACCES: '系统不允许使用这个端口',
  EADDRNOTAVAIL: '它不是本机网卡上的地址（云服务器的公网地址通常不是，要写 0.0.0.0）',
}

/** Starts listening and returns the port. `setting` names what to change if that fails. */
export async function listen(server: Server, host: string, port: number, setting: string): Promise<number> {
  try {
    await once(server.listen(port, host), 'listening')
    return (server.address() as AddressInfo).port
  } catch (cause) {
    const why = LISTEN_ERRORS[codeOf(cause) ?? ''] ?? messageOf(cause)
    throw new Failure('config', `无法监听 ${host}:${port}：${why}`, { hint: `修改 config.yaml 里 ${setting}`, cause })
  }
}

/** Splits `127.0.0.1:8080` or `[::1]:8080`. */
export function splitAddress(address: string): [host: string, port: number] {
  const colon = address.lastIndexOf(':')
  return [address.slice(0, colon).replace(/[[\]]/g, ''), Number(address.slice(colon + 1))]
}

export function closeServer(server: Server): Promise<void> {
  return new Promise((resolve) => {
    server.close(() => resolve())
    server.closeAllConnections()
  })
}

/** Compares in constant time, whatever the lengths. */
export function isSameSecret(given: string, expected: string): boolean {
  const digest = (text: string) => createHash('sha256').update(text).digest()
  return timingSafeEqual(digest(given), digest(expected))
}

/** Empty when the request carries none. */
export function bearerToken(request: Request): string {
  return /^Bearer +(.+)$/i.exec(request.headers.get('authorization') ?? '')?.[1] ?? ''
}
