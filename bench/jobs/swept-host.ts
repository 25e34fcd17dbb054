import { fork } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { SILENCE } from '../../src/doors/chat/turn/prompt.ts'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { driveStdio } from '../support/stdio-driver.ts'
import { GROUP, OWNER } from './community.ts'

export const BAIBAO = fileURLToPath(new URL('../../dist/baibao.js', import.meta.url))

/** Without the developer's own QQ connection and proxy. */
export function forgetEnvironment() {
  for (const name of Object.keys(process.env)) {
    if (/^(ONEBOT_|BAIBAO_|(https?|all|no)_proxy$)/i.test(name)) delete process.env[name]
  }
}

/** The built host in a process of its own. Each door makes one call, and resolves to `{ text, ms, cpu, block }`. */
export async function startSweptHost({ sim, model, home }) {
  const child = fork(BAIBAO, ['start', '--home', home], {
    execArgv: ['--import', new URL('probe.mjs', import.meta.url).href],
    stdio: ['ignore', 'pipe', 'ignore', 'ipc'],
  })
  await once(child.stdout, 'data')
  while (sim.connections === 0) await sleep(20)
  const mcp = await driveStdio([process.execPath, BAIBAO, 'mcp', '--home', home])

  async function probe() {
    child.send('read')
    return (await once(child, 'message'))[0]
  }
  async function stopwatch({ withLeadIn = false } = {}) {
    const before = await probe()
    const started = performance.now()
    return async (text) => {
      const ms = performance.now() - started
      const { cpu, block } = await probe()
      return { text, ms, cpu: cpu - before.cpu, block: Math.max(block, withLeadIn ? before.block : 0) }
    }
  }

  return {
    async mcp(name, args) {
      const stop = await stopwatch()
      const { content } = await mcp.request('tools/call', { name, arguments: args })
      return stop(content[0].text)
    },
    /** From the model's call until its next request, which carries the result. The block covers the turn from its start. */
    async chat(name, args) {
      await probe()
      return new Promise((resolve) => {
        let stop
        model.script(
          async () => {
            stop = await stopwatch({ withLeadIn: true })
            return { name: 'call_tool', arguments: { name, arguments: args } }
          },
          async ({ messages }) => {
            resolve(await stop(messages.findLast(({ role }) => role === 'tool')?.text ?? ''))
            return SILENCE
          },
        )
        sim.say({ groupId: GROUP, userId: OWNER, message: [atSegment(sim.selfId), textSegment(' 嗯')] })
      })
    },
    async close() {
      await mcp.close()
      child.kill()
      await once(child, 'close')
    },
  }
}
