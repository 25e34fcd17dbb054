import { defineFeature } from '../../runtime/feature.ts'

export default defineFeature({
  routes: async () => (await import('./routes.ts')).bindingRoutes,
})
