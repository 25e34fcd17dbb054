import { auditRoutes } from './audit.ts'
import { checkRoutes } from './checks.ts'
import { configRoutes } from './config.ts'
import { overviewRoutes } from './overview.ts'
import { peopleRoutes } from './people.ts'
import { permissionRoutes } from './permissions.ts'
import { playgroundRoutes } from './playground.ts'
import { statusRoutes } from './status.ts'
import { switchRoutes } from './switches.ts'
import { toolRoutes } from './tools.ts'

/** The operations that belong to no one feature. */
export const panelRoutes = {
  ...statusRoutes,
  ...configRoutes,
  ...checkRoutes,
  ...playgroundRoutes,
  ...toolRoutes,
  ...switchRoutes,
  ...peopleRoutes,
  ...permissionRoutes,
  ...overviewRoutes,
  ...auditRoutes,
}
