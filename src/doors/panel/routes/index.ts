import { customToolRoutes } from '../../../extensions/custom/routes.ts'
import { serviceRoutes } from '../../../extensions/upstream/routes.ts'
import { graphRoutes } from '../../../features/graph/routes.ts'
import { memoryRoutes } from '../../../features/memory/routes.ts'
import { personaRoutes } from '../../../features/personas/routes.ts'
import { workRoutes } from '../../../features/tasks/routes.ts'
import { auditRoutes } from './audit.ts'
import { checkRoutes } from './checks.ts'
import { configRoutes } from './config.ts'
import { overviewRoutes } from './overview.ts'
import { permissionRoutes } from './permissions.ts'
import { playgroundRoutes } from './playground.ts'
import { shelfRoutes } from './shelves.ts'
import { statusRoutes } from './status.ts'
import { switchRoutes } from './switches.ts'
import { toolRoutes } from './tools.ts'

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
