import { unzipSync, zipSync } from 'fflate'
import { Failure } from '../../core/failure.ts'
import { describeSize, MEGABYTE } from '../../core/size.ts'
import type { Extracted } from '../jobs.ts'
import type { Table } from '../tables/table.ts'

const LARGEST_MARKUP = 40 * MEGABYTE
/** Pictures, films and a pivot table's copy of its data make up most of a large file, and none of its text. */
const HOLDS_TEXT = /^(?!.*pivotCacheRecords).*\.(xml|rels)$/i

/** A Word, Excel or PowerPoint file. */
export async function readOffice(bytes: Uint8Array): Promise<Extracted | Table[]> {
  try {
    const parts = unpack(bytes)
    const has = (name: RegExp) => Object.keys(parts).some((path) => name.test(path))
    if (has(/^xl\/workbook.*\.xml$/i)) return await (await import('./workbook.ts')).readWorkbook(parts)
    if (!has(/^(word|ppt)\/|(document|presentation)\.xml$/i)) {
      throw new Failure('unsupported', '这是压缩包或别的二进制文件，不是 docx、xlsx 或 pptx', {
        hint: '压缩包先解压；别的文档用 Office 或 WPS 另存为这三种之一',
      })
    }
    if (has(/presentation\.xml$/i) && !has(/(^|\/)slides?(\/[^/]+|\d*)\.xml$/i)) return { title: '', text: '' }
    const [{ spellOut }, { readProse }] = await Promise.all([import('./spell-out.ts'), import('./prose.ts')])
    return { title: '', text: readProse(zipSync(spellOut(parts), { level: 0 })) }
  } catch (cause) {
    if (cause instanceof Failure) throw cause
    throw new Failure('unsupported', '这个文件已损坏，或者没有传完', { hint: '用 Office 或 WPS 打开后另存一次' })
  }
}

/** No part grows past the size that it declares, so a bomb is refused before it is unpacked. */
function unpack(bytes: Uint8Array): Record<string, Uint8Array> {
  let total = 0
  const parts = unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (!HOLDS_TEXT.test(name)) return false
      total += originalSize
      if (total <= LARGEST_MARKUP) return true
      throw new Failure('limit', `这个文件的文字部分解压后超过了 ${describeSize(LARGEST_MARKUP)}`, {
        hint: '把它拆成几份',
      })
    },
  })
  // One that declares too little comes out cut short, and anydoc would read it as if it were whole.
  const cut = Object.entries(parts).find(([, xml]) => !/^$|>[\s\0]*$/.test(String.fromCharCode(...xml.subarray(-256))))
  if (cut) throw new Error(`${cut[0]} 不完整`)
  return parts
}
