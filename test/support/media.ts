import { spawnSync } from 'node:child_process'
import type { IncomingHttpHeaders } from 'node:http'
import type { FormatEnum } from 'sharp'
import sharp from 'sharp'
import { expect } from 'vitest'
import { history } from '../../src/history/history.ts'
import { wavOf } from '../../src/media/audio.ts'
import { hasChineseFont } from '../../src/media/draw.ts'
import type { OneBotPlayer } from '../../src/qq/simulator/onebot/player.ts'
import type { Speech } from '../../src/qq/simulator/speech.ts'
import type { AppOptions } from './app.ts'
import { testApp, testHost } from './app.ts'
import { loopbackServer } from './loopback.ts'
import { present } from './present.ts'
import type { Files } from './temporary.ts'

export const DIALECTS = ['snowluma', 'napcat', 'llonebot', 'lagrange', 'go-cqhttp']

export function installed(isThere: boolean, what: string) {
  if (!isThere) console.warn(`Tests that need ${what} are skipped: it is not installed.`)
  return isThere
}

export const hasFfmpeg = () => installed(spawnSync('ffmpeg', ['-version']).status === 0, 'ffmpeg')
export const hasFont = async () => installed(await hasChineseFont(), 'a Chinese font')

export const picture = (format: keyof FormatEnum = 'png', { width = 40, height = 30, background = 'red' } = {}) =>
  sharp({ create: { width, height, channels: 3, background } })
    .toFormat(format)
    .toBuffer()

export async function animation(side = 40, colours = ['red', 'lime', 'blue']) {
  const frames = colours.map((background) => picture('png', { width: side, height: side, background }))
  return sharp(await Promise.all(frames), { join: { animated: true } })
    .gif()
    .toBuffer()
}

/** One second of 440 Hz, as WAV. */
export function tone(rate = 24_000) {
  const samples = Int16Array.from({ length: rate }, (_, index) => 12_000 * Math.sin((2 * Math.PI * 440 * index) / rate))
  return wavOf({ samples: new Uint8Array(samples.buffer), rate })
}

export const inline = (bytes: Uint8Array | string) => `base64://${Buffer.from(bytes).toString('base64')}`
export const carrying = (type: string, bytes: Uint8Array | string, data = {}) => ({
  type,
  data: { file: inline(bytes), ...data },
})

/** Serves `files` (path to bytes) as `text/plain`, whatever they are. `hits` lists the requests. */
export async function fileServer(files: Files) {
  const hits: { url: string; headers: IncomingHttpHeaders }[] = []
  const server = await loopbackServer(({ url = '', headers }, response) => {
    hits.push({ url, headers })
    const body = files[decodeURIComponent(url)]
    response.writeHead(body ? 200 : 404, { 'content-type': 'text/plain' }).end(body)
  })
  return { ...server, hits }
}

function equip<App extends { sim: OneBotPlayer }>(app: App) {
  const { sim } = app
  return {
    ...app,
    /** The last message that the bot sent, and the bytes of its attachment as the simulator holds them. */
    lastSent() {
      const { chat, messageId, segments } = present(sim.sent.at(-1))
      const stored = sim.world.messages.get(messageId)?.segments.find(({ data }) => data.file)
      return { chat, segments, bytes: stored && sim.world.media.get(String(stored.data.file))?.bytes }
    },
  }
}

const reachingLoopback = ({ config, ...options }: AppOptions) => ({
  ...options,
  config: { network: { allow_hosts: ['127.0.0.1'] }, ...config },
})

/** `testApp`, with the test's own servers and the simulator's media let past the address guard. */
export const mediaApp = async (options: AppOptions = {}) => equip(await testApp(reachingLoopback(options)))

/** The same as a host. `hear` has someone speak, and returns the message once it is stored. */
export async function mediaHost({ config, ...options }: AppOptions = {}) {
  const groups = { 300001: {}, 300002: {} }
  const app = equip(await testHost(reachingLoopback({ ...options, config: { groups, ...config } })))
  async function hear(message: Speech['message'], where: Omit<Speech, 'message'> = { groupId: 300001, userId: 20003 }) {
    const id = app.sim.say({ ...where, message })
    const stored = () => app.account.use(history).find(id)
    await expect.poll(stored, { interval: 5 }).toBeDefined()
    return stored()
  }
  return { ...app, hear }
}
