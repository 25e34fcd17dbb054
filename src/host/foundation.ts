import { auditSettings } from '../audit/settings.ts'
import { folders } from '../core/home.ts'
import { coreSettings } from '../core/settings.ts'
import { historySettings } from '../history/settings.ts'
import { modelSettingsWith } from '../llm/settings.ts'
import { mediaSettings } from '../media/settings.ts'
import { networkSettings } from '../net/settings.ts'
import { sendingSettings } from '../qq/outbox/settings.ts'
import { PROTOCOLS } from '../qq/protocols.ts'
import { keepEmbedded } from '../retrieval/meaning.ts'
import { isServed } from '../runtime/admission.ts'
import { defineFeature } from '../runtime/feature.ts'
import { policySettings } from '../runtime/settings.ts'
import { provideModelFetch } from './model-fetch.ts'

// The layers that features stand on. They cannot import `defineFeature`, so they are declared here.

export const core = defineFeature({
  settings: coreSettings,
  start: {
    async host(root) {
      const { clearAbandoned } = await import('./backup/workspace.ts')
      clearAbandoned(root.use(folders).home)
      const { checkpointInBackground } = await import('../store/checkpoints.ts')
      checkpointInBackground(root)
    },
  },
  doctor: async () => (await import('./doctor/config.ts')).checkConfig,
})

export const qq = defineFeature({
  settings: [...PROTOCOLS.map(({ settings }) => settings), sendingSettings],
  doctor: async () => (await import('./doctor/qq.ts')).checkConnections,
})

export const models = defineFeature({
  settings: (features) => modelSettingsWith(features.flatMap(({ providers }) => providers ?? [])),
  start: { home: provideModelFetch },
  doctor: async () => (await import('./doctor/models.ts')).checkModels,
})

export const history = defineFeature({
  settings: historySettings,
  start: {
    host: (root) => keepEmbedded(root, async () => (await import('../history/corpus.ts')).messageCorpus(root)),
    record: async (account) => (await import('../history/listen.ts')).recordHistory(account, isServed),
  },
})

export const toolSearch = defineFeature({
  start: {
    host: (root) =>
      keepEmbedded(root, async () => root.use((await import('../runtime/search/by-meaning.ts')).toolTexts).corpus),
  },
})

export const provenance = defineFeature({
  start: {
    async record(account) {
      const [{ erasure }, { overflow }] = await Promise.all([
        import('../store/erasure.ts'),
        import('../runtime/overflow.ts'),
      ])
      account.onClose(account.use(erasure).erased.on((gone) => account.find(overflow)?.erase(gone)))
    },
  },
})

export const policy = defineFeature({ settings: policySettings })

export const network = defineFeature({
  settings: networkSettings,
  doctor: async () => (await import('./doctor/network.ts')).checkNetwork,
})

export const media = defineFeature({
  settings: mediaSettings,
  start: { account: async (account) => account.use((await import('../media/cache.ts')).mediaCache).sweep() },
  doctor: async () => (await import('./doctor/media.ts')).checkMedia,
})

export const audit = defineFeature({ settings: auditSettings })
