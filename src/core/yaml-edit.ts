import { isDeepStrictEqual } from 'node:util'
import { type Document, isCollection, isMap, isNode, isScalar, isSeq, Pair, visit, YAMLMap } from 'yaml'
import { isRecord } from './json-schema.ts'
import { openIdOf } from './open-id.ts'
import { asYamlPath, looksLikeList, type YamlFile } from './yaml.ts'
import { editKeepingComments } from './yaml-comments.ts'

export interface YamlEdit {
  path: (string | number)[]
  /** Undefined removes the key. */
  value: unknown
}

/** The file's text with the edits made. */
export function editYaml(file: YamlFile, edits: YamlEdit[]): string {
  const { document } = file
  return editKeepingComments(file, () => {
    if (!isCollection(document.contents) || document.contents.items.length === 0) document.contents = new YAMLMap()
    for (const edit of edits) applyEdit(document, edit)
    visit(document, {
      Scalar(key, node) {
        if (typeof key === 'number' && !node.range && looksLikeList(node.value)) node.type = 'QUOTE_DOUBLE'
      },
    })
  })
}

function applyEdit(document: Document, edit: YamlEdit): void {
  const path = asYamlPath(document, edit.path)
  if (edit.value === undefined) {
    if (document.hasIn(path)) document.deleteIn(path)
    return
  }
  // A numeric key would otherwise start a list, and an empty section is null rather than a map.
  for (let depth = 1; depth < path.length; depth++) {
    const section = path.slice(0, depth)
    if (!isCollection(document.getIn(section, true))) document.setIn(section, new YAMLMap())
  }
  document.setIn(path, merged(document, document.getIn(path, true), withOpenIds(edit.value)))
}

/** A node for the value. Whatever stays of the old one keeps its nodes, and so its comments and its spelling. */
function merged(document: Document, old: unknown, value: unknown): unknown {
  if (isScalar(old) && typeof value !== 'object')
    return String(value).includes('\n') && value !== old.value
      ? document.createNode(value)
      : Object.assign(old, { value })
  if (isMap(old) && isRecord(value)) {
    const keyOf = ({ key }: Pair) => String(isScalar(key) ? key.value : key)
    const stay = old.items.filter((pair) => value[keyOf(pair)] !== undefined)
    for (const pair of stay) pair.value = merged(document, pair.value, value[keyOf(pair)])
    const added = Object.entries(value)
      .filter(([key, item]) => item !== undefined && !stay.some((pair) => keyOf(pair) === key))
      .map(([key, item]) => new Pair(document.createNode(key), document.createNode(item)))
    return Object.assign(old, { items: [...stay, ...added] })
  }
  if (!isSeq(old) || !Array.isArray(value)) return document.createNode(value)
  const spare = [...old.items]
  const take = (isWanted: (item: unknown) => boolean) =>
    spare.some(isWanted) && spare.splice(spare.findIndex(isWanted), 1)[0]
  const isSame = (node: unknown, item: unknown) =>
    isScalar(node) ? String(node.value) === String(item) : isNode(node) && isDeepStrictEqual(node.toJS(document), item)
  const unchanged = value.map((item) => take((node) => isSame(node, item)))
  // A map that differs is taken for an edited entry only if the list has kept its length.
  const edited = (item: unknown, index: number) =>
    isRecord(item) && value.length === old.items.length && take((node) => node === old.items[index])
  const items = value.map((item, index) => unchanged[index] || merged(document, edited(item, index), item))
  return Object.assign(old, { items })
}

/** Short ids are written as their OpenIDs, without which the bot could not write to them once the database is lost. */
function withOpenIds(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withOpenIds)
  if (!isRecord(value)) return (typeof value === 'number' && openIdOf(value)) || value
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [openIdOf(Number(key)) ?? key, withOpenIds(item)]),
  )
}
