import { once } from 'node:events'
import { onTestFinished } from 'vitest'
import { WebSocket } from 'ws'
import type { OneBotPlayer } from '../../src/qq/simulator/onebot/player.ts'
import { type PlayedProtocol, type SimulatorOptions, startSimulator } from '../../src/qq/simulator/simulator.ts'
import type { Json } from './json.ts'

/** A simulator with a token, closed when the test ends. */
export async function testSimulator<Key extends PlayedProtocol = 'onebot'>(options?: SimulatorOptions<Key>) {
  const simulator = await startSimulator({ token: 'simulator-test-token', ...options } as SimulatorOptions<Key>)
  onTestFinished(() => simulator.close())
  return simulator
}

/** One action over plain HTTP, without baibao's client. Returns the response. */
export function postAction(simulator: OneBotPlayer, action: string, params = {}) {
  return fetch(`${simulator.httpUrl}/${action}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${simulator.token}`, 'content-type': 'application/json' },
    body: JSON.stringify(params),
  })
}

/** The same, returning the whole reply. */
export async function rawCall(simulator: OneBotPlayer, action: string, params = {}) {
  return (await postAction(simulator, action, params)).json()
}

/** A plain WebSocket that keeps what it hears. */
export async function rawSocket(simulator: OneBotPlayer, path = '/') {
  const socket = new WebSocket(simulator.wsUrl + path, { headers: { authorization: `Bearer ${simulator.token}` } })
  const frames: Json[] = []
  socket.on('message', (frame) => frames.push(JSON.parse(String(frame))))
  const closed = new Promise((resolve) => socket.once('close', resolve))
  await once(socket, 'open')
  onTestFinished(() => socket.terminate())
  /** The frames that have arrived since the last call, once all that was already under way is in. */
  const drain = async () => {
    socket.ping()
    await Promise.race([once(socket, 'pong'), closed])
    return frames.splice(0)
  }
  return { socket, frames, closed, drain }
}
