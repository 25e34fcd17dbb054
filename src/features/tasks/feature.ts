import { defineFeature } from '../../runtime/feature.ts'
import { featureCapabilities } from '../../runtime/policy.ts'
import { SANDBOX_CAPABILITY, sandboxChoice } from './sandbox/choice.ts'
import { taskSettings } from './settings.ts'

export default defineFeature({
  settings: taskSettings,
  start: {
    home: (root) => root.use(featureCapabilities).set(SANDBOX_CAPABILITY, () => root.use(sandboxChoice)),
    background: async (account) => (await import('./queue.ts')).runTasks(account),
  },
  routes: async () => (await import('./routes.ts')).taskRoutes,
  doctor: async () => (await import('./doctor.ts')).checkSandbox,
})
