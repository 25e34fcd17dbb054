import { auditRoutes } from './audit.ts'
import { checkRoutes } from './checks.ts'
import { configRoutes } from './config.ts'
import { customToolRoutes } from './custom-tools.ts'
import { graphRoutes } from './graph.ts'
import { memoryRoutes } from './memories.ts'
import { overviewRoutes } from './overview.ts'
import { permissionRoutes } from './permissions.ts'
import { personaRoutes } from './personas.ts'
import { playgroundRoutes } from './playground.ts'
import { serviceRoutes } from './services.ts'
import { shelfRoutes } from './shelves.ts'
import { statusRoutes } from './status.ts'
import { switchRoutes } from './switches.ts'
import { toolRoutes } from './tools.ts'
import { workRoutes } from './work.ts'

/** Every operation, by method and path under `/api`. */
export const ROUTES = {
  ...statusRoutes,
  ...configRoutes,
  ...checkRoutes,
  ...playgroundRoutes,
  ...toolRoutes,
  ...switchRoutes,
  ...permissionRoutes,
  ...overviewRoutes,
  ...auditRoutes,
  ...memoryRoutes,
  ...graphRoutes,
  ...personaRoutes,
  ...shelfRoutes,
  ...customToolRoutes,
  ...serviceRoutes,
  ...workRoutes,
}

export type Routes = typeof ROUTES
