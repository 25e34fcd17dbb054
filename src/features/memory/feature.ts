import { defineFeature } from '../../runtime/feature.ts'
import { memorySettings } from './settings.ts'

export default defineFeature({
  settings: memorySettings,
  start: {
    account: async (account) => (await import('./recall.ts')).recallIntoTurns(account),
  },
  routes: async () => (await import('./routes.ts')).memoryRoutes,
})
