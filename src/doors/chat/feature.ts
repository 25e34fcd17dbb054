import { conversationSettings } from '../../conversation/settings.ts'
import { defineFeature } from '../../runtime/feature.ts'

export default defineFeature({
  settings: conversationSettings,
  start: {
    door: async (account) => (await import('./door.ts')).openChatDoor(account),
  },
})
