import { execFile } from 'node:child_process'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { configuration } from '../core/config.ts'
import { codeOf, Failure } from '../core/failure.ts'
import type { Scope } from '../core/scope.ts'
import { SECOND } from '../core/time.ts'
import { inWorker } from '../core/worker.ts'
import type { MediaContext } from './context.ts'
import { identify, type Media } from './identify.ts'
import { withScratch } from './scratch.ts'
import { mediaSettings } from './settings.ts'

/** QQ's own rate for voice. */
const RATE = 24_000
const LONGEST_SECONDS = 600
const PCM = ['-f', 's16le', '-ac', '1', '-ar', String(RATE)]
const SILK_RATES = [8000, 12_000, 16_000, 24_000, 32_000, 44_100, 48_000]
/** Containers that hold their own content. A playlist would have ffmpeg open other files. */
const READABLE = 'mp3,wav,amr,ogg,flac,aac,asf,mov,matroska,aiff,ape,ac3,avi,flv,mpegts'
/** ffmpeg's options for a file from outside. They go before `-i`. */
export const SAFE_READING = ['-nostdin', '-protocol_whitelist', 'file', '-format_whitelist', READABLE]

const ENCODERS = {
  mp3: ['-f', 'mp3'],
  amr: ['-ar', '8000', '-b:a', '12.2k', '-f', 'amr'],
  wma: ['-c:a', 'wmav2', '-f', 'asf'],
  m4a: ['-c:a', 'aac', '-f', 'ipod'],
  spx: ['-ar', '16000', '-c:a', 'libspeex', '-f', 'spx'],
  ogg: ['-c:a', 'libvorbis', '-f', 'ogg'],
  flac: ['-f', 'flac'],
}

export const AUDIO_FORMATS = ['silk', 'wav', 'mp3', 'amr', 'wma', 'm4a', 'spx', 'ogg', 'flac'] as const
export type AudioFormat = (typeof AUDIO_FORMATS)[number]

export const FFMPEG_HINT =
  '安装 ffmpeg（Debian：apt-get install ffmpeg；Windows：winget install ffmpeg），或在 media.ffmpeg 里写明它的路径'

type Context = Pick<MediaContext, 'scope' | 'signal'>

/** One channel of 16-bit samples. */
interface Sound {
  samples: Uint8Array
  rate: number
}

export function runFfmpeg(scope: Scope, args: string[], signal?: AbortSignal) {
  const { ffmpeg } = scope.use(configuration).read(mediaSettings).media
  return promisify(execFile)(ffmpeg, args, { signal, windowsHide: true, killSignal: 'SIGKILL' })
}

export function hasFfmpeg(scope: Scope): Promise<boolean> {
  return runFfmpeg(scope, ['-version'], AbortSignal.timeout(10 * SECOND)).then(Boolean, () => false)
}

/** SILK and plain WAV need nothing installed. Every other format needs ffmpeg. */
export async function convertAudio(context: Context, audio: Media, format: AudioFormat): Promise<Media> {
  if (audio.extension === format) return audio
  const { samples, rate } = await decode(context, audio)
  if (samples.length === 0) throw new Failure('param', '这段音频里没有声音，或是已损坏')
  refuseLong(samples.length / 2 / rate)
  if (format === 'silk') return identify(await throughSilk(context, 'encode', samples, rate))
  const wav = wavOf({ samples, rate })
  return identify(format === 'wav' ? wav : await throughFfmpeg(context, wav, ENCODERS[format], format))
}

/** In seconds, where that can be told without ffmpeg. */
export async function durationOf(audio: Media): Promise<number | undefined> {
  if (audio.extension === 'silk') return (await import('silk-wasm')).getDuration(audio.bytes) / SECOND
  const sound = await plainWav(audio)
  return sound && +(sound.samples.length / 2 / sound.rate).toFixed(2)
}

function refuseLong(seconds: number): void {
  if (seconds > LONGEST_SECONDS) throw new Failure('limit', `音频超过了 ${LONGEST_SECONDS / 60} 分钟的上限`)
}

/** In a worker, since encoding a minute of sound would stall every chat for seconds. */
async function throughSilk({ signal }: Context, direction: 'encode' | 'decode', input: Uint8Array, rate: number) {
  try {
    return await inWorker<Uint8Array>('silk', { direction, input, rate }, signal)
  } catch (cause) {
    signal.throwIfAborted()
    throw new Failure('param', 'SILK 转换失败，这段音频可能已损坏', { cause })
  }
}

async function decode(context: Context, audio: Media): Promise<Sound> {
  if (audio.extension === 'silk') {
    refuseLong((await durationOf(audio)) ?? 0)
    return { samples: await throughSilk(context, 'decode', audio.bytes, RATE), rate: RATE }
  }
  const output = ['-t', String(LONGEST_SECONDS + 1), ...PCM]
  return (
    (await plainWav(audio)) ?? {
      samples: await throughFfmpeg(context, audio.bytes, output, audio.extension),
      rate: RATE,
    }
  )
}

/** The sound of a 16-bit WAV at a rate that SILK takes. Of several channels, their mean. */
async function plainWav({ bytes, extension }: Media): Promise<Sound | undefined> {
  if (extension !== 'wav') return undefined
  const { getWavFileInfo } = await import('silk-wasm')
  try {
    const { fmt, chunkInfo } = getWavFileInfo(bytes)
    const { formatCode, bitsPerSample, numberOfChannels: channels, sampleRate: rate } = fmt
    const chunk = chunkInfo.find(({ chunkId }) => chunkId === 'data')
    if (!chunk || formatCode !== 1 || bitsPerSample !== 16 || !SILK_RATES.includes(rate)) return undefined
    const data = bytes.subarray(chunk.dataOffset, chunk.dataOffset + chunk.dataLength)
    const samples = Buffer.alloc(2 * Math.floor(data.length / 2 / channels))
    for (let at = 0; at < samples.length; at += 2) {
      let sum = 0
      for (let channel = 0; channel < channels; channel++) sum += data.readInt16LE(at * channels + 2 * channel)
      samples.writeInt16LE(Math.round(sum / channels), at)
    }
    return { samples, rate }
  } catch {
    return undefined
  }
}

export function wavOf({ samples, rate }: Sound): Buffer {
  const header = Buffer.from('RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0........\x02\0\x10\0data....', 'latin1')
  header.writeUInt32LE(header.length - 8 + samples.length, 4)
  header.writeUInt32LE(rate, 24)
  header.writeUInt32LE(rate * 2, 28)
  header.writeUInt32LE(samples.length, 40)
  return Buffer.concat([header, samples])
}

/** Through files rather than pipes, since M4A has to seek. */
function throughFfmpeg({ scope, signal }: Context, input: Buffer, output: string[], format: string): Promise<Buffer> {
  return withScratch(scope, async (folder) => {
    const [from, to] = [join(folder, 'in'), join(folder, 'out')]
    await writeFile(from, input)
    try {
      await runFfmpeg(scope, ['-v', 'fatal', ...SAFE_READING, '-i', from, '-vn', ...output, to], signal)
    } catch (cause) {
      signal.throwIfAborted()
      if (codeOf(cause) === 'ENOENT') {
        throw new Failure('unsupported', `转换 ${format} 音频需要 ffmpeg，但没有找到它`, { hint: FFMPEG_HINT })
      }
      if (output.includes('s16le'))
        throw new Failure('param', `ffmpeg 没能从这个 ${format} 里读出声音：它没有音轨，或是已损坏`, { cause })
      throw new Failure('unsupported', `这个 ffmpeg 不能编码 ${format}`, { hint: '改用 wav 或 mp3', cause })
    }
    return readFile(to)
  })
}
