import { Failure } from '../../core/failure.ts'
import { jsonIn } from '../../core/json.ts'
import { isRecord } from '../../core/json-schema.ts'
import { Attachment } from '../../runtime/values.ts'

export interface McpResult {
  content?: unknown[] | null
  structuredContent?: unknown
  isError?: unknown
}

/** An MCP result as a handler's value: its text, with its images and sounds if it has any. An error is thrown. */
export function fromMcpResult(result: McpResult, maxBytes: number): string | { text: string; media: Attachment[] } {
  const blocks = (result.content ?? []).filter(isRecord)
  const parts = blocks.map(readBlock)
  const structured = result.structuredContent ?? undefined
  if (structured !== undefined && !repeats(blocks, structured)) parts.push(JSON.stringify(structured))

  let text = parts.filter((part) => typeof part === 'string').join('\n')
  const size = Buffer.byteLength(text)
  if (size > maxBytes) {
    const start = new TextDecoder().decode(Buffer.from(text).subarray(0, maxBytes), { stream: true })
    // First, since a model is shown only the start of a long result.
    text = `[已截断：结果有 ${size} 字节，只保留了前 ${maxBytes} 字节]\n${start}`
  }
  let room = Math.max(0, maxBytes - size)
  const media: Attachment[] = []
  for (const part of parts.filter((each) => each instanceof Attachment)) {
    if (part.bytes.length > room) {
      text += `\n[已截断：略去了一个 ${part.bytes.length} 字节的 ${part.mimeType}，结果的上限是 ${maxBytes} 字节]`
    } else {
      room -= part.bytes.length
      media.push(part)
    }
  }
  if (result.isError) throw new Failure('service', text || '工具报告了失败，但没有说原因')
  return media.length > 0 ? { text, media } : text
}

/** Most servers repeat structured content in their blocks, but some give only a summary there. */
function repeats(blocks: Record<string, unknown>[], structured: unknown): boolean {
  const texts = blocks.map(({ text }) => text).filter((text) => typeof text === 'string')
  const said = new Set(valuesIn([blocks, texts.map((text) => jsonIn(text) ?? text)]))
  return blocks.length > 0 && valuesIn(structured).every((value) => said.has(value))
}

function valuesIn(value: unknown): string[] {
  if (value === null) return []
  return typeof value === 'object' ? Object.values(value).flatMap(valuesIn) : [String(value)]
}

function readBlock(block: Record<string, unknown>): string | Attachment {
  const body = isRecord(block.resource) ? block.resource : block
  const encoded = body.data ?? body.blob
  if (typeof encoded === 'string') {
    return new Attachment(String(body.mimeType ?? 'application/octet-stream'), Buffer.from(encoded, 'base64'))
  }
  if (typeof body.text === 'string') return body.text
  return ['[资源]', body.name, body.uri, body.description].filter(Boolean).join(' ')
}
