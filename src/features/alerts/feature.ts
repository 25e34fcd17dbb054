import { defineFeature } from '../../runtime/feature.ts'
import { alertSettings } from './settings.ts'

export default defineFeature({
  settings: alertSettings,
  start: {
    host: async (root) => (await import('./incidents.ts')).watchHost(root),
    account: async (account) => (await import('./incidents.ts')).watchAccount(account),
  },
})
