import type { FailureKind } from '../core/failure.ts'
import { MEGABYTE } from '../core/size.ts'

export const LARGEST_SOURCE = 50 * MEGABYTE
export const LARGEST_TEXT = 10 * MEGABYTE

export interface Source {
  bytes: Uint8Array
  /** The Content-Type header, with its charset if it had one. */
  contentType?: string
  /** Where the bytes came from, to resolve links against. */
  url?: string
  /** The file's name. Its ending tells one kind of text from another. */
  name?: string
}

export interface Extracted {
  title: string
  text: string
}

/** A PDF comes as its pages, of which any may be empty. */
export type Content = Extracted | { title: string; pages: string[] }

export type SheetRow = Record<string, string | number | boolean | null>

/** A sheet for a program. Rows that sum up others stand apart, so that adding up `rows` counts nothing twice. */
export interface Sheet {
  name: string
  rows: SheetRow[]
  totals: SheetRow[]
}

/** One byte of grey for each pixel. */
export interface PagePicture {
  width: number
  height: number
  data: Uint8Array
}

/** What the worker can be asked, and what it answers. */
export interface Results {
  content: Content
  sheets: Sheet[] | undefined
  pictures: (PagePicture | undefined)[]
}

export interface Job<Task extends keyof Results = keyof Results> {
  task: Task
  source: Source
  /** The pages to make pictures of, counted from 0. */
  pages?: number[]
}

/** A Failure loses its class between threads, so it travels as its fields. Anything else thrown is a bug. */
export type Reply =
  { result: Results[keyof Results] } | { failure: { kind: FailureKind; message: string; hint: string | undefined } }
