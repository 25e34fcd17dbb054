import type { Sheet, SheetRow } from '../jobs.ts'
import { arrange, type Cell, isMerged, numberIn, type Table, textOf } from './table.ts'

const TOTAL = /^(合\s*计|总\s*计|小\s*计|(grand |sub)?total)\s*[:：]?$/i

/** Each row as an object, keyed by the header. */
export function sheetOf({ name, grid }: Table): Sheet {
  const { header, body } = arrange(grid)
  const keys = header.map((text, at) => (text && header.indexOf(text) === at ? text : `${text || '列'}${at + 1}`))
  const sheet: Sheet = { name, rows: [], totals: [] }
  for (const [index, row] of body.entries()) {
    const entries = keys.map((key, at) => {
      const cell = row[at] ?? ''
      const value = valueIn(cell)
      const isRepeat =
        isMerged(cell, row[at - 1]) || (typeof value === 'number' && isMerged(cell, body[index - 1]?.[at]))
      return [key, isRepeat ? null : value]
    })
    const isTotal = row.slice(0, 2).some((cell) => TOTAL.test(textOf(cell)))
    sheet[isTotal ? 'totals' : 'rows'].push(Object.fromEntries(entries))
  }
  return sheet
}

function valueIn(cell: Cell): SheetRow[string] {
  return numberIn(cell) ?? (typeof cell === 'object' ? cell.value : undefined) ?? (textOf(cell) || null)
}
