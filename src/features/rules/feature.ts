import { defineFeature } from '../../runtime/feature.ts'

export default defineFeature({
  start: {
    account: async (account) => (await import('./chat.ts')).joinChat(account),
    background: async (account) => (await import('./watch.ts')).watchForRules(account),
  },
  routes: async () => (await import('./routes.ts')).ruleRoutes,
})
