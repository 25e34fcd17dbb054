import { once } from 'node:events'
import { WebSocket, WebSocketServer } from 'ws'
import { startSimulator } from '../../src/qq/simulator/simulator.ts'
import { startLine } from './line.ts'

export const GROUPS = Array.from({ length: 200 }, (_, index) => 400_001 + index)
export const MEMBERS = Array.from({ length: 40 }, (_, index) => 50_001 + index)

/** The simulator, behind a socket on which the soak can add events and learn how far the host has read. */
export async function startQq() {
  const sim = await startSimulator({ heartbeatMs: 1000 })
  for (const id of GROUPS) {
    sim.world.addGroup({ id, name: `群${id}`, botRole: 'admin' })
    for (const userId of MEMBERS) sim.world.addMember(id, { userId, nickname: `群友${userId}` })
  }

  let current: WebSocket | undefined
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 })
  server.on('connection', (host) => {
    const inner = new WebSocket(sim.wsUrl)
    const opened = new Promise((resolve) => inner.once('open', resolve))
    host.on('message', (frame) => opened.then(() => inner.send(frame, { binary: false })))
    inner.on('message', (frame) => host.send(frame, { binary: false }))
    host.on('close', () => opened.then(() => inner.close()))
    for (const socket of [host, inner]) socket.on('error', () => {})
    current = host
  })
  await once(server, 'listening')
  const line = await startLine(server.address().port)

  return {
    sim,
    line,
    get isConnected() {
      return current?.readyState === WebSocket.OPEN
    },
    /** Sends events once. True if they were received: the host answered two pings in a row, sent after them. */
    async deliver(events) {
      const socket = current
      for (const event of events) socket.send(JSON.stringify(event))
      return (await answersPing(socket)) && answersPing(socket)
    },
    async close() {
      line.stop()
      server.close()
      await sim.close()
    },
  }
}

function answersPing(socket) {
  if (socket.readyState !== WebSocket.OPEN) return false
  return new Promise((resolve) => {
    const onClose = () => resolve(false)
    socket.once('close', onClose).once('pong', () => {
      socket.off('close', onClose)
      resolve(true)
    })
    socket.ping()
  })
}
