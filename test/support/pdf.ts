/** In place of a page's lines: a picture that fills it. */
export const SCAN: string[] = []

/** A PDF with one list of lines per page, in a Chinese font that is named but not embedded, as Acrobat writes it. */
export function pdfOf(pages: string[][], title = ''): Buffer {
  const hex = (text: string) => Buffer.from(text, 'utf16le').swap16().toString('hex')
  const stream = (lines: string[], index: number) =>
    lines === SCAN
      ? `595 0 0 842 0 0 cm BI /W 2 /H 1 /CS /G /BPC 8 ID \x80${String.fromCharCode(65 + 20 * index)} EI`
      : `BT /F 12 Tf 16 TL 40 800 Td ${lines.map((line) => `<${hex(line)}> Tj T*`).join(' ')} ET`
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${5 + 2 * index} 0 R`).join(' ')}]>>`,
    '<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font' +
      '/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>' +
      '/FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6>>>>]>>',
    `<</Title<feff${hex(title)}>>>`,
    ...pages.flatMap((lines, index) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents ${6 + 2 * index} 0 R>>`,
      `<</Length ${stream(lines, index).length}>>\nstream\n${stream(lines, index)}\nendstream`,
    ]),
  ]
  let file = '%PDF-1.4\n'
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`
    file += `${index + 1} 0 obj\n${object}\nendobj\n`
  }
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R/Info 4 0 R>>\nstartxref\n${file.length}\n%%EOF`
  return Buffer.from(file + table + trailer, 'latin1')
}
