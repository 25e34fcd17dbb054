import { fork } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { SILENCE } from '../../src/doors/chat/turn/prompt.ts'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { BAIBAO, nextMessage } from '../support/built-host.ts'
import { driveStdio } from '../support/stdio-driver.ts'
import { GROUP, OWNER } from './community.ts'

export const PANEL_TOKEN = 'the-benchmark-panel-token'
const WINDING_UP_MS = 5
const SUMMARY = '【A】提议周六晚上七点去吃火锅，【B】觉得人均三百太贵，最后定在周日中午。'.repeat(8)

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
  const { url } = JSON.parse(readFileSync(`${home}/data/host.json`, 'utf8'))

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
  async function timed(work) {
    const stop = await stopwatch()
    return stop(await work())
  }

  /** The requests of a turn get these answers in order. Any other request is for a summary. */
  const answers = []
  model.otherwise = (request) => {
    model.requests.length = 0
    return request.tools.length > 0 ? (answers.shift()?.(request) ?? SILENCE) : SUMMARY
  }
  /** Has the model end the turn at its next request, and resolves to what `read` makes of that request. */
  async function lastRequest(read, answer = SILENCE) {
    const result = await new Promise((resolve) =>
      answers.push(async (request) => {
        resolve(await read(request))
        return answer
      }),
    )
    // Winding the turn up would otherwise be charged to the next call.
    return sleep(WINDING_UP_MS, result)
  }
  const address = (words) =>
    sim.say({ groupId: GROUP, userId: OWNER, message: [atSegment(sim.selfId), textSegment(` ${words}`)] })

  async function api(path, body?) {
    const reply = await fetch(`${url}/api${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${PANEL_TOKEN}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    })
    const { code, message, data } = await reply.json()
    if (code !== 0) throw new Error(`${path}: ${message}`)
    return data
  }

  return {
    timed,
    api,
    address,
    mcp: (name, args) =>
      timed(async () => (await mcp.request('tools/call', { name, arguments: args })).content[0].text),
    panel: (name, args) => timed(async () => (await api('/tools/test', { toolName: name, arguments: args })).result),
    /** From the model's call until its next request, which carries the result. The block covers the turn from its start. */
    async chat(name, args) {
      await probe()
      let stop
      answers.push(async () => {
        stop = await stopwatch({ withLeadIn: true })
        return { name: 'call_tool', arguments: { name, arguments: args } }
      })
      address('嗯')
      return lastRequest(({ messages }) => stop(messages.findLast(({ role }) => role === 'tool')?.text ?? ''))
    },
    /** One of the panel's own routes. With a body it is a POST. */
    route: (path, body?) => timed(async () => JSON.stringify(await api(path, body))),
    /** From a `#` command until its reply. */
    command: (message, userId = OWNER) =>
      timed(async () => {
        sim.say({ groupId: GROUP, userId, message })
        await nextMessage(sim)
        const { text, segments } = sim.sent.at(-1)
        return text || JSON.stringify(sim.world.messages.forwards.get(segments[0].data.id) ?? segments)
      }),
    /** From `start` until the model is asked. The text is that request. */
    async turn(start) {
      const stop = await stopwatch()
      return (await Promise.all([lastRequest(({ raw }) => stop(raw), '好的'), start()]))[0]
    },
    async close() {
      await mcp.close()
      child.kill()
      await once(child, 'close')
    },
  }
}
