import * as z from 'zod'
import type { Restriction } from './caller.ts'

// Values that a handler may return and the runtime treats specially.

const PAGE_SIZE = 100

/** The parameters of every list. */
export const paging = {
  offset: z.int().nonnegative().optional(),
  limit: z.int().positive().optional(),
}

/** One page of a list. */
export class Page<Row> {
  readonly total: number
  readonly offset: number
  readonly next_offset: number | null
  readonly items: Row[]

  constructor(items: Row[], offset: number, total: number) {
    this.total = total
    this.offset = offset
    this.next_offset = offset + items.length < total ? offset + items.length : null
    this.items = items
  }

  map<Other>(pick: (row: Row) => Other): Page<Other> {
    return new Page(this.items.map(pick), this.offset, this.total)
  }
}

export function page<Row>(all: readonly Row[], { offset = 0, limit = PAGE_SIZE }: { offset?: number; limit?: number }) {
  return new Page(all.slice(offset, offset + limit), offset, all.length)
}

/** A function is told how many characters there is room for, and says itself how to read what it leaves out. */
type Wording = string | ((maxChars: number) => string)

const texts = new WeakMap<object, Wording>()

/** A value that a model reads as `text`, for when a table would be wasteful. Programs still get the value. */
export function shownAs<Value extends object>(value: Value, text: Wording): Value {
  texts.set(value, text)
  return value
}

export function textOf(value: unknown, maxChars = Number.POSITIVE_INFINITY): string | undefined {
  const text = texts.get(value as object)
  return typeof text === 'function' ? text(maxChars) : text
}

const parts = new WeakMap<object, { length: number; partOf(length: number): object }>()

/** A part of a long text that says itself where to read on. A reader with less room is shown a shorter part. */
export function fitting<Part extends object>(length: number, partOf: (length: number) => Part): Part {
  const part = partOf(length)
  parts.set(part, { length, partOf })
  return part
}

/** The value at a fraction of its length, if it came from `fitting`. */
export function shrunk(value: unknown, fraction: number): object | undefined {
  const part = parts.get(value as object)
  const length = Math.floor((part?.length ?? 0) * fraction)
  return part && length > 0 ? fitting(length, part.partOf) : undefined
}

/** An image or a sound. It travels beside the text, never inside it. */
export class Attachment {
  readonly mimeType: string
  readonly bytes: Uint8Array

  constructor(mimeType: string, bytes: Uint8Array) {
    this.mimeType = mimeType
    this.bytes = bytes
  }

  toJSON() {
    return { mime_type: this.mimeType, base64: Buffer.from(this.bytes).toString('base64') }
  }
}

/** Hands the call on to another tool, whose result and audit record then stand for both. */
export class Delegation {
  readonly name: string
  readonly args: unknown
  readonly restriction: Restriction | undefined

  constructor(name: string, args: unknown, restriction?: Restriction) {
    this.name = name
    this.args = args
    this.restriction = restriction
  }
}
