import * as z from 'zod'
import { configFile } from '../../core/config-file.ts'
import type { Scope } from '../../core/scope.ts'
import { qqNumber } from '../../core/settings.ts'
import { route } from '../../runtime/panel/route.ts'
import { ROLES } from '../../runtime/roles.ts'
import { importServices } from './import.ts'
import { upstreamServices } from './services.ts'
import { upstreamSettings } from './settings.ts'

/** Saved, so that it outlasts a restart. Returns whether it changed. */
function switchService(root: Scope, name: string, enabled: boolean): boolean {
  const file = root.use(configFile)
  const isChanged = file.config.read(upstreamSettings).mcp[name]?.enabled === !enabled
  if (isChanged) file.save([{ path: ['mcp', name, 'enabled'], value: enabled }])
  return isChanged
}

/** External MCP services. Adding, changing and removing one are edits to the config. */
export const serviceRoutes = {
  'GET /services': route({}, (_input, { root }) => root.use(upstreamServices).list()),

  'POST /services/reconnect': route({ name: z.string() }, ({ name }, { root }) => {
    const services = root.use(upstreamServices)
    return switchService(root, name, true) ? services.connect(name) : services.reconnect(name)
  }),

  'POST /services/disconnect': route({ name: z.string() }, ({ name }, { root }) => {
    switchService(root, name, false)
    return root.use(upstreamServices).disconnect(name)
  }),

  'POST /services/import': route(
    { json: z.string().max(1_000_000), role: z.enum(ROLES).optional(), groups: z.array(qqNumber).optional() },
    ({ json, ...access }, { root }) => importServices(root.use(configFile), json, access),
  ),
}
