import { once } from 'node:events'
import type { IncomingMessage } from 'node:http'
import { request as httpRequest } from 'node:http'
import { text as readText } from 'node:stream/consumers'
import { WebSocket } from 'ws'
import type { OneBotPlayer } from '../../src/qq/simulator/onebot/player.ts'
import type { Json, JsonObject } from './json.ts'

/** Keys whose values the recordings invent, or that differ between runs. Only their types are compared. */
const VARYING = new Set(
  `time join_time last_sent_time upload_time modify_time app_version cookies url path action_img_url uid random
  faceText download_times file_size size file_name base64 request_id flag`.split(/\s+/),
)
/** Keys under which the simulator hands out ids of its own. Later requests use those. */
const ID_KEYS = new Set(['message_id', 'real_id', 'res_id', 'forward_id', 'file_id', 'folder_id', 'folder', 'flag'])

interface Address {
  url: URL
  headers: Record<string, string>
}

type Change = (leaf: Json, key: string, parent: JsonObject) => unknown

function addressOf(sim: OneBotPlayer, { name, transport, request: { path, auth } }: Json): Address {
  const token = auth.endsWith('wrong') ? 'wrong' : sim.token
  const usesHttpPort = name.includes('sent_to_') ? transport === 'ws' : transport === 'http'
  const url = new URL(path, (usesHttpPort ? sim.httpUrl : sim.wsUrl).replace(/^\w+/, transport))
  if (auth.startsWith('query')) url.searchParams.set('access_token', token)
  const spellings: Record<string, string> = { bearer: `Bearer ${token}`, bare: token }
  const authorization = spellings[auth.split('-')[0]]
  return { url, headers: authorization ? { authorization } : {} }
}

function parsed(body: string) {
  try {
    return JSON.parse(body)
  } catch {
    return body
  }
}

async function overHttp({ url, headers }: Address, { method, content_type }: Json, body?: string) {
  const length = { 'content-length': Buffer.byteLength(body ?? '') }
  const request = httpRequest(url, {
    method,
    headers: { ...headers, ...length, ...(content_type && { 'content-type': content_type }) },
  })
  try {
    const [response] = await once(request.on('error', () => {}).end(body), 'response')
    return {
      status: response.statusCode,
      content_type: response.headers['content-type'],
      body: parsed(await readText(response)),
    }
  } catch {
    return { status: null, body: null, error: 'connection reset' }
  }
}

/** With a body, makes one call. With `meanwhile`, reports what follows it. Otherwise, reports how connecting went. */
async function overWebSocket({ url, headers }: Address, body?: string, meanwhile?: () => unknown) {
  const socket = new WebSocket(url, { headers }).on('error', () => {})
  const frames: JsonObject[] = []
  const ending = { close_code: null }
  socket.on('message', (frame) => frames.push(JSON.parse(String(frame))))
  socket.on('close', (code, reason) => Object.assign(ending, { close_code: code, close_reason: String(reason) }))
  const closed = new Promise((resolve) => socket.once('close', resolve))
  const refusal = await new Promise<IncomingMessage | undefined>((resolve) => {
    socket.once('open', () => resolve(undefined)).once('unexpected-response', (_request, response) => resolve(response))
  })
  if (refusal) return { status: refusal.statusCode, body: parsed(await readText(refusal)) }

  // The pong comes after everything that the server had to say.
  const settle = () => Promise.race([new Promise((resolve) => socket.once('pong', resolve).ping()), closed])
  try {
    await settle()
    if (body === undefined && !meanwhile) return { status: 101, ...ending, frames }
    frames.length = 0
    if (meanwhile) {
      await Promise.all([meanwhile(), closed])
      return { ...ending, frames }
    }
    socket.send(body ?? '')
    await settle()
    const reply = frames.find((frame) => !frame.post_type)
    return reply ? { ...ending, body: reply } : { ...ending, body: null, error: 'no reply within 4 s' }
  } finally {
    socket.terminate()
  }
}

/** Sends a recorded request to the simulator, and writes down its answer as the recordings do. */
export function replay(sim: OneBotPlayer, line: Json, ids: Ids) {
  const given = ids.translate(line.request.body)
  const body = typeof given === 'object' ? JSON.stringify(given).replace('<3 MiB of x>', 'x'.repeat(3 << 20)) : given
  if (line.transport === 'http') return overHttp(addressOf(sim, line), line.request, body)
  return overWebSocket(addressOf(sim, line), body, line.name === 'ws.server_shutdown' ? () => sim.close() : undefined)
}

/** Recorded ids, and the simulator's ids for the same things. */
export class Ids extends Map<string, string> {
  learn(recorded: Json, actual: Json, key = '') {
    if (typeof recorded === 'object' && recorded && actual) {
      for (const name of Object.keys(recorded)) this.learn(recorded[name], actual[name], name)
    } else if (ID_KEYS.has(key) && recorded && actual) this.set(String(recorded), String(actual))
  }

  translate(value: Json) {
    return mapLeaves(value, (leaf) => {
      const id = this.get(String(leaf))
      return id === undefined ? leaf : typeof leaf === 'number' ? Number(id) : id
    })
  }
}

function mapLeaves(value: Json, change: Change, key = '', parent = {}): Json {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change))
  if (typeof value !== 'object' || !value) return change(value, key, parent)
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mapLeaves(item, change, name, value)]))
}

/** Exact values, but for those that cannot be. */
export const comparable = (value: Json) =>
  mapLeaves(value, (leaf, key, parent) => {
    const varies =
      VARYING.has(key) ||
      (ID_KEYS.has(key) && parent.post_type && parent.raw_message === '') ||
      (key === 'echo' && /^[a-z0-9]{8,}$/.test(leaf)) ||
      (key === 'id' && 'busid' in parent)
    if (varies) return `<${typeof leaf}>`
    if (typeof leaf !== 'string') return leaf
    // The fields inside these CQ codes, and NapCat's forward card, are not modelled one by one.
    if (/^\[CQ:(image|record|file|forward),|\[CQ:face,id=14,raw|com\.tencent\.multimsg/.test(leaf))
      return leaf.replace(/,.*/s, '')
    return leaf.replace(' (invented)', '').replace(/\n +at .*/s, '')
  })
