import { defineFeature } from '../../runtime/feature.ts'
import { mcpSettings } from './settings.ts'

export default defineFeature({
  settings: mcpSettings,
  doctor: async () => (await import('./doctor.ts')).checkMcp,
})
