import { defineFeature } from '../../runtime/feature.ts'
import { scheduleSettings } from './settings.ts'

export default defineFeature({
  settings: scheduleSettings,
  start: { background: async (account) => (await import('./scheduler.ts')).runScheduler(account) },
  routes: async () => (await import('./routes.ts')).reminderRoutes,
})
