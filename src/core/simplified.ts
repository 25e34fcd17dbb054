/// <reference path="./opencc.d.ts" />
import traditionalPairs from 'opencc-js/dict/TSCharacters'

let table: { simplifiedOf: Map<string, string>; traditional: RegExp } | undefined

function loadTable() {
  const simplifiedOf = new Map(traditionalPairs.split('|').map((pair) => pair.split(' ', 2) as [string, string]))
  return { simplifiedOf, traditional: new RegExp(`[${[...simplifiedOf.keys()].sort().join('')}]`, 'gu') }
}

/** Traditional characters as simplified ones, each on its own: for comparing texts, not for showing them. */
export function simplified(text: string): string {
  table ??= loadTable()
  const { simplifiedOf, traditional } = table
  return text.replace(traditional, (character) => simplifiedOf.get(character) ?? character)
}
