import { defineFeature } from '../../runtime/feature.ts'
import { imagingSettings } from './settings.ts'

export default defineFeature({
  settings: imagingSettings,
})
