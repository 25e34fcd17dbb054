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

/** What a host keeps while it closes and reopens on restored data: the home's lock, its port and its address file. */
export class Premises {
  readonly controlToken = newToken()
  readonly #scope: Scope
  readonly #home: string
  readonly #unfinished = new Set<ServerResponse>()
  #listener: RequestListener | undefined
  #url: string | undefined

  /** They are given up when `scope` closes. */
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
      // A restore is answered by the host that it closes.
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
