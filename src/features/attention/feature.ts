import { defineFeature } from '../../runtime/feature.ts'

export default defineFeature({
  start: { account: async (account) => (await import('./chat.ts')).joinChat(account) },
})
