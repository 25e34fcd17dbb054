import { configuration } from '../../core/config.ts'
import { Failure } from '../../core/failure.ts'
import { Scope, sharedService } from '../../core/scope.ts'
import { modelHttp } from '../../llm/http.ts'
import { sockets, systemSockets } from '../../net/sockets.ts'
import { provideModelFetch } from '../model-fetch.ts'

/** The `host:port` of each running simulator, which serves the files that a job posts. */
export const simulatorHosts = sharedService('simulator hosts', () => new Set<string>())

const offline = () => new Failure('connect', '现在不能联网')

/** Lets a home reach its models and its simulators, and nothing else: not QQ's web pages, nor a proxy. */
export function keepOffline(root: Scope): void {
  const online = new Scope()
  root.onClose(() => online.close())
  online.provide(configuration, root.use(configuration))
  provideModelFetch(online)
  root.provide(modelHttp, online.use(modelHttp))
  root.provide(sockets, {
    ownAddresses: systemSockets.ownAddresses,
    resolve: () => Promise.reject(offline()),
    connect: (to, signal) =>
      root.use(simulatorHosts).has(`${to.host}:${to.port}`)
        ? systemSockets.connect(to, signal)
        : Promise.reject(offline()),
  })
}
