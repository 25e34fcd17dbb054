import { isRecord } from '../../../core/json-schema.ts'
import { Attachment, shownAs } from '../../../runtime/values.ts'
import { MAX_RESULT_CHARS } from '../../custom/protocol.ts'
import { fromMcpResult } from '../../upstream/content.ts'

/** The words of a value that says it is a failure. */
export function reportedError(value: unknown): string | undefined {
  if (!isRecord(value) || !(value.error || value.success === false || value.ok === false || value.isError === true))
    return undefined
  const { error, message, text, content } = value
  const blocks = Array.isArray(content) ? fromMcpResult({ content }, MAX_RESULT_CHARS) : undefined
  const words = [error, isRecord(error) && error.message, message, text, blocks]
  return words.find((each): each is string => typeof each === 'string' && each !== '') ?? JSON.stringify(value)
}

const isBlock = (item: unknown) => isRecord(item) && /^(text|image|audio|resource(_link)?)$/.test(String(item.type))

/** Reads chatai-plugin's conventions. A `defineTool` result is shown whole, as a built-in's is. */
export function toToolValue(value: unknown, isTyped: boolean): unknown {
  if (!isRecord(value)) return value
  const { content, image, text } = value
  if (Array.isArray(content) && content.length > 0 && content.every(isBlock))
    return fromMcpResult(value, MAX_RESULT_CHARS)
  const encoded = isRecord(image) && (image.base64 ?? image.data)
  if (isRecord(image) && typeof encoded === 'string') {
    const bytes = Buffer.from(encoded.replace(/^(base64:\/\/|data:[^,]*,)/, ''), 'base64')
    return { ...value, image: new Attachment(String(image.mimeType ?? 'image/png'), bytes) }
  }
  return !isTyped && typeof text === 'string' && text && !image && !value.video && !value.file
    ? shownAs(value, text)
    : value
}
