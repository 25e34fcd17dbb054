import { defineFeature } from '../../runtime/feature.ts'
import { turnSettings } from './settings.ts'

export default defineFeature({
  settings: turnSettings,
  start: {
    async account(account) {
      const [{ recordTurns }, { tellOwnersOfFailures }] = await Promise.all([
        import('./recorder.ts'),
        import('./owners.ts'),
      ])
      recordTurns(account)
      tellOwnersOfFailures(account)
    },
  },
  routes: async () => (await import('./routes.ts')).turnRoutes,
})
