import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Scope } from '../../core/scope.ts'
import { runFfmpeg, SAFE_READING } from '../../media/audio.ts'
import { withScratch } from '../../media/scratch.ts'

const FRAMES = 8
const ONE_SMALL_FRAME = ['-frames:v', '1', '-vf', 'scale=768:768:force_original_aspect_ratio=decrease']

/** Evenly spaced JPEG frames. Undefined if ffmpeg is missing or cannot read the video. */
export function sampleFrames(scope: Scope, video: Buffer, signal: AbortSignal) {
  return withScratch(scope, async (folder) => {
    const input = join(folder, 'video')
    await writeFile(input, video)
    const ffmpeg = (...args: string[]) => runFfmpeg(scope, [...SAFE_READING, ...args], signal).catch(() => undefined)
    const probe = await ffmpeg('-i', input, '-t', '0', '-f', 'null', '-')
    const clock = /Duration: ([\d:.]+)/.exec(probe?.stderr ?? '')?.[1]?.split(':') ?? []
    const seconds = clock.reduce((sum, part) => sum * 60 + Number(part), 0)
    const frames: Buffer[] = []
    const count = Math.min(FRAMES, Math.ceil(seconds))
    for (let index = 0; index < count; index++) {
      const output = join(folder, `${index}.jpg`)
      await ffmpeg('-ss', (((index + 0.5) * seconds) / count).toFixed(2), '-i', input, ...ONE_SMALL_FRAME, output)
      const frame = await readFile(output).catch(() => undefined)
      if (frame) frames.push(frame)
    }
    signal.throwIfAborted()
    return frames.length > 0 ? { frames, seconds } : undefined
  })
}
