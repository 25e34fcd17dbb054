import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import type { ClientOptions, Transport } from '@modelcontextprotocol/client'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { expect, onTestFinished } from 'vitest'
import type { OneBotPlayer } from '../../src/qq/simulator/onebot/player.ts'
import type { JsonObject } from './json.ts'
import { temporaryFolder } from './temporary.ts'

/** The built program: run `npm run build` before a test that uses this file. */
export const BAIBAO = fileURLToPath(new URL('../../dist/baibao.js', import.meta.url))

const NO_DNS = new URL('no-dns.mjs', import.meta.url).href

interface Place {
  home?: string
  env?: Record<string, string>
}

/** Variables that point both channels at a simulator, so that no default address is ever dialled. */
export const environmentFor = (sim: OneBotPlayer) => ({
  ONEBOT_HTTP_URL: sim.httpUrl,
  ONEBOT_WS_URL: sim.wsUrl,
  ONEBOT_ACCESS_TOKEN: sim.token,
})

const environment = (home: Place['home'], env: Place['env']) => ({
  ...(process.env as Record<string, string>),
  BAIBAO_HOME: home ?? temporaryFolder(),
  ...env,
})

export function spawnBaibao(args: string[], { home, env }: Place = {}) {
  const child = spawn(process.execPath, ['--import', NO_DNS, BAIBAO, ...args], { env: environment(home, env) })
  const running = { child, stdout: '', stderr: '', exited: once(child, 'close').then(([code]) => code) }
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      running[stream] += text
    })
  }
  onTestFinished(async () => {
    child.kill('SIGKILL')
    await running.exited
  })
  return running
}

/** Runs a command to its end. */
export async function baibao(args: string[], { input = '', ...options }: Place & { input?: string } = {}) {
  const running = spawnBaibao(args, options)
  running.child.stdin.on('error', () => {}).end(input)
  const code = await running.exited
  return { code, stdout: running.stdout, stderr: running.stderr }
}

/** `baibao start`, once it has printed its address. Give the home a config with `panel: { port: 0 }`. */
export async function spawnHost(home: string, env?: Place['env']) {
  const running = spawnBaibao(['start'], { home, env })
  await expect.poll(() => running.stdout + running.stderr, { timeout: 40_000 }).toMatch(/http:\/\/\S+\/mcp/)
  return Object.assign(running, { url: /http:\/\/[\d.:]+/.exec(running.stdout)?.[0] })
}

async function connect(transport: Transport, options?: ClientOptions) {
  const client = new Client({ name: 'test', version: '1' }, options)
  await client.connect(transport)
  onTestFinished(() => client.close())
  return Object.assign(client, {
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    async text(name: string, args: JsonObject = {}) {
      const [first] = (await client.callTool({ name, arguments: args })).content
      return first?.type === 'text' ? first.text : undefined
    },
  })
}

/** The official client on `baibao mcp`. */
export function stdioClient(args: string[] = [], { home, env, ...options }: Place & ClientOptions = {}) {
  const parameters = { command: process.execPath, args: [BAIBAO, 'mcp', ...args], env: environment(home, env) }
  return connect(new StdioClientTransport({ ...parameters, stderr: 'ignore' }), options)
}

/** The official client on a host's `/mcp`. */
export function httpClient(url: string, token: string, options?: ClientOptions) {
  const requestInit = { headers: { authorization: `Bearer ${token}` } }
  return connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }), options)
}
