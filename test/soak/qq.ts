import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { pipeline } from 'node:stream'
import { WebSocket, WebSocketServer } from 'ws'
import { startSimulator } from '../../src/qq/simulator/simulator.ts'
import { startLine } from './line.ts'

export const GROUPS = Array.from({ length: 200 }, (_, index) => 400_001 + index)
export const MEMBERS = Array.from({ length: 40 }, (_, index) => 50_001 + index)

/**
 * What differs between the protocols. `failedSend` and `tooFast` are the codes for a send that did not get through and
 * for a rate limit. `isReady` says whether a frame shows that events will now come.
 */
export const PROTOCOLS = {
  onebot: {
    entry: (address) => ({ ws_url: `ws://${address}`, timeout_ms: 2000 }),
    sends: ['send_group_msg', 'send_private_msg'],
    failedSend: 1200,
    tooFast: 1200,
  },
  milky: {
    entry: (address) => ({ url: `http://${address}`, timeout_ms: 2000 }),
    sends: ['send_group_message', 'send_private_message'],
    failedSend: -500,
    tooFast: -500,
  },
  qq_official: {
    entry: (address, sim) => ({ ...sim.config.qq_official[0], api_url: `http://${address}`, timeout_ms: 2000 }),
    sends: ['POST messages'],
    failedSend: 304080,
    tooFast: 100017,
    isReady: (frame) => /"t":"(READY|RESUMED)"/.test(frame),
  },
}

/**
 * The simulator, behind a server on which the soak can add events and learn how far the host has read. Its history lacks
 * most of the flood, and the host must not take that for recalls.
 */
export async function startQq(protocol) {
  const { entry, isReady, ...traits } = PROTOCOLS[protocol]
  const sim = await startSimulator({ qq: protocol, heartbeatMs: 1000, switches: { hears: 'all', proactive: true } })
  for (const id of GROUPS) {
    sim.world.addGroup({ id, name: `群${id}`, botRole: 'admin' })
    for (const userId of MEMBERS) sim.world.addMember(id, { userId, nickname: `群友${userId}` })
  }

  let current: { host: WebSocket; inner: WebSocket } | undefined
  const server = createServer((call, answer) => {
    const { method, headers } = call
    const passed = request(sim.httpUrl + call.url, { method, headers }, (reply) => {
      answer.writeHead(reply.statusCode, reply.headers)
      pipeline(reply, answer, () => {})
    })
    call.pipe(passed.on('error', () => answer.destroy()))
  })
  new WebSocketServer({ server }).on('connection', (host, { url }) => {
    const inner = new WebSocket(sim.wsUrl ?? sim.httpUrl.replace('http', 'ws') + url)
    const opened = new Promise((resolve) => inner.once('open', resolve))
    const begin = () => {
      current = { host, inner }
    }
    host.on('message', (frame) => opened.then(() => inner.send(frame, { binary: false })))
    inner.on('message', (frame) => {
      host.send(frame, { binary: false })
      if (current?.host !== host && isReady?.(frame)) begin()
    })
    host.on('close', () => opened.then(() => inner.close()))
    inner.on('close', () => host.close())
    for (const socket of [host, inner]) socket.on('error', () => {})
    if (!isReady) void opened.then(begin)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const line = await startLine(server.address().port)
  const address = `127.0.0.1:${line.port}`
  // The official API tells the host where its gateway is.
  if (sim.platform) sim.platform.origin = `http://${address}`

  return {
    ...traits,
    sim,
    line,
    config: { [protocol]: [entry(address, sim)] },
    get isConnected() {
      return current?.host.readyState === WebSocket.OPEN
    },
    /** Sends OneBot's events, or has them said. True if they were received: the host answered two later pings in a row. */
    async deliver(events) {
      const { host, inner } = current
      for (const event of events) {
        if (protocol === 'onebot') host.send(JSON.stringify(event))
        else sim.say({ groupId: event.group_id, userId: event.user_id, message: event.message })
      }
      return (await answersPing(inner)) && (await answersPing(host)) && answersPing(host)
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
