import { defineFeature } from '../../runtime/feature.ts'
import { scheduleSettings } from './settings.ts'

export default defineFeature({
  settings: scheduleSettings,
  routes: async () => (await import('./routes.ts')).reminderRoutes,
})
