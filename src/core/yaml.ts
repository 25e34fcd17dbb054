import { type Document, isNode, isPair, isScalar, isSeq, LineCounter, parseDocument, type Scalar, visit } from 'yaml'
import type { Problem } from './conform.ts'
import { Failure } from './failure.ts'
import { openIdOf } from './open-id.ts'

/** The usual reasons why a line does not parse. */
const SLIPS: [RegExp, string][] = [
  [/^\s*```/, '把代码块的 ``` 也复制进来了'],
  [/^ *\t/, '缩进用了 Tab'],
  [/^ *\u3000/, '缩进里有全角空格'],
  [/^[\s-]*\w+：/, '冒号是全角标点'],
  [/^[\s-]*\w+:\S/, '冒号后面少了空格'],
  [/[[{,]\s*(\w+: )?\$\{/, '括号里的环境变量要用引号括起来'],
]

/** Two quoting mistakes: Chinese quotes around a key or an address, and a Windows path whose backslashes would be read as escapes. */
const LITERALLY = [/^[“”‘’]([ -~]*)[“”‘’]$/, /^"([a-z]:\\(?!\\)[^"\n]*)"$/i]

/** The keys whose values are sentences, in which `#周报` is a word rather than a comment. */
const PROSE_KEY = /^(description|instructions|brief|behavior|profile|prompt|context|line|note)$/i
/** The rest of a line from a `#` that starts a word, or is itself spoken of, up to any real comment. */
const HASH_WORD = /^[ \t]*#(?:[^\s#]| (?=开头|结尾|号|符号)).*?(?=[ \t]+# |[ \t]*$)/

/** JSON pasted under a key often has no indentation, without which YAML ends its brackets early. */
function withBracketsIndented(text: string): string {
  let depth = 0
  const indented = text.replace(/^.+$/gm, (line) => {
    const isInside = depth > 0
    if (/^\s*"[^"]*": *[[{]\s*$/.test(line) || (isInside && /^\s*[[{]\s*$/.test(line))) depth++
    else if (isInside && /^\s*[\]}]/.test(line)) depth--
    return isInside && /^\S/.test(line) ? `  ${line}` : line
  })
  return indented !== text && parseDocument(text).errors.length > 0 ? indented : text
}

export const looksLikeList = (value: unknown): boolean => typeof value === 'string' && /[，、]/.test(value)

/** YAML that a person typed, able to say on which line a value stands. */
export class YamlFile {
  readonly document: Document
  /** What was parsed, which the nodes' ranges point into. */
  readonly text: string
  readonly #lines = new LineCounter()

  constructor(typed: string, name: string) {
    // Text copied from a web page or a chat often holds invisible characters.
    const text = withBracketsIndented(typed.replaceAll('\u00a0', ' ').replace(/[\u200b\ufeff]/g, ''))
    this.text = text
    // Pretty errors quote the source line, which may hold a secret.
    this.document = parseDocument(text, { lineCounter: this.#lines, prettyErrors: false })
    visit(this.document, {
      Scalar: (key, node, ancestors) => {
        this.#readAsMeant(node, text)
        const parent = ancestors.at(-1)
        const isProse =
          key === 'value' && isPair(parent) && isScalar(parent.key) && PROSE_KEY.test(String(parent.key.value))
        // A list item that is nothing but a comment, as in `- #周报`, was meant as a word too.
        if (isProse || (typeof key === 'number' && node.source === '')) keepHashWords(node, text)
      },
    })
    const [error] = this.document.errors
    if (error) {
      const { line } = this.#lines.linePos(error.pos[0])
      const source = text.split('\n')[line - 1] ?? ''
      const cause =
        error.code === 'DUPLICATE_KEY'
          ? '这一项前面已经写过，请把两处并成一处'
          : SLIPS.find(([slip]) => slip.test(source))?.[1]
      throw new Failure('config', `${name} 第 ${line} 行不是有效的 YAML：${cause ?? error.message}`, {
        hint: '缩进用空格，冒号和逗号用半角且后面留一个空格；含反斜杠或花括号的值用单引号括起来',
      })
    }
  }

  get value(): unknown {
    return this.document.toJS()
  }

  /** The problem with the line of its value, or of the nearest section around it. */
  locate({ path, message }: Problem): Problem {
    for (let depth = path.length; depth > 0; depth--) {
      const node = this.document.getIn(asYamlPath(this.document, path.slice(0, depth)), true)
      if (isNode(node) && node.range)
        return { path, message: `${message}（第 ${this.#lines.linePos(node.range[0]).line} 行）` }
    }
    return { path, message }
  }

  /** Valid YAML that its writer probably meant otherwise. */
  doubts(): Problem[] {
    const doubts: Problem[] = []
    visit(this.document, {
      Scalar: (key, node, ancestors) => {
        const where = `（第 ${this.#lines.linePos(node.range?.[0] ?? 0).line} 行）`
        const doubt = (message: string) => void doubts.push({ path: [], message: message + where })
        const parent = ancestors.at(-1)
        if (key === 'key' && String(node.value).startsWith('\u3000')) doubt('缩进里有全角空格，请改成半角')
        else if (isSeq(parent) && parent.flow && node.type === 'PLAIN' && looksLikeList(node.value))
          doubt('列表里有全角标点：是几项就改用半角逗号，是一项就用引号括起来')
      },
    })
    return doubts
  }

  #readAsMeant(node: Scalar, text: string): void {
    const [start = 0, end = 0] = node.range ?? []
    const [, literal] = LITERALLY.flatMap((spelling) => spelling.exec(text.slice(start, end)) ?? [])
    if (literal !== undefined) {
      Object.assign(node, { value: literal, type: 'QUOTE_SINGLE' })
      this.document.errors = this.document.errors.filter(({ pos }) => pos[0] < start || pos[0] >= end)
    }
    // A number that would lose its spelling, such as the token 007, stays text.
    const isExact = node.source === String(node.value) && Math.abs(Number(node.value)) <= Number.MAX_SAFE_INTEGER
    if (typeof node.value === 'number' && !isExact) node.value = node.source
  }
}

function keepHashWords(node: Scalar, text: string): void {
  const rest = node.type === 'PLAIN' && HASH_WORD.exec(text.slice(node.range?.[1]).split('\n', 1)[0] ?? '')
  if (!rest || !node.range) return
  node.range[1] += rest[0].length
  Object.assign(node, { value: `${node.source}${rest[0]}`.trim(), type: 'QUOTE_DOUBLE', comment: undefined })
}

/** In YAML, `300001:` and `"300001":` are different keys. Picks the spelling that the document has, and for a
 * new key the OpenID behind a short id. */
export function asYamlPath(document: Document, path: readonly PropertyKey[]): PropertyKey[] {
  const found: PropertyKey[] = []
  for (const key of path.map(String)) {
    if (!/^\d+$/.test(key)) found.push(key)
    else {
      const openId = openIdOf(Number(key))
      const spellings = [key, Number(key), openId?.toLowerCase() ?? []].flat()
      found.push(spellings.find((each) => document.hasIn([...found, each])) ?? openId ?? Number(key))
    }
  }
  return found
}
