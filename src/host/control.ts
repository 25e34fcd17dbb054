import { Hono } from 'hono'
import { toFailure } from '../core/failure.ts'
import { folders } from '../core/home.ts'
import { port, type Scope } from '../core/scope.ts'
import { maskedJson } from '../core/secrets.ts'
import { bearerToken, isSameSecret } from '../core/server.ts'
import { panelAccess } from '../doors/panel/access.ts'
import { customTools } from '../extensions/custom/custom-tools.ts'
import { upstreamServices } from '../extensions/upstream/services.ts'
import { qqAccount } from '../qq/account.ts'
import { pipeline } from '../runtime/pipeline.ts'
import type { Accounts } from './accounts.ts'
import { readHostAddress } from './address.ts'
import { type OwnerOptions, ownerCaller, ownerService } from './owner.ts'
import type { ControlReply } from './remote.ts'

type ControlRequest = OwnerOptions & { name: string; args: unknown; unpacked: string }

/** Moves the host onto an unpacked backup, and says where the replaced files went. */
export const homeRestorer = port<(unpacked: string) => Promise<string>>('home restorer')

/** What `baibao mcp`, `call`, `doctor`, `login` and `restore` ask of the running host. */
export function controlRoutes(root: Scope, accounts: Accounts, token: string): Hono {
  const accountFor = ({ account }: ControlRequest) => accounts.find(account || undefined)
  const operations: Record<string, (request: ControlRequest, signal: AbortSignal) => unknown> = {
    hello: () => 'baibao',
    list: (request) => ownerService(accountFor(request), request).list(),
    call: (request, signal) => ownerService(accountFor(request), request).call(request.name, request.args, signal),
    async run(request, signal) {
      // A tool file may have been saved so recently that the watcher has not seen it yet.
      await root.use(customTools).refresh()
      return accountFor(request).use(pipeline).run(request.name, request.args, ownerCaller('cli', request), signal)
    },
    login: () => root.use(panelAccess).loginLink(readHostAddress(root.use(folders).home)?.url ?? ''),
    services: () => accounts.find().use(upstreamServices).list(),
    restore: ({ unpacked }) => root.use(homeRestorer)(unpacked),
    health: () =>
      (accounts.isSimulated ? [] : accounts.active).map((account) => {
        const { connection, problem } = account.use(qqAccount)
        return { protocol: connection.protocol.label, problem }
      }),
  }

  const routes = new Hono()
  routes.use(async (context, next) =>
    isSameSecret(bearerToken(context.req.raw), token) ? next() : context.body(null, 401),
  )
  for (const [name, operate] of Object.entries(operations)) {
    routes.post(`/${name}`, async ({ req, body }) => {
      let reply: ControlReply
      try {
        reply = { value: (await operate(await req.json(), req.raw.signal)) ?? null }
      } catch (error) {
        const { kind, message, hint } = toFailure(error)
        reply = { failure: { kind, message, hint } }
      }
      return body(maskedJson(reply), 200, { 'content-type': 'application/json' })
    })
  }
  return routes
}
