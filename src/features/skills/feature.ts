import { defineFeature } from '../../runtime/feature.ts'
import { finders } from '../../runtime/search/finders.ts'

export default defineFeature({
  start: {
    home: (root) => root.use(finders).add(async (...search) => (await import('./offer.ts')).findSkills(...search)),
    host: async (root) => root.use((await import('./skills.ts')).skills).watch(),
    account: async (account) => (await import('./chat.ts')).joinChat(account),
  },
  routes: async () => (await import('./routes.ts')).skillRoutes,
  doctor: async () => (await import('./doctor.ts')).checkSkills,
})
