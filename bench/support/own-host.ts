import { setTimeout as sleep } from 'node:timers/promises'
import { createLogger, logger } from '../../src/core/log.ts'
import { scanCatalog } from '../../src/host/catalog/scan.ts'
import { startHost } from '../../src/host/host.ts'

/** A silent host in this process, once it has reached the simulator. It ends with `root`. */
export async function startOwnHost(root, home, sim) {
  root.provide(
    logger,
    createLogger(() => {}),
  )
  const { url, accounts } = await startHost(root, home, await scanCatalog())
  while (sim.connections === 0) await sleep(10)
  return { url, account: accounts.find() }
}
