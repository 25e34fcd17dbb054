import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { startSimulator } from '../../src/qq/simulator/simulator.ts'
import { startModelServer } from '../../test/support/model-server.ts'

/** The simulator, the model server and a home that points at them. `configure` may add to its settings. */
export async function openHome({ owner, groups, simulator = {}, configure = (settings, _sim) => settings }) {
  const [sim, model] = await Promise.all([
    startSimulator({ token: 'benchmark-token', ...simulator }),
    startModelServer(),
  ])
  const home = mkdtempSync(join(tmpdir(), 'baibao-bench-'))
  const settings = {
    owners: [sim.writtenId(owner)],
    ...sim.config,
    panel: { port: 0 },
    models: model.settings(),
    groups: Object.fromEntries(groups.map((id) => [sim.writtenId(id), {}])),
    // The deliberate pauses.
    chat: { burst_ms: 0 },
    sending: { chat_interval_ms: 0, account_interval_ms: 0 },
  }
  writeFileSync(join(home, 'config.yaml'), JSON.stringify(configure(settings, sim)))
  async function close() {
    model.close()
    await sim.close()
    rmSync(home, { recursive: true })
  }
  return { sim, model, home, close }
}
