import * as z from 'zod'
import { fold } from '../../runtime/fields/members.ts'
import { type Page, page } from '../../runtime/values.ts'

const MATCHES_SHOWN = 20

export const keyword = z.string().trim().min(1).max(100)

/** The items that have the keyword within their number or one of their names, whole names first. */
export function matching<Item>(
  items: readonly Item[],
  { keyword, offset, limit = MATCHES_SHOWN }: { keyword: string; offset?: number; limit?: number },
  namesOf: (item: Item) => [id: number, ...names: string[]],
): Page<Item> {
  const wanted = fold(keyword).replace(/^@(?=.)/, '')
  const isNumber = /^\d+$/.test(wanted)
  const whole: Item[] = []
  const partial: Item[] = []
  for (const item of items) {
    const [id, ...given] = namesOf(item)
    const names = given.map(fold)
    if (isNumber) names.push(String(id))
    if (names.includes(wanted)) whole.push(item)
    else if (names.some((name) => name.includes(wanted))) partial.push(item)
  }
  return page([...whole, ...partial], { offset, limit })
}
