/** In a quote or a list too. Tildes before other words are a tone of voice. */
const FENCE = /^([\s>]*)(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,}(?=[\w+#.-]*\s*$))(.*)$/
const QUOTE = /^ {0,3}(?:>(?: |$))+/
const RULE = /^ {0,3}([-*_=])(?: *\1){2,} *$/
const TABLE_DIVIDER = /^(?=.*\|)(?=.*-)[\s|:-]+$/
const TARGET = String.raw`\(<?(?=[^\s()]{0,200}[./:#])((?:[^\s()<>]|\([^\s()]*\)){1,2000})>?(?: "[^"]*")?\)`
/** Inline code, links and bare URLs: what they hold is never read as emphasis. */
const LITERAL = new RegExp(
  [
    '(`{1,3})([^`]+)\\1',
    String.raw`(?:(?<![\w\]])|(?=\[[^[\]]{0,500}\]\(https?:))!?\[((?:[^[\]]|\[[^[\]]{0,100}\]){0,500})\]${TARGET}`,
    String.raw`<(https?://[^\s<>]+)>`,
    String.raw`https?://[!-~]*[\w/=#&%+-]`,
  ].join('|'),
  'g',
)
/** A mark between two operands is arithmetic or part of a name: `2*3*4`, `长*宽*高`, `2**10`, `snake_case`. */
const EMPHASES = [
  /(?<![A-Za-z0-9*])\*{2,3}(?![\s*])(.{1,1000}?)(?<![\s*(])\*{2,3}(?!\*)/g,
  /(?<=[A-Za-z0-9])\*\*(\p{Script=Han}[^*]{0,1000})\*\*/gu,
  /(?<=[A-Za-z])\*\*([\w.]{1,50})\*\*(?=\p{Script=Han})/gu,
  /(?<![\p{L}\w*)\]])\*(?=[\p{L}\p{N}])([^*]{1,1000})(?<=[\p{L}\p{N}。！？.!?])\*(?![\w*(])/gu,
  /(?<=\p{Script=Han})\*(\p{Script=Han}{1,50})\*(?![\p{L}\w*(（])/gu,
  /(?<!\w)__(?![a-z_]+__)(?!\s)([^_]{1,1000})(?<!\s)__(?!\w)/g,
  /(?<![^\s])_(?=[\p{L}\p{N}])([^_]{1,1000})(?<=[\p{L}\p{N}])_(?![^\s，。,.])/gu,
  /(?<!~)~~(?![\s~])([^~]{1,1000})(?<!\s)~~(?!~)/g,
]
const PLACEHOLDER = /\uE000(\d+)\uE001/g

/** Markdown as text that reads well in QQ, which renders none of it. Code, URLs and arithmetic stay as written. */
export function markdownToPlainText(markdown: string): string {
  const source = markdown.split(/\r\n?|\n/)
  const lines: string[] = []
  let fence: { mark: string; isQuoted: boolean } | undefined
  let inTable = false
  for (const [index, line] of source.entries()) {
    const [, margin = '', mark, language = ''] = FENCE.exec(line) ?? []
    if (mark && !fence) fence = { mark, isQuoted: margin.includes('>') }
    else if (fence && mark?.startsWith(fence.mark) && !language.trim()) fence = undefined
    else if (fence) lines.push(fence.isQuoted ? line.replace(QUOTE, '') : line)
    else {
      inTable = line.includes('|') && (inTable || TABLE_DIVIDER.test(source[index + 1] ?? ''))
      if (inTable && TABLE_DIVIDER.test(line)) continue
      const plain = inTable ? tableRow(line) : inline(withoutBlockMarks(line)).trimEnd()
      if (plain || lines.at(-1)) lines.push(plain)
    }
  }
  return lines.join('\n').trimEnd()
}

function withoutBlockMarks(line: string): string {
  if (RULE.test(line)) return ''
  return line
    .replace(QUOTE, '')
    .replace(/^ {0,3}#{1,6} +(.*?)(?: #{1,6})?$/, '$1')
    .replace(/^([ \t]*)[-*+] +(?:\[([ xX])\] +)?/, (_mark, indent: string, box?: string) => {
      return `${indent}${box === undefined ? '•' : box === ' ' ? '☐' : '☑'} `
    })
}

function tableRow(line: string): string {
  const cells = line.trim().match(/(?:`[^`]*`|\\\||[^|])+/g) ?? []
  return cells.map((cell) => inline(cell.trim().replaceAll('\\|', '|'), '；')).join('｜')
}

function inline(line: string, lineBreak = '\n'): string {
  const literals: string[] = []
  const guarded = line
    .replace(/[\uE000\uE001]/g, '')
    .replace(LITERAL, (whole, _ticks, code?: string, label?: string, target?: string, bracketed?: string) => {
      const link = target && (label && label !== target ? `${inline(label)} ( ${target} )` : target)
      return `\uE000${literals.push(code ?? link ?? bracketed ?? whole) - 1}\uE001`
    })
    .replace(/<br ?\/?>/g, lineBreak)
  return EMPHASES.reduce((text, emphasis) => text.replace(emphasis, '$1'), guarded).replace(
    PLACEHOLDER,
    (_placeholder, index: string) => literals[Number(index)] ?? '',
  )
}
