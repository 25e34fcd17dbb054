// The peer for calls over HTTP: a forwarder with no MCP library.
import { createInterface } from 'node:readline'
import { forward } from './forward.js'

const methods = {
  initialize: () => ({
    protocolVersion: '2024-11-05',
    capabilities: { tools: {} },
    serverInfo: { name: 'forwarder', version: '1' },
  }),
  'tools/call': forward,
}

createInterface({ input: process.stdin })
  .on('line', async (line) => {
    const { id, method, params } = JSON.parse(line)
    if (id !== undefined)
      process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, result: await methods[method](params) })}\n`)
  })
  .on('close', () => process.exit())
