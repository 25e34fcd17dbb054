import { upstreamServices } from '../../src/extensions/upstream/services.ts'
import type { AppOptions } from './app.ts'
import { testApp } from './app.ts'
import { httpService } from './extensions.ts'
import type { JsonObject } from './json.ts'

/** The application with these external services. */
export async function withServices(
  mcp: JsonObject,
  { open = testApp, ...options }: AppOptions & { open?: typeof testApp } = {},
) {
  const app = await open({ config: { mcp }, ...options })
  const services = app.root.use(upstreamServices)
  const status = (name = 'notes') => services.list().find((service) => service.name === name)
  return {
    ...app,
    services,
    status,
    json: async (...call: Parameters<typeof app.run>) => JSON.parse(String(await app.run(...call))),
  }
}

/** The same with one, `notes`, which is an `httpService`. */
export async function overHttp(options = {}, settings = {}, path = '/mcp') {
  const service = await httpService(options)
  const transport = { type: 'http', url: service.url + path }
  return { service, ...(await withServices({ notes: { transport, ...settings } })) }
}
