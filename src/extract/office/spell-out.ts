import { strFromU8, strToU8 } from 'fflate'
import Nzh from 'nzh'
import { shifted } from './raised.ts'

// anydoc knows nothing of raised or hidden text, Chinese numbering or where a slide begins. So those are put into the
// words before it reads them.

const SLIDE = '⟦slide⟧'
const WORD_RUN = /(<w:rPr>.*?<\/w:rPr>)(?:(\s*(?:<w:(?:lastRenderedPageBreak|tab)\/>)*<w:t(?: [^>]*)?>)([^<]*))?/gs
/** Most of what Word writes. Without it, a long book fits in memory. */
const LOOKS_ONLY =
  /<w:(?:rFonts|sz|szCs|lang|color|kern|spacing|ind|jc|shd|[bi]|[bi]Cs|u|tcW|vAlign|proofErr|snapToGrid|adjustRightInd|widowControl|autoSpaceD[EN]|top|left|bottom|right)(?: [^<>]*)?\/>| (?:w:rsid\w*|w14:(?:para|text)Id)="\w*"/g
const SLIDE_RUN = /(<a:rPr [^>]*\bbaseline="(-?)[1-9].*?<a:t>)([^<]*)/gs

const counting = (number: number) => Nzh.cn.encodeS(number, { tenMin: true })
const NUMERALS: Record<string, (number: number) => string | undefined> = {
  chineseCounting: counting,
  chineseCountingThousand: counting,
  japaneseCounting: counting,
  taiwaneseCountingThousand: counting,
  chineseLegalSimplified: (number) => Nzh.cn.encodeB(number),
  ideographTraditional: (number) => '甲乙丙丁戊己庚辛壬癸'[number - 1],
  decimalEnclosedCircle: circled,
  decimalEnclosedCircleChinese: circled,
}

function circled(number: number): string | undefined {
  return number >= 1 && number <= 20 ? String.fromCharCode(0x245f + number) : undefined
}

const REWRITES: [path: RegExp, rewrite: (xml: string) => string][] = [
  [/^word\/(document\d*|footnotes|endnotes)\.xml$/, wordRuns],
  [/^word\/numbering\.xml$/, (xml) => xml.replace(/<w:abstractNum .*?<\/w:abstractNum>/gs, markNumerals)],
  [/^ppt\/slides\/[^/]+\.xml$/, slide],
]

export function spellOut(parts: Record<string, Uint8Array>): Record<string, Uint8Array> {
  for (const [path, bytes] of Object.entries(parts)) {
    const rewrite = REWRITES.find(([pattern]) => pattern.test(path))?.[1]
    // A part in UTF-16, which no office program writes, is left to anydoc.
    if (rewrite && !bytes.subarray(0, 4).includes(0)) parts[path] = strToU8(rewrite(strFromU8(bytes)))
  }
  return parts
}

/** Puts the numbers of clauses and slides where `spellOut` left marks for them. */
export function fillMarks(text: string): string {
  let slides = 0
  return text
    .replace(/⟦(\w+) (\d+)⟧/g, (_, format: string, number: string) => NUMERALS[format]?.(Number(number)) ?? number)
    .replaceAll(SLIDE, () => `[第 ${++slides} 页]`)
}

function wordRuns(xml: string): string {
  return xml
    .replace(LOOKS_ONLY, '')
    .replace(/<w:rPrChange [^>]*(?<!\/)>.*?<\/w:rPrChange>/gs, '')
    .replace(WORD_RUN, (run, format: string, opening?: string, text = '') => {
      if (!opening) return run
      const isHidden = /<w:vanish( w:val="(1|true|on)")?\s*\/>/.test(format)
      return (
        (format === '<w:rPr></w:rPr>' ? '' : format) +
        opening +
        (isHidden ? '' : shifted(text, /<w:vertAlign w:val="(\w+)"/.exec(format)?.[1]))
      )
    })
}

function markNumerals(list: string): string {
  const level = /<w:lvl [^>]*w:ilvl="(\d)".*?<\/w:lvl>/gs
  const formats: (string | undefined)[] = []
  return list.replace(level, (xml, index: string) => {
    formats[Number(index)] = /<w:numFmt w:val="(\w+)"/.exec(xml)?.[1]
    if (xml.includes('<w:isLgl')) return xml
    return xml.replace(/%(\d)/g, (place, number: string) => {
      const format = formats[Number(number) - 1] ?? ''
      return Object.hasOwn(NUMERALS, format) ? `⟦${format} ${place}⟧` : place
    })
  })
}

function slide(xml: string): string {
  const mark = `<p:sp><p:txBody><a:p><a:r><a:t>${SLIDE}</a:t></a:r></a:p></p:txBody></p:sp>`
  return xml
    .replace('<p:spTree>', `$&${mark}`)
    .replace(/<a:r>.*?<\/a:r>/gs, (run) =>
      run.replace(SLIDE_RUN, (_, opening, minus, text) => opening + shifted(text, minus ? 'subscript' : 'superscript')),
    )
}
