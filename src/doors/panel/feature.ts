import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { folders } from '../../core/home.ts'
import { defineFeature } from '../../runtime/feature.ts'
import { panelSettings } from './settings.ts'

export default defineFeature({
  settings: panelSettings,
  // A host that was killed during a replay has left real words there, which no erasure would reach.
  start: { host: (root) => rmSync(join(root.use(folders).data, 'playground'), { recursive: true, force: true }) },
  routes: async () => (await import('./routes/index.ts')).panelRoutes,
})
