import { configuration } from '../../core/config.ts'
import type { Scope } from '../../core/scope.ts'
import { defineFeature } from '../../runtime/feature.ts'
import { upstreamSettings } from './settings.ts'

export default defineFeature({
  settings: upstreamSettings,
  start: {
    // The services become known here, and none is started.
    home: (root) => root.use(configuration).written('mcp') && servicesOf(root),
    host: async (root) => (await servicesOf(root)).keepConnected(),
  },
  routes: async () => (await import('./routes.ts')).serviceRoutes,
  doctor: async () => (await import('./doctor.ts')).checkServices,
})

const servicesOf = async (root: Scope) => root.use((await import('./services.ts')).upstreamServices)
