import { defineFeature } from '../../runtime/feature.ts'
import { WEB_PRESETS, webSettings } from './settings.ts'

export default defineFeature({
  settings: webSettings,
  providers: WEB_PRESETS,
  doctor: async () => (await import('./doctor.ts')).checkWeb,
})
