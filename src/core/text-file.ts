import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, extname } from 'node:path'
import { chardet } from 'jschardet'
import { Failure } from './failure.ts'

/** What editors in China save. The fewer there are to choose from, the less Chinese it takes to tell them apart. */
const ENCODINGS = ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'gb18030', 'big5']

/** Text however it was saved. Line ends become `\n`. Unless `isStrict` is off, one byte that is no text fails it. */
export function decodeText(bytes: Uint8Array, name: string, { isStrict = true } = {}): string {
  const options = { includeEncodings: ENCODINGS, noMatchEncoding: 'utf-8', maxBytes: bytes.length + 1 }
  const encoding = chardet.detect(bytes, options).encoding?.replace(/16-/, '16')
  // TextDecoder takes plain UTF-16 for little-endian, whatever its byte order mark says.
  const label = encoding === 'UTF-16' && bytes[0] === 0xfe ? 'utf-16be' : encoding
  try {
    return new TextDecoder(label, { fatal: isStrict }).decode(bytes).replace(/\r\n?/g, '\n')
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
