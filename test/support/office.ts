import { strToU8, zipSync } from 'fflate'

const SCHEMAS = 'http://schemas.openxmlformats.org'
const RELATION = `${SCHEMAS}/officeDocument/2006/relationships`

/** `links` maps a folder's `.rels` file to its relations, each as `type target`. */
function pack(parts: Record<string, string>, links: Record<string, string[]>): Buffer {
  const relation = (link: string, index: number) => {
    const [type, target] = link.split(' ')
    return `<Relationship Id="rId${index + 1}" Type="${RELATION}/${type}" Target="${target}"/>`
  }
  const relations = Object.entries(links).map(([path, all]) => [
    path,
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${all.map(relation).join('')}</Relationships>`,
  ])
  const types = ['[Content_Types].xml', `<Types xmlns="${SCHEMAS}/package/2006/content-types"/>`]
  const files = [...Object.entries(parts), ...relations, types].map(([path, xml = '']) => [path, strToU8(xml)])
  return Buffer.from(zipSync(Object.fromEntries(files), { level: 1 }))
}

export const run = (words: string, format = '') => `<w:r><w:rPr>${format}</w:rPr><w:t>${words}</w:t></w:r>`
export const paragraph = (runs: string, format = '') => `<w:p><w:pPr>${format}</w:pPr>${runs}</w:p>`

/** A Word document with a heading, a paragraph and a table of one row. */
export function docxOf({ heading, text, row }: { heading: string; text: string; row: string[] }) {
  const table = `<w:tbl><w:tr>${row.map((cell) => `<w:tc>${paragraph(run(cell))}</w:tc>`).join('')}</w:tr></w:tbl>`
  const styles = '<w:style w:type="paragraph" w:styleId="1"><w:name w:val="heading 1"/></w:style>'
  return packDocx(paragraph(run(heading), '<w:pStyle w:val="1"/>') + paragraph(run(text)) + table, { styles })
}

/** `parts` holds the insides of further files of the `word` folder, by name. */
export function packDocx(body: string, parts: Record<string, string> = {}) {
  const files = Object.entries({ document: `<w:body>${body}</w:body>`, ...parts }).map(([name, xml]) => [
    `word/${name}.xml`,
    `<w:${name} xmlns:w="${SCHEMAS}/wordprocessingml/2006/main">${xml}</w:${name}>`,
  ])
  return pack(Object.fromEntries(files), {
    '_rels/.rels': ['officeDocument word/document.xml'],
    'word/_rels/document.xml.rels': Object.keys(parts).map((name) => `${name} ${name}.xml`),
  })
}

/** A presentation with the runs of one paragraph on each slide. */
export function pptxOf(slides: string[]) {
  const spaces = `xmlns:p="${SCHEMAS}/presentationml/2006/main" xmlns:a="${SCHEMAS}/drawingml/2006/main" xmlns:r="${RELATION}"`
  const ids = slides.map((_, index) => `<p:sldId id="${256 + index}" r:id="rId${index + 1}"/>`).join('')
  const files = slides.map((runs, index) => [
    `ppt/slides/slide${index}.xml`,
    `<p:sld ${spaces}><p:cSld><p:spTree><p:sp><p:txBody><a:p>${runs}</a:p></p:txBody></p:sp></p:spTree></p:cSld></p:sld>`,
  ])
  const presentation = `<p:presentation ${spaces}><p:sldIdLst>${ids}</p:sldIdLst></p:presentation>`
  return pack(
    { 'ppt/presentation.xml': presentation, ...Object.fromEntries(files) },
    {
      '_rels/.rels': ['officeDocument ppt/presentation.xml'],
      'ppt/_rels/presentation.xml.rels': slides.map((_, index) => `slide slides/slide${index}.xml`),
    },
  )
}

/** A number with its format, or with the formula that gave it. */
type SheetCell = string | number | null | { value?: number | string; format?: number | string; formula?: string }

/** A workbook of one sheet. A format is the number of a built-in one, or a pattern. */
export function xlsxOf(rows: SheetCell[][], { merges = [] as string[], hiddenRow = 0 } = {}) {
  const space = `xmlns="${SCHEMAS}/spreadsheetml/2006/main" xmlns:r="${RELATION}"`
  const formats: (number | string)[] = [0]
  const cellOf = (cell: SheetCell, at: string) => {
    if (cell === null) return ''
    if (typeof cell === 'string') return `<c r="${at}" t="inlineStr"><is><t>${cell}</t></is></c>`
    const { value, format = 0, formula } = typeof cell === 'number' ? { value: cell } : cell
    const inside = `${formula ? `<f>${formula}</f>` : ''}${value === undefined ? '' : `<v>${value}</v>`}`
    return `<c r="${at}" s="${formats.push(format) - 1}" t="${typeof value === 'string' ? 'str' : 'n'}">${inside}</c>`
  }
  const data = rows.map((row, y) => {
    const cells = row.map((cell, x) => cellOf(cell, String.fromCharCode(65 + x) + (y + 1)))
    return `<row r="${y + 1}" hidden="${Number(y + 1 === hiddenRow)}">${cells.join('')}</row>`
  })
  const merged = merges.map((range) => `<mergeCell ref="${range}"/>`).join('')
  const patterns = formats.map((format, index) =>
    typeof format === 'string' ? `<numFmt numFmtId="${200 + index}" formatCode='${format}'/>` : '',
  )
  const styles = formats.map((format, index) => `<xf numFmtId="${typeof format === 'string' ? 200 + index : format}"/>`)
  return pack(
    {
      'xl/workbook.xml': `<workbook ${space}><sheets><sheet name="账目" sheetId="1" r:id="rId1"/></sheets></workbook>`,
      'xl/sheet.xml': `<worksheet ${space}><sheetData>${data.join('')}</sheetData><mergeCells>${merged}</mergeCells></worksheet>`,
      'xl/styles.xml': `<styleSheet ${space}><numFmts>${patterns.join('')}</numFmts><cellXfs>${styles.join('')}</cellXfs></styleSheet>`,
    },
    {
      '_rels/.rels': ['officeDocument xl/workbook.xml'],
      'xl/_rels/workbook.xml.rels': ['worksheet sheet.xml', 'styles styles.xml'],
    },
  )
}
