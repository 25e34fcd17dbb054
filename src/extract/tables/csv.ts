import Papa from 'papaparse'
import { Failure } from '../../core/failure.ts'
import type { Grid } from './table.ts'

const DELIMITERS = [',', '\t', ';', '|', '，']
const SAMPLE_ROWS = 40
/** Excel obeys this as a first line. */
const DECLARED = /^sep=(.)\n/i

export function readCsv(text: string): Grid {
  const [declaration = '', delimiter = delimiterOf(text)] = DECLARED.exec(text) ?? []
  const { data, errors } = Papa.parse<string[]>(text.slice(declaration.length), { delimiter, newline: '\n' })
  const broken = errors.find(({ type }) => type === 'Quotes')
  if (broken) {
    const line = text.slice(0, declaration.length + (broken.index ?? 0)).split('\n').length
    throw new Failure('unsupported', `这份 CSV 第 ${line} 行的引号没有配对`, { hint: '用 Excel 或 WPS 打开后另存一次' })
  }
  // `="007"` is how exports keep Excel from taking an id for a number.
  for (const row of data) for (const [at, cell] of row.entries()) row[at] = cell.trim().replace(/^="(.*)"$/, '$1')
  return data
}

/** The one that cuts the most rows into equally many cells. Papa's own guess is misled by a title above the header. */
function delimiterOf(text: string): string {
  const scores = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(text.slice(0, 65_536), { delimiter, newline: '\n', preview: SAMPLE_ROWS })
    const widths = data.map(({ length }) => length).filter((width) => width > 1)
    return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length + width / 1000))
  })
  return DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ','
}
