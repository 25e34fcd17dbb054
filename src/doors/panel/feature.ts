import { defineFeature } from '../../runtime/feature.ts'
import { panelSettings } from './settings.ts'

export default defineFeature({
  settings: panelSettings,
  routes: async () => (await import('./routes/index.ts')).panelRoutes,
})
