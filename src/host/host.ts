import { existsSync } from 'node:fs'
import type { RequestListener } from 'node:http'
import { getRequestListener, type HttpBindings } from '@hono/node-server'
import { getConnInfo } from '@hono/node-server/conninfo'
import { Hono } from 'hono'
import { configuration } from '../core/config.ts'
import { configFile } from '../core/config-file.ts'
import { requireWritable } from '../core/file-access.ts'
import { folders } from '../core/home.ts'
import { logger } from '../core/log.ts'
import type { Scope } from '../core/scope.ts'
import { watchFile } from '../core/watch.ts'
import { mcpEndpoint } from '../doors/mcp/http.ts'
import { panelSettings } from '../doors/panel/settings.ts'
import { unknownToolNames } from '../runtime/config-names.ts'
import type { Catalog } from '../runtime/registry.ts'
import { registry } from '../runtime/registry.ts'
import { database } from '../store/database.ts'
import { Accounts } from './accounts.ts'
import { controlRoutes } from './control.ts'
import { startFeatures } from './features.ts'
import { openHome } from './home.ts'
import { HomeServer, newToken } from './home-server.ts'
import { sameOrigin } from './same-origin.ts'

export interface Host {
  root: Scope
  accounts: Accounts
  url: string
}

/** Starts the host in `root`. Closing that scope stops it, also after a failed start. */
export async function startHost(
  root: Scope,
  home: string,
  catalog: Catalog,
  server = new HomeServer(root, home),
): Promise<Host> {
  await openHome(root, home, catalog)
  requireWritable(root.use(folders).databaseFile)
  // Opened now so that it closes last, and so that a file we cannot use stops the start.
  root.use(database)
  const config = root.use(configuration)
  if (!config.read(panelSettings).panel.token)
    root.use(configFile).save([{ path: ['panel', 'token'], value: newToken() }])

  const accounts = new Accounts(root)
  await startFeatures(root, 'host')
  await accounts.settle()
  root.onClose(
    config.changed.on(() => accounts.settle().catch((error) => root.use(logger).error('有账号没能启动', error))),
  )
  await watchConfig(root)

  root.onClose(server.serve(requestListener(root, accounts, server.controlToken)))
  const { host, port } = config.read(panelSettings).panel
  return { root, accounts, url: await server.open(host, port) }
}

function requestListener(root: Scope, accounts: Accounts, controlToken: string): RequestListener {
  const config = root.use(configuration)
  const mcp = mcpEndpoint(root, (selfId) => accounts.find(selfId))
  let panel: Promise<Hono> | undefined
  const app = new Hono<{ Bindings: HttpBindings }>()
    .use(sameOrigin(config))
    .all('/mcp', (context) => mcp(context.req.raw, getConnInfo(context).remote.address ?? ''))
    .route('/control', controlRoutes(root, accounts, controlToken))
    .all('*', async ({ req, env }) => {
      // Loaded on the first visit, so that a host that nobody looks at stays small.
      panel ??= import('./panel.ts').then(({ openPanel }) =>
        openPanel(root, accounts, env.incoming.socket.localPort ?? 0),
      )
      return (await panel).fetch(req.raw, env)
    })
    .onError((error, { text }) => {
      root.use(logger).error('处理 HTTP 请求时出错', error)
      return text('baibao 内部出错，详情见日志', 500)
    })
  return getRequestListener(app.fetch, { overrideGlobalObjects: false })
}

async function watchConfig(root: Scope): Promise<void> {
  const file = root.use(configFile)
  const log = root.use(logger)
  const reload = () => {
    // Some editors delete the file while saving it. That must not be read as an empty configuration.
    if (!existsSync(file.path)) return
    try {
      const { revision } = file
      file.reload()
      if (file.revision !== revision) log.info('config.yaml 的修改已生效')
    } catch (error) {
      log.error('config.yaml 的修改没有生效，仍按之前的配置运行', error)
    }
  }
  const warnOfMisspellings = () => {
    for (const problem of unknownToolNames(file.config, root.use(registry))) log.warn(`config.yaml 的 ${problem}`)
  }
  warnOfMisspellings()
  root.onClose(file.config.changed.on(warnOfMisspellings))
  await watchFile(root, file.path, reload)
}
