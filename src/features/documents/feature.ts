import { defineFeature } from '../../runtime/feature.ts'

export default defineFeature({
  start: {
    host: async (root) => root.use((await import('./catalogue.ts')).catalogue).watch(),
    account: async (account) => (await import('./turn-note.ts')).offerDocumentsToTurns(account),
  },
  doctor: async () => (await import('./doctor.ts')).checkDocuments,
})
