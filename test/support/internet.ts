import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { onTestFinished } from 'vitest'
import type { Scope } from '../../src/core/scope.ts'
import { sockets, systemSockets } from '../../src/net/sockets.ts'
import { portOf } from './loopback.ts'

interface Internet {
  names?: Record<string, string[] | (() => string[] | Promise<string[]>)>
  routes?: Record<string, { port: number }>
  own?: string[]
}

/**
 * Stands in for the Internet, so that nothing but the test's own loopback servers is ever dialled.
 * `names` maps a host to its addresses (or to a function giving them); `routes` maps an address or host to a server.
 */
export function stubInternet(scope: Scope, { names = {}, routes = {}, own = [] }: Internet = {}) {
  const dialled: string[] = []
  const fail = (code: string) => Promise.reject(Object.assign(new Error(code), { code }))
  scope.provide(sockets, {
    ownAddresses: () => own,
    async resolve(host) {
      const known = names[host]
      return typeof known === 'function' ? known() : (known ?? fail('ENOTFOUND'))
    },
    connect({ host, port, addresses }, signal) {
      const target = addresses?.[0] ?? host
      dialled.push(`${target}:${port}`)
      const server = routes[`${target}:${port}`] ?? routes[target]
      return server ? systemSockets.connect({ host: '127.0.0.1', port: server.port }, signal) : fail('ECONNREFUSED')
    },
  })
  return { dialled, names, routes }
}

/** A SOCKS5 proxy that leads to one loopback server, whatever it is asked for. `targets` holds what was asked. */
export async function socksProxy({ port }: { port: number }) {
  const targets: Buffer[] = []
  const server = createServer(async (client) => {
    client.on('error', () => {})
    await once(client, 'data')
    client.write(Buffer.of(5, 0))
    targets.push((await once(client, 'data'))[0].subarray(4))
    client.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0))
    client.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(client)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close())
  return { port: portOf(server), targets }
}
