import { escapeUTF8 } from 'entities/escape'
import { Failure } from '../core/failure.ts'
import { withSharp } from './images.ts'

/** For `font-family`: the Chinese fonts of Linux, Windows and macOS. */
export const FONT_FAMILY =
  'Noto Sans CJK SC,Source Han Sans SC,Microsoft YaHei,PingFang SC,WenQuanYi Micro Hei,sans-serif'

export const FONT_HINT =
  '安装一款中文字体后重启，如 Debian 和 Ubuntu 上运行 apt-get install fonts-noto-cjk fonts-noto-color-emoji'

const EMOJI = /\p{Emoji_Presentation}/gu
/** The emoji that carry meaning, as marks that ordinary fonts have. */
const PLAIN_MARKS: Record<string, string> = { '✅': '✓', '❌': '×', '⭐': '★', '❗': '!', '❓': '?' }

export interface TextStyle {
  /** In pixels. */
  size?: number
  /** Lines wrap at this many pixels. */
  width?: number
  family?: string
  /** Pixels between lines. */
  spacing?: number
}

export interface Drawing {
  png: Buffer
  width: number
  height: number
}

/** Makes any text safe inside SVG or Pango markup. */
export function escapeMarkup(text: string): string {
  return escapeUTF8(text).replace(/[^\P{Cc}\n\t]|[\p{Cs}\ufffe\uffff]/gu, '')
}

/** Draws an SVG that our own code wrote, at `scale` times its stated size. */
export async function svgToPng(svg: string, scale = 1): Promise<Buffer> {
  const content = Buffer.from(await drawable(svg))
  return withSharp((open) =>
    open(content, { density: 72 * scale })
      .png()
      .toBuffer(),
  )
}

/** Lays out Pango markup on a clear ground, cropped to its ink. It must hold something visible. */
export async function drawText(markup: string, style: TextStyle = {}): Promise<Drawing> {
  return layOut(await drawable(markup), style)
}

function layOut(text: string, { size = 28, width, family = FONT_FAMILY, spacing }: TextStyle): Promise<Drawing> {
  return withSharp(async (open) => {
    const options = { text, font: `${family} ${size}`, width, spacing, wrap: 'word-char', rgba: true } as const
    const { data, info } = await open({ text: options })
      .png({ compressionLevel: 1 })
      .toBuffer({ resolveWithObject: true })
    return { png: data, width: info.width, height: info.height }
  })
}

let isFontFound = false

/** With a font, 一 is a flat stroke. Without one it is drawn as a box, or not at all. */
export async function hasChineseFont(): Promise<boolean> {
  isFontFound ||= await layOut('一', { size: 40 }).then(
    ({ width, height }) => width > 3 * height,
    (error: unknown) => (error instanceof Failure && error.kind === 'param' ? false : Promise.reject(error)),
  )
  return isFontFound
}

let isEmojiFontFound: Promise<boolean> | undefined

/** Without a font, an emoji is drawn as the same box as a code point that means nothing. */
async function hasEmojiFont(): Promise<boolean> {
  const [emoji, nothing] = await Promise.all([layOut('🎉', {}), layOut('\u{1fff0}', {})])
  return emoji.width !== nothing.width || emoji.height !== nothing.height
}

/** Refuses Chinese that would come out as boxes. Emoji that would are only ornament, and are left out. */
async function drawable(text: string): Promise<string> {
  if (/\p{Script=Han}/u.test(text) && !(await hasChineseFont())) {
    throw new Failure('unsupported', '这台机器没有中文字体，画出来的字会是方框', { hint: FONT_HINT })
  }
  if (text.search(EMOJI) < 0) return text
  isEmojiFontFound ??= hasEmojiFont().catch(() => false)
  return (await isEmojiFontFound) ? text : text.replace(EMOJI, (emoji) => PLAIN_MARKS[emoji] ?? '\u00a0')
}
