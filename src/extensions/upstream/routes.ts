import * as z from 'zod'
import { configFile } from '../../core/config-file.ts'
import { qqNumber } from '../../core/settings.ts'
import { route } from '../../runtime/panel/route.ts'
import { ROLES } from '../../runtime/roles.ts'
import { importServices } from './import.ts'
import { upstreamServices } from './services.ts'

/** External MCP services. Adding, changing and removing one are edits to the config. */
export const serviceRoutes = {
  'GET /services': route({}, (_input, { root }) => root.use(upstreamServices).list()),

  'POST /services/reconnect': route({ name: z.string() }, ({ name }, { root }) =>
    root.use(upstreamServices).reconnect(name),
  ),

  'POST /services/disconnect': route({ name: z.string() }, ({ name }, { root }) =>
    root.use(upstreamServices).disconnect(name),
  ),

  'POST /services/import': route(
    { json: z.string().max(1_000_000), role: z.enum(ROLES).optional(), groups: z.array(qqNumber).optional() },
    ({ json, ...access }, { root }) => importServices(root.use(configFile), json, access),
  ),
}
