import { defineFeature } from '../../runtime/feature.ts'
import { serviceSettings } from './settings.ts'

export default defineFeature({
  settings: serviceSettings,
  doctor: async () => (await import('./doctor.ts')).checkLookups,
})
