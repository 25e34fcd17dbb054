import { defineFeature } from '../../runtime/feature.ts'
import { tokenCallers } from '../../runtime/standing-rights.ts'
import { mcpSettings } from './settings.ts'

export default defineFeature({
  settings: mcpSettings,
  start: {
    home: (root) =>
      root.provide(tokenCallers, async (name) => (await import('./token-caller.ts')).callerNamed(root, name)),
  },
  doctor: async () => (await import('./doctor.ts')).checkMcp,
})
