// The peer for start-up and calls over WebSocket: the same MCP SDK as baibao, with no tools, validation or policy.
import { Server } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { forward } from './forward.js'

serveStdio(() => {
  const server = new Server({ name: 'forwarder', version: '1' }, { capabilities: { tools: {} } })
  server.setRequestHandler('tools/call', ({ params }) => forward(params))
  return server
})
process.stdin.on('end', () => process.exit())
