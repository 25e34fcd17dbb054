import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { resolve } from 'node:path'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'

// npm run bench -- astrbot --astrbot path/to/bin/astrbot [--headline]
// AstrBot calls outside addresses and listens on every interface, so the comparison gets a network namespace of its own.

const COMPARE = fileURLToPath(new URL('../astrbot/compare.ts', import.meta.url))
const ISOLATED = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh']

export default async function run({ astrbot, headline }) {
  if (!astrbot) {
    console.log('\nThe suite "astrbot" needs --astrbot, the path of an installed `astrbot` program.')
    return []
  }
  const command = [process.execPath, '--import', 'tsx', COMPARE, resolve(astrbot), headline ? 'headline' : 'all']
  const child = spawn('unshare', [...ISOLATED, ...command], { stdio: ['ignore', 'pipe', 'inherit'] })
  const [figures, [status]] = await Promise.all([text(child.stdout), once(child, 'close')])
  assert.equal(status, 0, 'The comparison failed. It needs Linux, `unshare`, `ip` and the right to make a namespace.')
  return JSON.parse(figures)
}
