import type { FailureKind } from '../core/failure.ts'

export interface Source {
  bytes: Uint8Array
  /** The Content-Type header, with its charset if it had one. */
  contentType?: string
  /** Where the bytes came from, to resolve links against. */
  url?: string
}

export function isPdf({ bytes, contentType = '' }: Source): boolean {
  return String.fromCharCode(...bytes.subarray(0, 5)) === '%PDF-' || /^\s*application\/pdf\s*(;|$)/i.test(contentType)
}

export interface Extracted {
  title: string
  text: string
}

/** What the worker can be asked, and what it answers. */
export interface Results {
  extract: Extracted
  pdfPages: string[]
  docxText: string
}

export interface Job<Task extends keyof Results = keyof Results> {
  task: Task
  source: Source
}

/** A Failure loses its class between threads, so it travels as its fields. Anything else thrown is a bug. */
export type Reply =
  { result: Results[keyof Results] } | { failure: { kind: FailureKind; message: string; hint: string | undefined } }
