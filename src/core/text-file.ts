import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, extname } from 'node:path'
import { getEncoding } from 'encoding-sniffer/sniffer'
import { Failure } from './failure.ts'

/** Text as editors save it: UTF-8, or UTF-16 with a BOM. Line ends become `\n`. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const encoding = getEncoding(bytes, { transportLayerEncodingLabel: 'utf-8' })
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n')
  } catch (cause) {
    throw new Failure('config', `${name} 不是有效的 ${encoding} 文本，可能存成了 GBK（ANSI）`, {
      hint: '用编辑器把它另存为 UTF-8',
      cause,
    })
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
