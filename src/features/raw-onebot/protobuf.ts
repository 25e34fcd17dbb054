import { isUtf8 } from 'node:buffer'
import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire'
import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { isRecord } from '../../core/json-schema.ts'
import { MEGABYTE } from '../../core/size.ts'

// Protobuf without a schema: fields go by number, and what bytes stand for is a guess.

const MOST_BYTES = MEGABYTE
const MOST_FIELDS = 20_000
const MOST_DEPTH = 32

export const encodedBytes = z
  .string()
  .trim()
  .max(2 * MOST_BYTES)

export type Encoding = 'base64' | 'hex'
export type WireValue = bigint | Buffer
type WireFields = [number: number, value: WireValue][]

const SPELLINGS = { hex: /^([\da-f]{2})*$/i, base64: /^[\w+/-]*={0,2}$/ }

/** The bytes that a text stands for in each of these encodings in which it is well formed. */
export function readingsOf(text: string, encodings: Encoding[]): [Buffer, ...Buffer[]] {
  const compact = text.replace(/^base64:\/\/|\s/g, '')
  const [first, ...others] = encodings.flatMap((name) =>
    SPELLINGS[name].test(compact) ? [Buffer.from(compact, name)] : [],
  )
  if (!first) throw new Failure('param', `数据不是有效的 ${encodings.join(' 或 ')}`)
  if (first.length > MOST_BYTES) throw new Failure('limit', '数据超过了 1 MB 的上限')
  return [first, ...others]
}

/** One level of a message, or undefined if the bytes are not one. */
function readFields(bytes: Buffer): WireFields | undefined {
  const reader = new BinaryReader(bytes)
  const fields: WireFields = []
  try {
    while (reader.pos < reader.len && fields.length <= MOST_FIELDS) {
      const [number, type] = reader.tag()
      if (type === WireType.Varint) fields.push([number, BigInt(reader.uint64())])
      else if (type === WireType.Bit64) fields.push([number, BigInt(reader.fixed64())])
      else if (type === WireType.Bit32) fields.push([number, BigInt(reader.fixed32())])
      else if (type === WireType.LengthDelimited) fields.push([number, reader.bytes() as Buffer])
      else return undefined
    }
  } catch {
    return undefined
  }
  return reader.pos <= reader.len ? fields : undefined
}

/** A repeated field becomes a list, and bytes that are neither text nor a message become `hex:…`. */
export function decode(bytes: Buffer): Record<string, unknown> | undefined {
  let room = MOST_FIELDS
  function message(content: Buffer, depth: number): Record<string, unknown> | undefined {
    const fields = readFields(content)
    if (!fields) return undefined
    room -= fields.length
    if (room < 0 || depth > MOST_DEPTH)
      throw new Failure('limit', `数据超过了 ${MOST_FIELDS} 个字段或 ${MOST_DEPTH} 层`)
    const grouped: Record<string, unknown[]> = {}
    for (const [number, value] of fields) {
      grouped[number] ??= []
      grouped[number].push(guess(value, depth))
    }
    return Object.fromEntries(Object.entries(grouped).map(([key, all]) => [key, all.length === 1 ? all[0] : all]))
  }
  function guess(value: WireValue, depth: number): unknown {
    if (typeof value === 'bigint') return value <= Number.MAX_SAFE_INTEGER ? Number(value) : String(value)
    const text = isUtf8(value) ? value.toString() : undefined
    if (text !== undefined && !/\p{Cc}/u.test(text)) return text
    const isLines = text !== undefined && !/[^\P{Cc}\n\r\t]/u.test(text)
    return message(value, depth + 1) ?? (isLines ? text : `hex:${value.toString('hex')}`)
  }
  return message(bytes, 1)
}

/** The reverse of `decode`: `{"1": 150, "2": "text", "3": {"1": "hex:00ff"}}`. */
export function encode(message: unknown, depth = 1): Uint8Array {
  if (!isRecord(message)) throw new Failure('param', 'protobuf 的字段只能是整数、文本、布尔值或对象')
  if (depth > MOST_DEPTH) throw new Failure('limit', `数据超过了 ${MOST_DEPTH} 层`)
  const writer = new BinaryWriter()
  for (const [key, values] of Object.entries(message)) {
    if (!/^[1-9]\d{0,7}$/.test(key)) throw new Failure('param', `protobuf 的键应为字段号，而不是 ${key.slice(0, 40)}`)
    for (const value of [values].flat()) {
      if (Number.isSafeInteger(value) || typeof value === 'boolean') {
        writer.tag(Number(key), WireType.Varint).int64(BigInt(Number(value)))
      } else {
        const bytes = typeof value === 'string' ? bytesOfText(value) : encode(value, depth + 1)
        writer.tag(Number(key), WireType.LengthDelimited).bytes(bytes)
      }
    }
  }
  return writer.finish()
}

const bytesOfText = (text: string) =>
  text.startsWith('hex:') ? readingsOf(text.slice(4), ['hex'])[0] : Buffer.from(text)

/** Every value at a path of field numbers. */
export function valuesAt(bytes: WireValue, ...path: number[]): WireValue[] {
  const [wanted, ...rest] = path
  if (wanted === undefined) return [bytes]
  const fields = typeof bytes === 'bigint' ? [] : (readFields(bytes) ?? [])
  return fields.flatMap(([number, value]) => (number === wanted ? valuesAt(value, ...rest) : []))
}
