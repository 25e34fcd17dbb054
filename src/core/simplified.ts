/// <reference path="./opencc.d.ts" />
import traditionalPairs from 'opencc-js/dict/TSCharacters'

let simplifiedOf: Map<string, string> | undefined

/** Traditional characters as simplified ones, each on its own: for comparing texts, not for showing them. */
export function simplified(text: string): string {
  return text.replace(/[\u3400-\u9fff\u{20000}-\u{3ffff}]/gu, (character) => {
    simplifiedOf ??= new Map(traditionalPairs.split('|').map((pair) => pair.split(' ', 2) as [string, string]))
    return simplifiedOf.get(character) ?? character
  })
}
