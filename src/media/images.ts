import type { Metadata, Sharp, SharpOptions } from 'sharp'
import { Failure, messageOf } from '../core/failure.ts'
import { identify, type Media } from './identify.ts'

const MOST_PIXELS = 50_000_000
/** Such a picture cannot be decoded a strip at a time, and takes up to eight bytes a pixel. */
const MOST_INTERLACED_PIXELS = 12_000_000
/** A camera's JPEG shrinks while it is decoded, so even a 200-megapixel phone's takes little memory. */
const MOST_CAMERA_PIXELS = 210_000_000
const MODEL_SIDE = 1280
const MODEL_PIXELS = 2 * MODEL_SIDE ** 2
const SHEET_FRAMES = 6
const STICKER_SIDE = 320
const SHOWN_BY_QQ = ['png', 'apng', 'jpg', 'gif', 'webp', 'bmp']
const DECODED_BY_SHARP = ['png', 'apng', 'jpg', 'gif', 'webp', 'avif', 'tif']

type OpenImage = (input?: Buffer | SharpOptions, options?: SharpOptions) => Sharp

const tooManyPixels = (most: number) => new Failure('limit', `图片超过了 ${most / 1e4} 万像素的上限`)

/** Does some work with sharp, which is loaded on first use, and puts its errors into words. */
export async function withSharp<T>(work: (open: OpenImage) => Promise<T>): Promise<T> {
  const { default: sharp } = await import('sharp').catch((cause: unknown) => {
    throw new Failure('unsupported', '图片处理库 sharp 没有装好', { hint: '重新安装 baibao，不要略过可选依赖', cause })
  })
  sharp.cache(false)
  const open: OpenImage = (input, options) =>
    Buffer.isBuffer(input) ? sharp(input, { limitInputPixels: MOST_PIXELS, failOn: 'error', ...options }) : sharp(input)
  try {
    return await work(open)
  } catch (cause) {
    if (cause instanceof Failure) throw cause
    if (/pixel limit/.test(messageOf(cause))) throw tooManyPixels(MOST_PIXELS)
    throw new Failure('param', '图片已损坏，或是不支持的格式', { cause })
  }
}

/** Of a format that cannot be read here, only its name. */
export async function imageFacts({ bytes, extension: format }: Media) {
  const found = await withSharp((open) => open(bytes, { limitInputPixels: false }).metadata()).catch(
    (error: unknown) => {
      if (DECODED_BY_SHARP.includes(format)) throw error
    },
  )
  if (!found) return { format }
  // sharp sees only the first frame of an APNG.
  const frames = format === 'apng' ? bytes.readUInt32BE(bytes.indexOf('acTL') + 4) : (found.pages ?? 1)
  return { format, ...found.autoOrient, frames }
}

function mostPixels({ format, isProgressive }: Metadata): number {
  if (isProgressive) return format === 'png' ? MOST_INTERLACED_PIXELS : MOST_PIXELS
  return format === 'jpeg' ? MOST_CAMERA_PIXELS : MOST_PIXELS
}

/** The way to decode a picture from outside, which is first measured. */
function decoding<T>({ bytes, extension }: Media, work: (open: OpenImage, found: Metadata) => Promise<T>): Promise<T> {
  return withSharp(async (open) => {
    if (!DECODED_BY_SHARP.includes(extension))
      throw new Failure('param', `读不了 ${extension} 格式的图片`, { hint: '转成 JPG 或 PNG，或截个图再发' })
    const found = await open(bytes, { limitInputPixels: false }).metadata()
    const limitInputPixels = mostPixels(found)
    if (found.width * found.height > limitInputPixels) throw tooManyPixels(limitInputPixels)
    return work((input, options) => open(input, { limitInputPixels, ...options }), found)
  })
}

/**
 * An upright, still PNG or JPEG of modest size, which every provider takes. To be seen, an animation becomes a sheet of
 * its frames, and what is clear turns white. To be redrawn, it is the first frame, and what is clear stays so.
 */
export async function forModel(image: Media, purpose: 'see' | 'redraw' = 'see'): Promise<Media & { frames: number }> {
  return decoding(image, async (open, { autoOrient, pages = 1, orientation = 1, space, hasAlpha }) => {
    const { width, height } = autoOrient
    const frames = purpose === 'see' ? pages : 1
    if (frames > 1) return { ...(await identify(await frameSheet(open, image.bytes, width, height, frames))), frames }
    // By area, so that the text of a long screenshot stays legible.
    const scale = Math.min(1, Math.sqrt(MODEL_PIXELS / (width * height)), 7000 / Math.max(width, height))
    const isPlain = ['png', 'jpg'].includes(image.extension) && orientation === 1 && space !== 'cmyk'
    if (isPlain && scale === 1 && image.bytes.length < 1_000_000) {
      // Decoding it also proves that it is whole: a provider refuses a broken image in every later request too.
      const { isOpaque } = await open(image.bytes).stats()
      if (isOpaque || purpose === 'redraw') return { ...image, frames }
    }
    const resized = open(image.bytes)
      .autoOrient()
      .resize({ width: Math.max(1, Math.round(width * scale)) })
    const encoded =
      hasAlpha && purpose === 'redraw' ? resized.png() : resized.flatten({ background: 'white' }).jpeg({ quality: 85 })
    return { ...(await identify(await encoded.toBuffer())), frames }
  })
}

async function frameSheet(open: OpenImage, bytes: Buffer, width: number, height: number, frames: number) {
  const count = Math.min(frames, SHEET_FRAMES)
  const columns = count <= 3 ? count : Math.ceil(count / 2)
  const scale = Math.min(1, MODEL_SIDE / columns / Math.max(width, height))
  const [cellWidth = 1, cellHeight = 1] = [width, height].map((side) => Math.max(1, Math.round(side * scale)))
  const cells = []
  for (let index = 0; index < count; index++) {
    const page = Math.round((index * (frames - 1)) / (count - 1))
    const input = await open(bytes, { page }).resize(cellWidth, cellHeight).png().toBuffer()
    cells.push({ input, left: (index % columns) * cellWidth, top: Math.floor(index / columns) * cellHeight })
  }
  const size = { width: columns * cellWidth, height: Math.ceil(count / columns) * cellHeight }
  return open({ create: { ...size, channels: 3, background: 'white' } })
    .composite(cells)
    .jpeg({ quality: 85 })
    .toBuffer()
}

/** The image as it is if QQ can show it, else as an upright PNG. */
export async function forQQ(image: Media): Promise<Buffer> {
  if (SHOWN_BY_QQ.includes(image.extension)) return image.bytes
  return decoding(image, (open) => open(image.bytes).autoOrient().png().toBuffer())
}

/** No larger than a sticker, and still moving if it moved. An APNG would stop if it were shrunk. */
export async function forSticker(image: Media): Promise<Buffer> {
  if (image.extension === 'apng') return image.bytes
  return decoding(image, (open, { width, height, pages: frames = 1 }) => {
    if (Math.max(width, height) <= STICKER_SIDE) return forQQ(image)
    const opened = frames > 1 ? open(image.bytes, { animated: true }) : open(image.bytes).autoOrient()
    const small = opened.resize(STICKER_SIDE, STICKER_SIDE, { fit: 'inside' })
    return (frames > 1 ? small.gif({ effort: 3 }) : image.extension === 'jpg' ? small.jpeg() : small.png()).toBuffer()
  })
}

/** The first frame as opaque RGBA, no longer than `side` either way. */
export function pixelsOf(image: Media, side: number): Promise<{ data: Buffer; width: number; height: number }> {
  return decoding(image, async (open) => {
    const { data, info } = await open(image.bytes)
      .resize(side, side, { fit: 'inside', withoutEnlargement: true })
      .flatten({ background: 'white' })
      .toColourspace('srgb')
      .ensureAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true })
    return { data, width: info.width, height: info.height }
  })
}
