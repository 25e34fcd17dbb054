import { defineFeature } from '../../runtime/feature.ts'

export default defineFeature({
  start: { account: async (account) => (await import('./chat.ts')).joinChat(account) },
  doctor: async () => (await import('./doctor.ts')).checkBinding,
  routes: async () => (await import('./routes.ts')).bindingRoutes,
})
