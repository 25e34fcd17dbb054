import { setImmediate as breathe } from 'node:timers/promises'

const AT_ONCE = 500

/** `map` for a list so long that other work must get its turns meanwhile. */
export async function mapInSlices<Item, Result>(items: readonly Item[], change: (item: Item) => Result) {
  const results: Result[] = []
  for (const item of items) {
    if (results.push(change(item)) % AT_ONCE === 0) await breathe()
  }
  return results
}
