import JSZip from 'jszip'

/** A Word document with a heading, a paragraph and a table of one row. */
export function docxOf({ heading, text, row }: { heading: string; text: string; row: string[] }) {
  const paragraph = (words: string, style = '') => `<w:p>${style}<w:r><w:t>${words}</w:t></w:r></w:p>`
  const body = [
    paragraph(heading, '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>'),
    paragraph(text),
    `<w:tbl><w:tr>${row.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join('')}</w:tr></w:tbl>`,
  ].join('')
  return packDocx(body)
}

/** `parts` holds further files of the `word` folder, by name. */
export function packDocx(body: string, parts: Record<string, string> = {}) {
  const namespace = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main'
  const document = `<w:document xmlns:w="${namespace}"><w:body>${body}</w:body></w:document>`
  const zip = new JSZip()
  for (const [name, xml] of Object.entries({ document, ...parts })) zip.file(`word/${name}.xml`, Buffer.from(xml))
  return zip.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE', compressionOptions: { level: 1 } })
}
