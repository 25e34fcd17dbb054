import { relative } from 'node:path'
import type { Scope } from '../../core/scope.ts'
import { watchFolder } from '../../core/watch.ts'
import { defineFeature } from '../../runtime/feature.ts'
import { registry } from '../../runtime/registry.ts'
import { listToolFiles, toolsFolder } from './folder.ts'
import { customToolSettings } from './settings.ts'

export default defineFeature({
  settings: customToolSettings,
  start: {
    home: addCustomTools,
    host: watchTools,
  },
  routes: async () => (await import('./routes.ts')).customToolRoutes,
  doctor: async () => (await import('./doctor.ts')).checkCustomTools,
})

const customToolsOf = async (root: Scope) => root.use((await import('./custom-tools.ts')).customTools)

/** A home with no tool file loads none of this folder's code. */
async function addCustomTools(root: Scope): Promise<void> {
  root.use(registry).reloaders.add(async () => {
    const tools = await customToolsOf(root)
    await tools.refresh({ everything: true })
    return tools.summary()
  })
  if (hasTools(root)) await (await customToolsOf(root)).refresh()
}

/** Also true of a file that was loaded and has since been deleted. */
const hasTools = (root: Scope) =>
  listToolFiles(root).length > 0 || root.use(registry).entries.some(({ source }) => source === 'custom')

/** Keeps the registry in line with `data/tools` from now on. */
export async function watchTools(root: Scope): Promise<void> {
  const folder = toolsFolder(root)
  const ignored = (path: string) => /(^|[\\/])(node_modules|\.git)([\\/]|$)/.test(relative(folder, path))
  const refresh = async () => (await customToolsOf(root)).refresh()
  await watchFolder(root, folder, refresh, { ignored, hasty: true })
  if (hasTools(root)) await refresh()
}
