import { configuration } from '../core/config.ts'
import { logger } from '../core/log.ts'
import type { Scope } from '../core/scope.ts'
import { listToolFiles } from '../extensions/custom/folder.ts'
import { registry } from '../runtime/registry.ts'

// A home with no tool file and no service loads none of their code.

const WATCH_DELAY_MS = 200

const customToolsOf = async (root: Scope) =>
  root.use((await import('../extensions/custom/custom-tools.ts')).customTools)
const servicesOf = async (root: Scope) =>
  root.use((await import('../extensions/upstream/services.ts')).upstreamServices)

/** Loads the operator's tool files, and makes external services known without starting any. */
export async function addExtensions(root: Scope): Promise<void> {
  root.use(registry).reloaders.add(async () => {
    const tools = await customToolsOf(root)
    await tools.refresh({ everything: true })
    return tools.summary()
  })
  if (root.use(configuration).written('mcp')) await servicesOf(root)
  if (listToolFiles(root).length > 0) await (await customToolsOf(root)).refresh()
}

/** For the host: tool files go live as they are saved, and services stay connected. */
export async function keepExtensionsLive(root: Scope): Promise<void> {
  const services = await servicesOf(root)
  services.keepConnected()
  await (await customToolsOf(root)).watch()
}

/** For `baibao mcp`, which must answer its client first. */
export function watchToolsSoon(root: Scope): void {
  const watch = async () => (await customToolsOf(root)).watch()
  const warn = (error: unknown) => root.use(logger).warn('无法监视 data/tools，修改后需要重启', error)
  const timer = setTimeout(() => watch().catch(warn), WATCH_DELAY_MS)
  root.onClose(() => clearTimeout(timer))
}
