import { execFile } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { startSimulator } from '../src/qq/simulator/simulator.ts'

const CONFIG = `owners: [20001] # A comment.
admins:
  - 20002
groups:
  300001: { persona: "default" }
`

const SESSION = [
  {
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'build', version: '1' } },
  },
  { method: 'notifications/initialized' },
  { id: 2, method: 'tools/list' },
  { id: 3, method: 'tools/call', params: { name: 'get_status', arguments: {} } },
  { id: 4, method: 'tools/call', params: { name: 'get_group_member_list', arguments: { group_id: 300001 } } },
]

/** Plays a `call` and a short MCP session against the simulator, and keeps the bytecode of what ran. See `src/cli/chunks.ts`. */
export async function saveBytecode(): Promise<void> {
  const simulator = await startSimulator({})
  const home = mkdtempSync(join(tmpdir(), 'baibao-build-'))
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('ONEBOT_'))
  const run = (transport: string, ...args: string[]) => {
    const env = {
      ...Object.fromEntries(inherited),
      BAIBAO_SAVE_BYTECODE: '1',
      ONEBOT_HTTP_URL: simulator.httpUrl,
      ONEBOT_WS_URL: simulator.wsUrl,
      ONEBOT_TRANSPORT: transport,
    }
    return promisify(execFile)(process.execPath, ['dist/baibao.js', ...args, '--home', home], { env })
  }
  try {
    writeFileSync(join(home, 'config.yaml'), CONFIG)
    // Each run starts from the last one's bytecode and adds its own.
    await run('ws', 'call', 'get_group_info', '--json', '{"group_id":300001}')
    for (const [tools, transport] of [
      ['compact', 'ws'],
      ['onebot', 'http'],
    ] as const) {
      const running = run(transport, 'mcp', '--tools', tools)
      running.child.stdin?.end(SESSION.map((message) => JSON.stringify({ jsonrpc: '2.0', ...message })).join('\n'))
      await running
    }
  } finally {
    await simulator.close()
    rmSync(home, { recursive: true })
  }
}
