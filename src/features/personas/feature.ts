import { defineFeature } from '../../runtime/feature.ts'
import { personaSettings } from './settings.ts'

export default defineFeature({
  settings: personaSettings,
  start: {
    host: async (root) => root.use((await import('./personas.ts')).personas).watch(),
    account: async (account) => (await import('./chat.ts')).joinChat(account),
  },
  async playground(account) {
    const { Personas, personas } = await import('./personas.ts')
    await account.provide(personas, new Personas(account)).watch()
  },
  routes: async () => (await import('./routes.ts')).personaRoutes,
  doctor: async () => (await import('./doctor.ts')).checkPersonas,
})
