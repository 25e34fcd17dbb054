import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { testHost } from '../support/app.ts'
import { BAIBAO, environmentFor } from '../support/cli.ts'
import { testSimulator } from '../support/simulator.ts'
import { temporaryFolder } from '../support/temporary.ts'

const CLIENT = fileURLToPath(new URL('client.py', import.meta.url))
const TOKEN = 'desktop-token'
const stdio = (home, env?) => ({ command: process.execPath, args: [BAIBAO, 'mcp', '--home', home], env })
const host = () =>
  testHost({ config: { groups: { 300001: {} }, mcp_tokens: [{ name: 'a', token: TOKEN, role: 'admin' }] } })

const WAYS = {
  'stdio alone': () => testSimulator().then((sim) => ({ sim, way: stdio(temporaryFolder(), environmentFor(sim)) })),
  'stdio and a host': () => host().then(({ sim, home }) => ({ sim, way: stdio(home) })),
  HTTP: () => host().then(({ sim, url }) => ({ sim, way: { url: `${url}/mcp`, token: TOKEN } })),
}

test.each(Object.keys(WAYS))('the Python client cancels a wait, and is woken from another, over %s', async (name) => {
  const { sim, way } = await WAYS[name]()
  const python = spawn(process.env.PYTHON ?? 'python3', [CLIENT, JSON.stringify(way)], {
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  onTestFinished(() => void python.kill())
  let seen: unknown
  for await (const line of createInterface({ input: python.stdout })) {
    if (line !== 'waiting') seen = JSON.parse(line)
    else for (const message of ['早', '三点开会']) sim.say({ userId: 20003, groupId: 300001, message })
  }
  expect(seen).toEqual({
    was_cancelled: true,
    instructions: expect.stringContaining('get_new_messages'),
    messages: expect.stringMatching(/^[^早]*三点开会\ncursor: \S+$/),
    chats: expect.stringContaining('300001\t测试一群\t2'),
  })
})
