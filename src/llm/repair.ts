import { isRecord } from '../core/json-schema.ts'

const LONGEST_ARGUMENTS = 200_000
const DEEPEST_ARGUMENTS = 32

export const CODE = '```[^]*?```|`[^`\\n]+`'
const THINKING = 'think|thinking|thought'
const CALLING = '(?:[｜|]DSML[｜|])?(?:tool_use|tool_calls?|function_calls?|invoke|tool_code|tool_result)'
/** Reasoning opens a reply or stands on lines of its own. A block that was cut off runs to the end of the text. */
const LEADING_THOUGHT = new RegExp(`^(?:\\s*<(${THINKING})>(?:[^]*?</\\1>|(?! )[^]*))+`, 'i')
const LATER_THOUGHT = new RegExp(`(${CODE})|(?<=\\n|[。！？])<(${THINKING})>(?:(?! )[^]*?</\\2>|\\n[^]*)`, 'gi')
/** A call's tag has attributes, or is followed by data. One that prose follows is only being talked about. */
export const CALL_OPENS = '(?:\\s[^<>]*>|>(?=\\s*(?:[{[<\\n]|[\\w.]+\\s*[({<\\n]|$)))'
const CALL = new RegExp(`(${CODE})|<(${CALLING})${CALL_OPENS}[^]*?(?:</\\2>|$)`, 'gi')
const TOKEN_BLOCK = /<[｜|]tool[▁_]calls[▁_](?:section_)?begin[｜|]>[\s\S]*?(?:calls[▁_](?:section_)?end[｜|]>|$)/g
const STRAY = new RegExp(`(${CODE})|</(${THINKING}|${CALLING})>|<[｜|][\\w▁]+[｜|]>`, 'gi')
const THINKING_END = /<\/(think(?:ing)?)>/gi

/** What a model meant to say, without the reasoning and tool-call markup that some servers leave in the text. */
export function spokenText(raw: string): string {
  const keepCode = (_match: string, code?: string) => code ?? ''
  const text = raw
    .replace(LEADING_THOUGHT, '')
    .replace(LATER_THOUGHT, keepCode)
    .replace(TOKEN_BLOCK, '')
    .replace(CALL, keepCode)
  // Some chat templates open the thinking block themselves, so all before a lone closing tag is reasoning.
  const pieces = text
    .replace(THINKING_END, (tag, name, at) => (isTalkedAbout(text, at, tag, name) ? tag : '\0'))
    .split('\0')
  const withoutStrays = (piece: string) =>
    piece.replace(STRAY, (tag, code, name, at) => (code || isTalkedAbout(piece, at, tag, name) ? tag : '')).trim()
  return pieces.map(withoutStrays).findLast(Boolean) ?? ''
}

/** The text that follows a model's reasoning, markup and all. */
export function withoutThoughts(raw: string): string {
  const text = raw.replace(LEADING_THOUGHT, '').replace(LATER_THOUGHT, (_match, code?: string) => code ?? '')
  return text.slice([...text.matchAll(THINKING_END)].map(({ index, 0: tag }) => index + tag.length).at(-1))
}

/** Whether a tag is a word of its sentence: set off by spaces or quotes, or closing one that the same line mentions. */
function isTalkedAbout(text: string, at: number, tag: string, name: string | undefined): boolean {
  const before = text.slice(text.lastIndexOf('\n', at) + 1, at)
  const after = text.slice(at + tag.length)
  if (name && before.includes(`<${name}>`) && !after.startsWith('\n\n')) return true
  return /(\S |[`“「（("'])$/.test(before) && /^( \S|[`”」）)"'，。、；？])/.test(after)
}

/** Arguments as models write them: empty, null, fenced or encoded twice. Undefined if they are beyond repair. */
export function readArguments(raw: string, unwrapped = false): Record<string, unknown> | undefined {
  if (raw.length > LONGEST_ARGUMENTS) return undefined
  const text = raw.trim().replace(/^```(?:json)?([\s\S]*)```$/, '$1')
  try {
    const value: unknown = JSON.parse(text || '{}') ?? {}
    if (typeof value === 'string' && !unwrapped) return readArguments(value, true)
    return isRecord(value) && isShallow(value, DEEPEST_ARGUMENTS) ? value : undefined
  } catch {
    return undefined
  }
}

function isShallow(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true
  return depth > 0 && Object.values(value).every((item) => isShallow(item, depth - 1))
}
