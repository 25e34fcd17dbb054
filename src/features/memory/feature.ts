import { keepEmbedded } from '../../retrieval/meaning.ts'
import { defineFeature } from '../../runtime/feature.ts'
import { memorySettings } from './settings.ts'

export default defineFeature({
  settings: memorySettings,
  start: {
    host: (root) => keepEmbedded(root, async () => (await import('./corpus.ts')).memoryCorpus(root)),
    account: async (account) => (await import('./recall.ts')).recallIntoTurns(account),
  },
  routes: async () => (await import('./routes.ts')).memoryRoutes,
})
