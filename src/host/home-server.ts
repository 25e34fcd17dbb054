import { randomBytes } from 'node:crypto'
import { rmSync } from 'node:fs'
import { createServer, type RequestListener, type ServerResponse } from 'node:http'
import type { Disposer, Scope } from '../core/scope.ts'
import { registerSecret } from '../core/secrets.ts'
import { closeServer, listen } from '../core/server.ts'
import { writePrivateFile } from '../core/text-file.ts'
import { addressFile, type HostAddress } from './address.ts'
import { lockHome } from './lock.ts'

export const newToken = () => randomBytes(24).toString('base64url')

/** Holds the home's lock, the HTTP port and the address file. It stays open while a restore restarts the host. */
export class HomeServer {
  readonly controlToken = newToken()
  readonly #scope: Scope
  readonly #home: string
  readonly #unfinished = new Set<ServerResponse>()
  #listener: RequestListener | undefined
  #url: string | undefined

  /** All three are released when `scope` closes. */
  constructor(scope: Scope, home: string) {
    this.#scope = scope
    this.#home = home
    scope.onClose(lockHome(home))
    registerSecret(this.controlToken)
  }

  /** Hands requests to `listener` until the disposer runs, which cuts off those still unfinished. */
  serve(listener: RequestListener): Disposer {
    this.#listener = listener
    return () => {
      this.#listener = undefined
      for (const response of this.#unfinished) response.destroy()
    }
  }

  /** Starts listening, unless it already is, and returns the address. */
  async open(host: string, port: number): Promise<string> {
    if (this.#url) return this.#url
    const server = createServer((request, response) => {
      if (!this.#listener) return void response.writeHead(503, { 'retry-after': '1' }).end()
      // A restore closes the host while its own request is open, so that one must not be cut off.
      if (request.url !== '/control/restore') this.#unfinished.add(response)
      response.once('close', () => this.#unfinished.delete(response))
      this.#listener(request, response)
    })
    this.#scope.onClose(() => closeServer(server))
    const boundPort = await listen(server, host, port, 'panel 的 host 或 port')
    const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host
    this.#url = `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${boundPort}`

    const address: HostAddress = { pid: process.pid, home: this.#home, url: this.#url, token: this.controlToken }
    writePrivateFile(addressFile(this.#home), JSON.stringify(address))
    this.#scope.onClose(() => rmSync(addressFile(this.#home), { force: true }))
    return this.#url
  }
}
