import { defineFeature } from '../../runtime/feature.ts'

export default defineFeature({
  start: {
    host: async (root) => (await import('./watch.ts')).watchDocuments(root),
    account: async (account) => (await import('./turn-note.ts')).offerDocumentsToTurns(account),
  },
  playground: async (...given) => (await import('./playground.ts')).borrowDocuments(...given),
  routes: async () => (await import('./routes.ts')).documentRoutes,
  doctor: async () => (await import('./doctor.ts')).checkDocuments,
})
