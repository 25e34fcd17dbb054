import { readFileSync } from 'node:fs'
import { built } from '../../core/built.ts'
import type { Catalog } from '../../runtime/registry.ts'
import { loadTool } from './load.ts'

const readBuilt = (name: string) => readFileSync(built(name), 'utf8')

/** The catalog as `npm run build` wrote it. */
export function builtCatalog(): Catalog {
  return {
    entries: JSON.parse(readBuilt('catalog.json')),
    load: loadTool,
    searchIndex: () => readBuilt('search-index.json'),
  }
}
