import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, extname } from 'node:path'
import { analyse } from 'chardet'
import { Failure } from './failure.ts'

/** What editors in China save. Of two that fit equally well, the earlier is the likelier. */
const ENCODINGS = ['UTF-8', 'UTF-16LE', 'UTF-16BE', 'GB18030', 'Big5']
const SAMPLE_BYTES = 4096

export function likeliestEncoding(bytes: Uint8Array): string | undefined {
  // ASCII says nothing about the encoding, and analysing takes about a second a megabyte.
  const start = Math.max(
    0,
    bytes.findIndex((byte) => byte > 0x7f),
  )
  const matches = analyse(bytes.subarray(start, start + SAMPLE_BYTES))
  const confidenceIn = (encoding: string) => matches.find((match) => match.name === encoding)?.confidence ?? 0
  return ENCODINGS.toSorted((a, b) => confidenceIn(b) - confidenceIn(a))[0]
}

/** Text however it was saved. Line ends become `\n`. Unless `isStrict` is off, one byte that is no text fails it. */
export function decodeText(bytes: Uint8Array, name: string, { isStrict = true } = {}): string {
  try {
    return new TextDecoder(likeliestEncoding(bytes), { fatal: isStrict }).decode(bytes).replace(/\r\n?/g, '\n')
  } catch (cause) {
    throw new Failure('config', `${name} 不是文本，或者混用了几种编码`, { hint: '用编辑器把它另存为 UTF-8', cause })
  }
}

export function readTextFile(path: string): string {
  return decodeText(readFileSync(path), path)
}

/** A file beside `path` that was surely meant to be it: `.yml` for `.yaml`, or the ending that Notepad adds unseen. */
export function misnamedTwinOf(path: string): string | undefined {
  const short = path.replace(/\.yaml$/, '.yml')
  return [short, `${path}.txt`, `${short}.txt`, `${path}${extname(path)}`].find(
    (each) => each !== path && existsSync(each),
  )
}

/** The text of a file that need not exist. One that is only misnamed must not pass for none. */
export function readOptionalFile(path: string): string {
  if (existsSync(path)) return readTextFile(path)
  const twin = misnamedTwinOf(path)
  if (twin) throw new Failure('config', `${twin} 的文件名不对，没有读它`, { hint: `把它改名为 ${basename(path)}` })
  return ''
}

/** Replaces a file in one step, readable by its owner alone. */
export function writePrivateFile(path: string, content: string | Uint8Array): void {
  const temporary = `${path}.${randomUUID()}.tmp`
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  try {
    writeFileSync(temporary, content, { mode: 0o600, flush: true })
    renameSync(temporary, path)
  } finally {
    rmSync(temporary, { force: true })
  }
}
