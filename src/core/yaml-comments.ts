import { CST, isCollection, isMap, isNode, isScalar, Lexer, type Node, parseDocument, visit } from 'yaml'
import type { YamlFile } from './yaml.ts'

// The YAML library hangs a comment on whichever node its parser reaches next, so an edit loses or moves it. Here each
// comment is given to the entry that a reader would give it to, and is put back as text.

/** A key with its value, or an item of a list. */
interface Entry {
  /** The same object before and after an edit. */
  identity: unknown
  value: unknown
  start: number
  parent: Entry | undefined
}

interface Note {
  /** With any blank lines before it. */
  lines: string[]
  /** It is removed with this entry. Without one it belongs to the file. */
  owner: Entry | undefined
  /** The last two are within the owner: between its entries, or after them all. */
  place: 'above' | 'beside' | 'among' | 'last'
  /** For a note `among` entries: those that come before it. */
  follows?: Entry[]
}

const rangeOf = (node: unknown) => (isNode(node) && node.range) || [0, 0, 0]
const isFlow = (node: unknown) => isCollection(node) && node.flow === true
const lineageOf = (entry: Entry | undefined): Entry[] => (entry ? [entry, ...lineageOf(entry.parent)] : [])
const lineStart = (text: string, offset: number) => text.slice(0, offset).lastIndexOf('\n') + 1
const lineOf = (text: string, offset: number) => text.slice(0, offset).split('\n').length - 1

/** In the order in which they are written. */
function entriesOf(node: unknown, parent?: Entry): Entry[] {
  if (!isCollection(node)) return []
  const heads = isMap(node)
    ? node.items.map((pair) => ({ identity: pair, value: pair.value, start: rangeOf(pair.key)[0] }))
    : node.items.map((item) => ({ identity: item, value: item, start: rangeOf(item)[0] }))
  return heads.map((head) => ({ ...head, parent })).flatMap((entry) => [entry, ...entriesOf(entry.value, entry)])
}

/** Where its key, or its dash, stands. */
function columnOf(text: string, { identity, value, start }: Entry): number {
  const from = lineStart(text, start)
  return identity === value ? text.slice(from).search(/\S/) : start - from
}

function* commentOffsets(text: string): Generator<number> {
  let [offset, previous] = [0, '']
  for (const token of new Lexer().lex(text)) {
    if (token.startsWith('#') && previous !== CST.SCALAR) yield offset
    if (![CST.DOCUMENT, CST.FLOW_END, CST.SCALAR].includes(token)) offset += token.length
    previous = token
  }
}

function notesOf({ text, document }: YamlFile): Note[] {
  const entries = entriesOf(document.contents)
  const blanksAbove = (offset: number) =>
    /\n\s*\n$/.test(text.slice(0, lineStart(text, offset))) ? [''] : ([] as string[])
  const restOfLine = (offset: number) => text.slice(offset).split('\n', 1)[0]?.trim() ?? ''

  function noteAt(offset: number): Note {
    const latest = lineageOf(entries.findLast(({ start }) => start <= offset))
    // What stands in brackets that have closed is out of the comment's reach.
    const closed = latest.findLast(({ value }) => isFlow(value) && rangeOf(value)[1] <= offset)
    const lineage = closed ? lineageOf(closed) : latest
    const before = text.slice(lineStart(text, offset), offset)
    if (before.trim() && lineage[0]) {
      const owner = lineage[0]
      // A `#` that was read as a word has become part of the value.
      const from = isScalar(owner.value) && !isBlockScalar(owner.value) ? rangeOf(owner.value)[1] : 0
      const isWord = from > offset && lineOf(text, from) === lineOf(text, offset)
      return { lines: [restOfLine(isWord ? from : offset)].filter(Boolean), owner, place: 'beside' }
    }
    const lines = [...blanksAbove(offset), restOfLine(offset)]
    const next = entries.find(({ start }) => start > offset)
    if (next && before.length <= columnOf(text, next) && !/\n\s*\n/.test(text.slice(offset, next.start)))
      return { lines, owner: next, place: 'above' }
    const owner = lineage.find((entry) => entry === next?.parent || columnOf(text, entry) < before.length)
    if (entries.length > 0 && (!next || next.parent !== owner)) return { lines, owner, place: 'last' }
    // A blank line keeps it apart from whichever entry comes next.
    if (/^.*\n\s*(\n|$)/.test(text.slice(offset))) lines.push('')
    const follows = entries.filter(({ parent, start }) => parent === owner && start < offset)
    return { lines, owner, place: 'among', follows }
  }

  const firstOnLine = entries.filter(({ start, parent }) => !parent || parent.start < lineStart(text, start))
  const spacing = firstOnLine.map((owner): Note => ({ lines: blanksAbove(owner.start), owner, place: 'above' }))
  return [...Array.from(commentOffsets(text), noteAt), ...spacing].filter(({ lines }) => lines.length > 0)
}

const isBlockScalar = (node: unknown) => isScalar(node) && node.type?.startsWith('BLOCK') === true

/** The file's text once `edit` has changed its document. A comment is removed only with its own entry. */
export function editKeepingComments(file: YamlFile, edit: () => void): string {
  const { document } = file
  const notes = notesOf(file)
  edit()
  const bare = { comment: null, commentBefore: null, spaceBefore: false }
  Object.assign(document, { comment: null, commentBefore: null })
  visit(document, { Node: (_key, node: Node) => void Object.assign(node, bare) })
  const edited = entriesOf(document.contents)
  const indexOf = (entry: Entry | undefined) => edited.findIndex(({ identity }) => identity === entry?.identity)
  const kept = notes.filter(({ owner }) => !owner || indexOf(owner) >= 0)
  // An entry needs a line of its own to have a comment.
  for (const { owner, place } of kept) {
    const around = lineageOf(edited[indexOf(owner)]).slice(place === 'among' ? 0 : 1)
    for (const node of [document.contents, ...around.map(({ value }) => value)])
      if (isCollection(node)) node.flow = undefined
  }

  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false })
  const written = entriesOf(parseDocument(text).contents)
  const rows = text.split('\n').map((line) => ({ inside: [] as string[], above: [] as string[], line }))
  const lastLineOf = (entry: Entry) => {
    const last = written.findLast((each) => lineageOf(each).includes(entry)) ?? entry
    return lineOf(text, Math.max(last.start, rangeOf(last.value)[1] - 1))
  }
  for (const { lines, owner, place, follows = [] } of kept) {
    const entry = written[indexOf(owner)]
    const indented = (column: number) => lines.map((line) => line && ' '.repeat(column) + line)
    const opensBlock = isBlockScalar(entry?.value) || (isCollection(entry?.value) && !isFlow(entry.value))
    const head = entry ? (opensBlock ? lineOf(text, entry.start) : lastLineOf(entry)) : -1
    const previous = written[follows.map(indexOf).findLast((index) => index >= 0) ?? -1]
    const row = rows[place === 'above' ? lineOf(text, entry?.start ?? 0) : head]
    if (row && place === 'above') row.above.push(...indented(row.line.search(/\S/)))
    else if (row && place === 'beside') row.line += ` ${lines.join(' ')}`
    else if (previous) rows[lastLineOf(previous) + 1]?.inside.push(...indented(columnOf(text, previous)))
    else {
      const after = place === 'among' ? head : entry ? lastLineOf(entry) : rows.length - 2
      // Indented under a block of text, it would become part of the text.
      const column = entry ? columnOf(text, entry) + (isBlockScalar(entry.value) ? 0 : 2) : 0
      rows[after + 1]?.inside.push(...indented(column))
    }
  }
  return rows
    .flatMap(({ inside, above, line }) => [
      ...[...inside, ...above].filter((each, at, all) => each || all[at - 1] !== ''),
      line,
    ])
    .join('\n')
    .replace(/^\n+/, '')
}
