/** A cell's text as it is shown, and its value where that differs. A merged cell is one object in all its places. */
export type Cell = string | { text: string; value?: string | number | boolean }

export type Grid = Cell[][]

export interface Table {
  name: string
  grid: Grid
  note?: string
}

/** The header is looked for among this many rows. */
const OPENING_ROWS = 40
const TALLEST_HEADER = 3

export const textOf = (cell: Cell | undefined): string => (typeof cell === 'object' ? cell.text : (cell ?? ''))

export const isMerged = (cell: Cell | undefined, neighbour: Cell | undefined) =>
  typeof cell === 'object' && cell === neighbour

/** A row's texts, each merged cell once. */
const wordsIn = (row: Cell[]) => row.flatMap((cell, at) => (isMerged(cell, row[at - 1]) ? [] : textOf(cell) || []))

const filledIn = (row: Cell[]) => (wordsIn(row).length > 1 ? row.filter(textOf).length : 1)

/** Tells the lines above a table from its header and its body. Empty rows and columns are dropped. */
export function arrange(grid: Grid): { titles: string[]; header: string[]; body: Grid } {
  const rows = grid.filter((row) => row.some(textOf))
  const opening = rows.slice(0, OPENING_ROWS)
  const usual = opening.map(filledIn).sort((a, b) => a - b)[Math.floor(opening.length * 0.75)] ?? 0
  // A header may leave its corner empty.
  const isHeader = (row: Cell[]) => filledIn(row) * 2 > usual || (usual === 2 && !textOf(row[0]) && textOf(row[1]))
  const top = Math.max(0, opening.findIndex(isHeader))
  const table = withoutEmptyColumns(rows.slice(top))
  let height = holdsData(table[0]) ? 0 : 1
  while (height < TALLEST_HEADER && divides(table, height)) height++
  const heading = table.slice(0, height)
  const width = table.reduce((most, { length }) => Math.max(most, length), 0)
  const header = Array.from(
    { length: width },
    (_, at) =>
      [...new Set(heading.map((row) => textOf(row[at])))].filter(Boolean).join(' ') || (height ? '' : `列${at + 1}`),
  )
  return { titles: rows.slice(0, top).map((row) => wordsIn(row).join(' ')), header, body: table.slice(height) }
}

function withoutEmptyColumns(rows: Grid): Grid {
  const used: boolean[] = []
  for (const row of rows) for (const [at, cell] of row.entries()) used[at] ||= textOf(cell) !== ''
  return used.includes(false) ? rows.map((row) => row.filter((_, at) => used[at])) : rows
}

/** A table may have no header. The numbers that head columns are years, or count up as the days of a month do. */
function holdsData(row: Cell[] = []): boolean {
  const numbers = row.flatMap((cell) => numberIn(cell) ?? [])
  const countsUp = numbers.length > 2 && numbers.every((number, at) => number === at + 1)
  return !countsUp && numbers.some((number) => !Number.isInteger(number) || number < 1990 || number > 2100)
}

/** Whether a row names the parts of the merged headings above it, as 语文 and 数学 under 成绩. */
function divides(table: Grid, index: number): boolean {
  const [above = [], row = [], below = []] = [table[index - 1], table[index], table[index + 1]]
  if (holdsData(row) || row.some((cell, at) => isMerged(cell, below[at]) && cell !== above[at])) return false
  return above.some((cell, at) => isMerged(cell, above[at - 1]) && textOf(row[at]) && !isMerged(row[at], row[at - 1]))
}

/** Written so that it can mean only one number. A leading zero or more than 15 digits makes it an id. */
const PLAIN_NUMBER = /^([-+]?[¥￥$]?|[¥￥$]-)(0|[1-9]\d{0,2}(,\d{3}){1,4}|[1-9]\d{0,14})(\.\d+(E[-+]0?\d)?)?%?$/

export function numberIn(cell: Cell): number | undefined {
  if (typeof cell === 'object' && cell.value !== undefined)
    return typeof cell.value === 'number' ? cell.value : undefined
  const text = textOf(cell)
    .replace(/[！-～]/g, (wide) => wide.normalize('NFKC'))
    .replace('−', '-')
  return PLAIN_NUMBER.test(text) ? Number(text.replace(/[¥￥$,]/g, '').replace('%', 'e-2')) : undefined
}

const lineOf = (texts: string[]) =>
  `|${texts.map((text) => text.replace(/\s*\n\s*/g, ' ').replaceAll('|', '\\|')).join('|')}|`

/** As Markdown. Words merged downwards are repeated, so that a row can be read alone; an amount is given once. */
export function tableText(grid: Grid): string {
  const { titles, header, body } = arrange(grid)
  if (header.length === 0) return ''
  const lines = body.map((row, index) =>
    lineOf(
      header.map((_, at) => {
        const cell = row[at] ?? ''
        if (isMerged(cell, row[at - 1])) return ''
        return isMerged(cell, body[index - 1]?.[at]) && numberIn(cell) !== undefined ? '（并入上格）' : textOf(cell)
      }),
    ),
  )
  return [...titles, [lineOf(header), lineOf(header.map(() => '-')), ...lines].join('\n')].join('\n\n')
}
