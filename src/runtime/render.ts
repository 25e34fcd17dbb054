import { isRecord } from '../core/json-schema.ts'
import { timeInZone } from '../core/time.ts'
import { ignoredIn } from './ignored.ts'
import { Attachment, Page, shrunk, textOf } from './values.ts'

export interface Rendering {
  text: string
  attachments: Attachment[]
}

/** Room kept for the lines around a page's rows. */
const PAGE_FRAME = 200
const LINE_BREAKS = /\r\n|[\n\r\v\f\u0085\u2028\u2029]/g
const SEPARATORS = new RegExp(`\\t|${LINE_BREAKS.source}`)

const isEmpty = (value: unknown) => value === undefined || value === null || value === ''
const isPlain = (value: unknown): value is Record<string, unknown> =>
  isRecord(value) && !(value instanceof Date || value instanceof Attachment || value instanceof Page)

/** Writes a handler's value as compact text for a model. A page drops rows to stay within `maxChars`. */
export function render(value: unknown, zone: string, maxChars: number): Rendering {
  const attachments: Attachment[] = []

  /** One line, so that a name or a message cannot pose as another row. */
  function cell(item: unknown): string {
    if (isEmpty(item)) return ''
    if (typeof item === 'string')
      return SEPARATORS.test(item) ? item.replace(LINE_BREAKS, '\\n').replaceAll('\t', ' ') : item
    if (item instanceof Date) return timeInZone(item, zone)
    if (item instanceof Attachment) return `[附件${attachments.push(item)} ${item.mimeType} ${item.bytes.length}字节]`
    if (item instanceof Page) return cell(item.items)
    if (Array.isArray(item)) return item.map(cell).join(', ')
    if (!isRecord(item)) return String(item)
    return `{${filled(item)
      .map(([key, field]) => `${key}: ${cell(field)}`)
      .join(', ')}}`
  }

  function table(rows: readonly unknown[]): { header: string[]; lines: string[] } {
    if (!rows.every(isPlain)) return { header: [], lines: rows.map(cell) }
    const columns = [...new Set(rows.flatMap(Object.keys))].filter((key) => rows.some((row) => !isEmpty(row[key])))
    const lines = rows.map((row) =>
      columns
        .map((key) => cell(row[key]))
        .join('\t')
        .trimEnd(),
    )
    return { header: [columns.join('\t')], lines }
  }

  function list(rows: readonly unknown[]): string {
    const { header, lines } = table(rows)
    return rows.length === 0 ? '（无）' : [...header, ...lines].join('\n')
  }

  function paged({ items, offset, total }: Page<unknown>): string {
    if (items.length === 0) return total === 0 ? '（无）' : `共 ${total} 条，offset=${offset} 之后没有了`
    const { header, lines } = table(items)
    const shown = linesWithin(lines, maxChars)
    const end = offset + shown.length
    const range = shown.length === total ? '' : `，以上是第 ${offset + 1}-${end} 条`
    return [...header, ...shown, `共 ${total} 条${range}${end < total ? `，下一页 offset=${end}` : ''}`].join('\n')
  }

  function block(item: unknown): string {
    if (typeof item === 'string') return item
    if (item instanceof Page) return paged(item)
    if (Array.isArray(item)) return list(item)
    if (!isPlain(item)) return cell(item)
    return filled(item)
      .map(([key, field]) => {
        if (field instanceof Page || (Array.isArray(field) && field.some(isPlain))) return `${key}:\n${block(field)}`
        // A long text keeps its lines, indented so that none reads as a field.
        if (typeof field === 'string') return `${key}: ${field.replace(LINE_BREAKS, '\n').replace(/\n(?=.)/g, '\n ')}`
        return `${key}: ${cell(field) || '（无）'}`
      })
      .join('\n')
  }

  const text = (textOf(value, maxChars) ?? block(value)) || (value === undefined ? '完成' : '（无）')
  const shorter = text.length > maxChars && shrunk(value, (maxChars - PAGE_FRAME) / text.length)
  if (shorter) return render(shorter, zone, maxChars)
  const ignored = ignoredIn(value)
  return { text: ignored && !text.includes(ignored) ? `${ignored}\n${text}` : text, attachments }
}

/** As many of a page's first lines as fit beside its frame, and at least one. */
export function linesWithin(lines: string[], maxChars: number): string[] {
  let room = maxChars - PAGE_FRAME
  return lines.filter((line, index) => {
    room -= line.length + 1
    return room >= 0 || index === 0
  })
}

function filled(record: Record<string, unknown>): [string, unknown][] {
  return Object.entries(record).filter(([, value]) => !isEmpty(value))
}
