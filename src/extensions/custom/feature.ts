import { logger } from '../../core/log.ts'
import type { Scope } from '../../core/scope.ts'
import { defineFeature } from '../../runtime/feature.ts'
import { registry } from '../../runtime/registry.ts'
import { listToolFiles } from './folder.ts'
import { customToolSettings } from './settings.ts'

export default defineFeature({
  settings: customToolSettings,
  start: {
    home: addCustomTools,
    host: async (root) => (await customToolsOf(root)).watch(),
  },
  routes: async () => (await import('./routes.ts')).customToolRoutes,
  doctor: async () => (await import('./doctor.ts')).checkCustomTools,
})

const WATCH_DELAY_MS = 200

const customToolsOf = async (root: Scope) => root.use((await import('./custom-tools.ts')).customTools)

/** A home with no tool file loads none of this folder's code. */
async function addCustomTools(root: Scope): Promise<void> {
  root.use(registry).reloaders.add(async () => {
    const tools = await customToolsOf(root)
    await tools.refresh({ everything: true })
    return tools.summary()
  })
  if (listToolFiles(root).length > 0) await (await customToolsOf(root)).refresh()
}

/** For `baibao mcp`, which must answer its client first. */
export function watchToolsSoon(root: Scope): void {
  const watch = async () => (await customToolsOf(root)).watch()
  const warn = (error: unknown) => root.use(logger).warn('无法监视 data/tools，修改后需要重启', error)
  const timer = setTimeout(() => watch().catch(warn), WATCH_DELAY_MS)
  root.onClose(() => clearTimeout(timer))
}
