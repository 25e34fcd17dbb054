import { once } from 'node:events'
import type { RequestListener } from 'node:http'
import { createServer } from 'node:http'
import type { AddressInfo, Server } from 'node:net'
import { onTestFinished } from 'vitest'

export const portOf = (server: Server) => (server.address() as AddressInfo).port

/** An HTTP server on a free loopback port, closed when the test ends. */
export async function loopbackServer(handler?: RequestListener) {
  const server = createServer(handler).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const close = () => {
    server.closeAllConnections()
    server.close()
  }
  onTestFinished(close)
  const port = portOf(server)
  return { server, port, url: `http://127.0.0.1:${port}`, close }
}

/** A loopback port that this test held a moment ago and nothing listens on. */
export async function freePort() {
  const { server, port, close } = await loopbackServer()
  close()
  await once(server, 'close')
  return port
}
