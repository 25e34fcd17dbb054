import { strFromU8, strToU8, zipSync } from 'fflate'
import type { FontStyle, Sheet } from 'hucre'
import { readXlsx } from 'hucre/xlsx'
import { format, getFormatDateInfo, isDateFormat } from 'numfmt'
import { DAY } from '../../core/time.ts'
import { type Cell, type Table, textOf } from '../tables/table.ts'
import { shifted } from './raised.ts'

/** Formats that each computer shows in its own way, and that the library gives in the American one. */
const LOCAL_DATE = /^m\/d\/yy(yy)?( h:mm)?$|^mm-dd-yy$|^\[\$-(F800|x-sysdate)\]/i

/** The sheets as Excel shows them. What is hidden is left out, and said to be. */
export async function readWorkbook(parts: Record<string, Uint8Array>): Promise<Table[]> {
  const hidden: string[] = []
  const { sheets, dateSystem } = await readXlsx(repack(parts), {
    readStyles: true,
    sheets: (sheet) => !((sheet.hidden || sheet.veryHidden) && hidden.push(sheet.name)),
  })
  const tables = sheets
    .map((sheet) => tableOf(sheet, dateSystem === '1904'))
    .filter(({ grid, note }) => note || grid.some((row) => row.some(textOf)))
  const last = tables.at(-1)
  if (last && hidden.length > 0) last.note = `${last.note ?? ''}（另有 ${hidden.length} 张隐藏的工作表没有列出）`
  return tables
}

/** hucre fails on a sheet that is only a chart, and makes room for every cell that has a border and nothing in it. */
function repack(parts: Record<string, Uint8Array>): Uint8Array {
  for (const [path, bytes] of Object.entries(parts)) {
    if (!/^xl\/(_rels\/workbook|worksheets\/[^/]+$)/.test(path)) continue
    parts[path] = strToU8(
      strFromU8(bytes)
        .replace(/\/(chart|dialog)sheet"/g, '/worksheet"')
        .replace(/<c r="[^<>]*\/>/g, ''),
    )
  }
  return zipSync(parts, { level: 0 })
}

function tableOf(sheet: Sheet, is1904: boolean): Table {
  const { name, rows, merges = [], rowDefs, columns } = sheet
  const grid = rows.map((row, y) => row.map((_, x) => cellAt(sheet, y, x, is1904)))
  for (const { startRow, startCol, endRow, endCol } of merges) {
    const origin = grid[startRow]?.[startCol] ?? ''
    const merged = typeof origin === 'object' ? origin : { text: origin }
    for (const row of grid.slice(startRow, endRow + 1)) row.fill(merged, startCol, endCol + 1)
  }
  const hiddenRows = grid.filter((row, y) => rowDefs?.get(y)?.hidden && row.some(textOf)).length
  const hiddenColumns = columns?.filter((column, x) => column?.hidden && grid.some((row) => textOf(row[x]))).length
  if (!hiddenRows && !hiddenColumns) return { name, grid }
  const counts = [hiddenRows && `${hiddenRows} 行`, hiddenColumns && `${hiddenColumns} 列`].filter(Boolean)
  return {
    name,
    grid: grid.filter((_, y) => !rowDefs?.get(y)?.hidden).map((row) => row.filter((_, x) => !columns?.[x]?.hidden)),
    note: `（另有 ${counts.join('、')}被隐藏或筛掉，没有列出）`,
  }
}

function cellAt({ rows, cells }: Sheet, y: number, x: number, is1904: boolean): Cell {
  const { style, richText, formula } = cells?.get(`${y},${x}`) ?? {}
  const value = rows[y]?.[x] ?? null
  // A program that writes a formula need not compute it.
  if (value === null) return formula ? `=${formula}` : ''
  if (value === '') return ''
  if (richText) return richText.map(({ text, font }) => styled(text, font)).join('')
  const pattern = style?.numFmt ?? 'General'
  const cell = value instanceof Date ? dateCell(value, pattern, is1904) : valueCell(value, pattern)
  return style?.font?.strikethrough ? styled(textOf(cell), style.font) : cell
}

const styled = (text: string, font: FontStyle | undefined) =>
  font?.strikethrough ? `~~${text}~~` : shifted(text, font?.vertAlign)

function valueCell(value: string | number | boolean, pattern: string): Cell {
  if (typeof value === 'string') return value.trim()
  if (typeof value === 'boolean') return { text: value ? 'TRUE' : 'FALSE', value }
  // Excel would shorten a long id to 1.23E+14.
  if (/^(General|@)$/i.test(pattern))
    return { text: String(Number.isInteger(value) ? value : Number(value.toPrecision(15))), value }
  const text = show(pattern, value)
  // Zeros before an id are part of it.
  return /^0\d+$/.test(text) ? text : { text, value }
}

function dateCell(date: Date, pattern: string, is1904: boolean): Cell {
  const rounded = new Date(Math.round(+date / 1000) * 1000)
  const [day = '', time = ''] = rounded.toISOString().split(/[T.]/)
  const iso = day < '1900' ? time : time === '00:00:00' ? day : `${day} ${time}`
  if (!isDateFormat(pattern) || LOCAL_DATE.test(pattern)) return iso
  const { year, month, day: hasDay } = getFormatDateInfo(pattern)
  const isDay = year || month || hasDay
  // Excel counts a 29 February 1900 that never was.
  const epoch = is1904 && !isDay ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, day < '1900-03' ? 31 : 30)
  const text = show(pattern, (+date - epoch) / DAY)
  return isDay ? { text, value: iso } : text
}

function show(pattern: string, value: number): string {
  // `aaaa` is the weekday in Chinese Excel.
  const locale = /aaa|上午/.test(pattern) ? 'zh-CN' : 'en'
  const known = pattern.replace(/\[DBNum\d\]/gi, '').replace(/a{3,4}/g, (day) => 'd'.repeat(day.length))
  return format(known, value, { locale, throws: false, invalid: String(value), nbsp: false }).trim()
}
