import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { openHome } from './home.ts'

export const BAIBAO = fileURLToPath(new URL('../../dist/baibao.js', import.meta.url))

/** The built host in a process of its own, between a simulator and a scripted model in this one. */
export async function startBuiltHost({ env, ...options }) {
  const { sim, model, home, close } = await openHome(options)
  const child = spawn(process.execPath, [BAIBAO, 'start', '--home', home], {
    stdio: ['ignore', 'pipe', 'ignore'],
    env: { ...process.env, ...env },
  })
  await once(child.stdout, 'data')
  while (sim.connections === 0) await sleep(20)
  async function stop() {
    child.kill()
    await once(child, 'close')
    await close()
  }
  return { sim, model, home, pid: child.pid, stop }
}

export function nextMessage(sim) {
  return new Promise((resolve) => {
    const stop = sim.onSent.on(() => resolve(stop()))
  })
}
