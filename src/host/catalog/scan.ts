import { readdirSync, readFileSync } from 'node:fs'
import { parse } from 'yaml'
import { addIrmiaForms } from '../../extensions/imitations/irmia/tools.ts'
import { knownImplementations } from '../../qq/protocols.ts'
import type { ToolEntry } from '../../runtime/catalog.ts'
import { BUILTIN_CATEGORIES } from '../../runtime/categories.ts'
import { describeTool } from '../../runtime/describe-tool.ts'
import type { Catalog } from '../../runtime/registry.ts'
import { buildSearchIndex } from '../../runtime/search/tool-index.ts'
import { isServedBy } from '../../runtime/traits.ts'
import { importTools, loadTool } from './load.ts'

const FEATURES = new URL('../../features/', import.meta.url)
const SUFFIX = '.tools.ts'

/** Makes the catalog from the source tree, for the build and the tests. */
export async function scanCatalog(): Promise<Catalog> {
  const entries: ToolEntry[] = []
  for (const feature of readdirSync(FEATURES).sort()) entries.push(...(await toolsOf(feature)))
  const known = await knownImplementations()
  for (const entry of entries) {
    entry.unsupportedOn = known.flatMap(({ id, implementation }) => (isServedBy(implementation, entry.needs) ? [] : id))
    if (entry.unsupportedOn.length > known.length / 2) entry.isRarelySupported = true
  }
  const position = ({ forms }: ToolEntry) => (BUILTIN_CATEGORIES as string[]).indexOf(forms[0].category)
  entries.sort((a, b) => position(a) - position(b))
  addIrmiaForms(entries)
  const index = buildSearchIndex(entries)
  return { entries, load: loadTool, searchIndex: () => index }
}

async function toolsOf(feature: string): Promise<ToolEntry[]> {
  const files = readdirSync(new URL(feature, FEATURES)).filter((file) => file.endsWith(SUFFIX))
  if (files.length === 0) return []
  const keywords: Record<string, string[]> = parse(readFileSync(new URL(`${feature}/keywords.yaml`, FEATURES), 'utf8'))
  const entries: ToolEntry[] = []
  for (const file of files.sort()) {
    const module = `${feature}/${file.slice(0, -SUFFIX.length)}`
    const tools = (await importTools(module)).sort((a, b) => (a.name < b.name ? -1 : 1))
    entries.push(...tools.map((tool) => ({ ...describeTool(tool, 'builtin', keywords[tool.name]), module })))
  }
  const stray = Object.keys(keywords).find((name) => !entries.some((entry) => entry.name === name))
  if (stray) throw new Error(`${feature}/keywords.yaml names ${stray}, which that feature does not define`)
  return entries
}
